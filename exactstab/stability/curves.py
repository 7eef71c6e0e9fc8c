"""The bounds as n or delta varies. The points come from the same formulas and schedules, without proofs."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from math import ceil, log10
from pathlib import Path

from exactstab.errors import InputError
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import get_integer_value
from exactstab.report import plots
from exactstab.report.kinds.bound import ALGORITHM_TITLES
from exactstab.runtime.files import StrPath
from exactstab.stability.problems import MAX_SAMPLES, BoundProblem
from exactstab.stability.quantities import (
    approximate_term,
    convert_to_numeral,
    format_decimal,
    parse_formula,
    round_to_digits,
)

_INTERVAL_COUNT = 48


def plot_bounds(problem: BoundProblem, path: StrPath, against: str, *, force: bool = False) -> None:
    path = Path(path)
    plots.validate_plot_request(path, against, force=force)
    setting = problem.select_best_variant().setting
    n, delta = get_integer_value(setting.values["n"]) or 0, approximate_term(setting.values["delta"])
    if against == "n":
        multiple = problem.sample_size_multiple
        sizes = _generate_log_grid(min(2, log10(n)), min(log10(MAX_SAMPLES), max(12, log10(n) + 3)))
        counts = sorted({n, *(multiple * ceil(size / multiple) for size in sizes)})
        points = {float(count): replace(problem, n=count) for count in counts}
    else:
        deltas = sorted({delta, *_generate_log_grid(min(-12, log10(delta) - 3), log10(max(delta, 1 / 3)))})
        points = {
            probability: replace(problem, delta=convert_to_numeral(round_to_digits(probability)))
            for probability in deltas
        }
    curves: dict[str, dict[float, float]] = defaultdict(dict)
    for position, problem_at_point in points.items():
        with suppress(InputError):  # the algorithm may make no sense there
            for name, size in problem_at_point.select_best_variant().approximate_bounds().items():
                curves[name][position] = size
    subject = ALGORITHM_TITLES.get(str(setting.algorithm)) or f"γ = {_format_value(problem.gamma)}"
    fixed = f"δ = {_format_value(problem.delta)}" if against == "n" else f"n = {n:,}"
    plots.plot_bounds(
        curves, path, against, mark=n if against == "n" else delta, title=f"{subject},  {fixed}", force=force
    )


def _generate_log_grid(low: float, high: float) -> list[float]:
    return [10 ** (low + (high - low) * index / _INTERVAL_COUNT) for index in range(_INTERVAL_COUNT + 1)]


def _format_value(value: object) -> str:
    term = parse_formula(value, "a value", "n")
    return format_term(term) if term.value is None else format_decimal(round_to_digits(term.value))
