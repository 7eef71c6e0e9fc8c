"""A plot of the generalization bounds. It needs the extra `plot`."""

from collections.abc import Mapping
from pathlib import Path

from exactstab.errors import InputError
from exactstab.report.figures import create_figure, save_figure, validate_figure_path
from exactstab.report.kinds.bound import TITLES

_AXES = {"n": "samples, n", "delta": "probability of failure, δ"}
_STYLES = {  # Okabe and Ito's colours, and a dash pattern each for print
    "paper": ("#0072B2", "--"),
    "recursion": ("#0072B2", "-"),
    "bousquet_elisseeff": ("#E69F00", ":"),
    "feldman_vondrak_2018": ("#56B4E9", "-."),
    "bousquet_klochkov_zhivotovskiy": ("#CC79A7", "--"),
    "blocks": ("#D55E00", "-"),
    "variance": ("#009E73", "-."),
    "trivial": ("#555555", ":"),
}
_MAX_RATIO_TO_TRIVIAL = 300  # of the upper limit of the y axis


def validate_plot_request(path: Path, against: str, *, force: bool = False) -> None:
    if against not in _AXES:
        raise InputError(f"Cannot plot against {against}. Choose n or delta.")
    validate_figure_path(path, force=force)


def plot_bounds(
    curves: Mapping[str, Mapping[float, float]],
    path: Path,
    against: str,
    mark: float,
    title: str,
    *,
    force: bool = False,
) -> None:
    """One curve for each bound, on logarithmic axes, with a vertical line at `mark`."""
    figure = create_figure(8, 5.2)
    axes = figure.subplots()
    for name, label in TITLES.items():
        if curve := curves.get(name):
            color, dashes = _STYLES[name]
            width = 2.4 if name == "recursion" else 1.4
            axes.loglog(list(curve), list(curve.values()), dashes, color=color, linewidth=width, label=label)
    trivial = curves["trivial"]
    top = _MAX_RATIO_TO_TRIVIAL * max(trivial.values())
    axes.fill_between(list(trivial), list(trivial.values()), top, color="#f0f0f0", zorder=0)
    axes.text(0.99, 0.98, "vacuous", transform=axes.transAxes, ha="right", va="top", color="#555555")
    axes.axvline(mark, color="#999999", linewidth=0.8)
    axes.set_ylim(min(min(curve.values()) for curve in curves.values()) / 2, top)
    axes.margins(x=0)
    axes.set(xlabel=_AXES[against], ylabel="bound on the estimation error")
    axes.set_title(title, parse_math=False)
    axes.grid(color="#dddddd", linewidth=0.5)
    figure.legend(loc="outside lower center", ncols=2, frameon=False)
    save_figure(figure, path, force=force)
