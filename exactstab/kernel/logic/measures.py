"""Numbers of a class, with their certificates, as the coordinates of a counterexample."""

from collections.abc import Iterable, Mapping

from exactstab.kernel.classes.analysis import AnalysisCertificate
from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.classes.theorems import UncheckedTheorem, get_instability_theorems
from exactstab.kernel.classes.witness import WitnessCertificate
from exactstab.kernel.classes.witness_check import WitnessCheckCertificate
from exactstab.kernel.errors import require
from exactstab.kernel.logic.terms import Term, number

Measure = AnalysisCertificate | WitnessCertificate | WitnessCheckCertificate


def get_class_table(measure: Measure) -> ClassTable:
    return measure.input if isinstance(measure, AnalysisCertificate) else measure.input.concepts


def get_exact_value(measure: Measure) -> int:
    """The one number that a certificate states. A proposed witness counts 1 if it is one, else 0."""
    require(measure.settled, "a number of the class is not known exactly: kind={}", measure.kind)
    if isinstance(measure, WitnessCheckCertificate):
        return int(measure.status == "proved")
    if isinstance(measure, WitnessCertificate):
        return measure.lower
    require(
        len(measure.results) == 1,
        "a variable stands for one number of the class, not several: results={}",
        list(measure.results),
    )
    return next(iter(measure.results.values())).lower


def collect_class_theorems(measures: Iterable[Measure]) -> tuple[UncheckedTheorem, ...]:
    """The unchecked theorems behind the numbers. Those that only lead on to list numbers are left out."""
    theorems: list[UncheckedTheorem] = []
    for measure in measures:
        intervals = measure.list_intervals.values() if isinstance(measure, AnalysisCertificate) else ()
        unused = {*get_instability_theorems(literal=False)}.union(*(bound.theorems for bound in intervals))
        theorems += [theorem for theorem in measure.theorems if theorem not in unused]
    return tuple(dict.fromkeys(theorems))


def check_point(measures: Mapping[str, Measure], point: Mapping[str, Term]) -> None:
    """Require that `measures` describe one class and state the coordinates of `point`. The caller replays them."""
    classes = {(table.points, table.concepts) for table in map(get_class_table, measures.values())}
    require(len(classes) <= 1, "the numbers are not those of one class: {}", list(measures))
    for name, measure in measures.items():
        require(
            point.get(name) is number(get_exact_value(measure)),
            "the counterexample does not have the class's {}: got {}",
            name,
            point.get(name),
        )
