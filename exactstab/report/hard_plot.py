"""The outputs of a learner over the cube of distributions D_t: the colouring of the paper's Section 3.3."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.colors import to_rgba
lazy from matplotlib.font_manager import FontProperties, findfont, get_font

from exactstab.errors import InputError
from exactstab.kernel.classes.hard import HardCertificate, parse_fraction
from exactstab.report.figures import create_figure, save_figure, validate_figure_path
from exactstab.report.formatting import format_example
from exactstab.report.laws import format_positive_points
from exactstab.report.terminal.text import escape_text

type FloatLaw = Mapping[frozenset[str], float]
type LawEvaluator = Callable[[Sequence[float]], FloatLaw]

_SAMPLE_COUNT_1D, _SAMPLE_COUNT_2D = 201, 61
_MAX_COLORS = 9
_MIN_PEAK_PROBABILITY = 0.005


def validate_witness_size(path: Path, size: int) -> None:
    """Raise `InputError` if a witness of this `size` cannot be drawn."""
    if size > 2:
        raise InputError(f"The plot {path} needs a witness of size 1 or 2, not {size}. Use fewer pairs: --size 2.")


def plot_outputs(certificate: HardCertificate, evaluate_law: LawEvaluator, path: Path, *, force: bool = False) -> Path:
    """The window is a few times as wide as t*, which is near 0 when n is large."""
    validate_figure_path(path, force=force)
    validate_witness_size(path, certificate.size)
    hard_point = [float(parse_fraction(coordinate)) for coordinate in certificate.t]
    radius = min(1.0, 3 * max(*map(abs, hard_point), (certificate.size + 1) / certificate.n))
    figure = create_figure(7, 4.8)
    axes = figure.add_subplot()
    (_plot_curves if certificate.size == 1 else _plot_coloring)(axes, evaluate_law, hard_point, radius)
    pairs = zip("xy", certificate.input.plus, certificate.input.minus, strict=False)
    for j, (axis, plus, minus) in enumerate(pairs, 1):
        left, right = (_escape_label(format_example(example)) for example in (minus, plus))
        axes.set(**{f"{axis}label": f"{left}  ←  $t_{j}$  →  {right}"})
    axes.set_title(f"{_escape_label(certificate.input.learner)}, n = {certificate.n}")
    figure.legend(title="Output, positive on", loc="outside right center", frameon=False)
    return save_figure(figure, path, force=force)


def _plot_curves(axes: Axes, evaluate_law: LawEvaluator, hard_point: Sequence[float], radius: float) -> None:
    grid = np.linspace(-radius, radius, _SAMPLE_COUNT_1D)
    laws = [evaluate_law([t]) for t in grid]
    peaks = Counter({h: max(law.get(h, 0) for law in laws) for h in set().union(*laws)})
    for h, peak in peaks.most_common(_MAX_COLORS):
        if peak > _MIN_PEAK_PROBABILITY:
            axes.plot(grid, [law.get(h, 0) for law in laws], label=_escape_label(format_positive_points(h)))
    axes.axhline(1 / 2, color="grey", linewidth=0.6)
    axes.axvline(hard_point[0], color="black", linestyle=":", label="$t^*$")
    axes.set_ylabel("probability")


def _plot_coloring(axes: Axes, evaluate_law: LawEvaluator, hard_point: Sequence[float], radius: float) -> None:
    """The color of a distribution is its most probable output, and the opacity is that probability."""
    grid = np.linspace(-radius, radius, _SAMPLE_COUNT_2D)
    modes = [max(evaluate_law([x, y]).items(), key=lambda item: item[1]) for y in grid for x in grid]
    most_common = Counter(h for h, _ in modes).most_common(_MAX_COLORS)
    colors = {h: f"C{index}" for index, (h, _) in enumerate(most_common)}
    pixels = [to_rgba(colors.get(h, "black"), min(1.0, probability)) for h, probability in modes]
    axes.pcolormesh(grid, grid, np.reshape(pixels, (len(grid), len(grid), 4)), rasterized=True)
    for h, color in colors.items():
        axes.plot([], [], "s", color=color, label=_escape_label(format_positive_points(h)))
    axes.plot(*hard_point, "*", color="black", markersize=11, label="$t^*$")
    axes.set_aspect("equal")
    axes.locator_params(nbins=5)


def _escape_label(label: str) -> str:
    """Users' text, with nothing read as mathematics, and the characters that the font lacks spelled out."""
    font = get_font(findfont(FontProperties()))
    drawable = (c if font.get_char_index(ord(c)) else f"[U+{ord(c):04X}]" for c in escape_text(label).plain)
    return "".join(drawable).replace("$", r"\$")
