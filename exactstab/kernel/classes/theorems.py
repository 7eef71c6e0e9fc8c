"""The theorems that lead from checked evidence to a result about a class. No machine checked their proofs."""

from collections.abc import Iterable
from typing import Any, Literal, NamedTuple

from exactstab.kernel.certificate import Certificate

Origin = Literal["cited", "own", "standard", "assumed"]


class UncheckedTheorem(NamedTuple):
    name: str
    origin: Origin
    """`own` is exactstab's, `standard` is folklore, and `assumed` is a premise about a learner."""
    reference: str
    """Where the proof is or, for a premise, what it refers to."""


def _cite_paper(label: str) -> UncheckedTheorem:
    name = f"Chase, Moran and Yehudayoff 2023, {label}"
    return UncheckedTheorem(name, "cited", "Replicability and stability in learning")


_DIMENSIONS = "docs/theory/dimensions.md#upper-bounds"
_WITNESSES = "docs/theory/witnesses.md#bounds-on-the-size"
_LISTS = "docs/theory/list-replicability.md"

COUNTING = UncheckedTheorem("the counting bounds on dimensions", "standard", _DIMENSIONS)
RANK = UncheckedTheorem("the rank bound on stars", "own", _DIMENSIONS)
VC_BY_LITTLESTONE = UncheckedTheorem("VC dimension <= Littlestone dimension", "standard", _DIMENSIONS)
HOLLOW_STAR_BY_STAR = UncheckedTheorem("hollow star number <= star number + 1", "standard", _DIMENSIONS)
DIMENSION_PRUNING = UncheckedTheorem("the pruning rules of the searches for dimensions", "own", _DIMENSIONS)

WITNESS_COUNTING = UncheckedTheorem("the counting bound on witnesses", "own", _WITNESSES)
ANCHORED_SETS = UncheckedTheorem("the reduction of witnesses to shattered sets", "own", _WITNESSES)
WITNESS_PRUNING = UncheckedTheorem("the pruning rules of the search for witnesses", "own", _WITNESSES)
STAR_BOUND = UncheckedTheorem("the bound (2s-3)d on proper witnesses", "own", _WITNESSES)
TURAN = UncheckedTheorem("Turán's theorem", "cited", "Turán 1941")

INVERSE_STABILITY = _cite_paper("Theorem 2")
LISTS_BY_VC = _cite_paper("Theorem 3")
LISTS_BY_HOLLOW_STAR = _cite_paper("Theorem 6")
INSTABILITY = _cite_paper("Proposition 9")
THRESHOLDS = _cite_paper("Theorem 13")
POINCARE_MIRANDA = UncheckedTheorem("the Poincaré-Miranda theorem", "cited", "Miranda 1940")
REPAIRED_INSTABILITY = UncheckedTheorem(
    "Proposition 9 with the anchor in condition (2)", "own", "docs/theory/witnesses.md#the-anchor-in-condition-2"
)
RESTRICTED_INVERSE = UncheckedTheorem("Theorem 2 for restricted outputs", "own", f"{_LISTS}#the-bounds")
REPAIRED_HOLLOW_STARS = UncheckedTheorem("Theorem 14 as repaired", "own", _WITNESSES)

SPHERE = UncheckedTheorem("Chornomaz, Moran and Waknine 2025, Theorem 10", "cited", "Spherical dimension")
SPHERE_CONSTRUCTION = UncheckedTheorem("the sphere of concepts split in every way", "own", f"{_LISTS}#the-bounds")
FILLING = UncheckedTheorem("the filling theorem", "own", f"{_LISTS}#the-filling-theorem")
COLORING = UncheckedTheorem("the colouring theorem", "own", f"{_LISTS}#the-colouring-theorem")
DISTINCT_POINTS = UncheckedTheorem("the merging of equal or opposite points", "own", f"{_LISTS}#the-bounds")
HALF = UncheckedTheorem("Chase, Chornomaz, Moran and Yehudayoff 2024", "cited", "Local Borsuk-Ulam")
EXTREMAL = UncheckedTheorem("Blondal, Hatami, Hatami, Lalov and Tretiak 2026", "cited", "Simplicial covering dimension")
PAJOR = UncheckedTheorem("Pajor's lemma", "cited", "Pajor 1985")

_HARD = "docs/reference/learners.md#hard-distributions"
RECORDED_ANSWERS = UncheckedTheorem("the learner answers as the certificate records", "assumed", _HARD)
CLOSED_FORM = UncheckedTheorem("the learner's closed form gives its law", "assumed", _HARD)


def get_instability_theorems(*, literal: bool, restricted: bool = True) -> tuple[UncheckedTheorem, ...]:
    """Return the theorems that derive rho <= 1/(k+1) and LR >= k+1 from a witness of size k.

    `restricted` means that the outputs are a given class. The paper states Theorem 2 for all functions only.
    """
    repair = () if literal else (REPAIRED_INSTABILITY,)
    extension = (RESTRICTED_INVERSE,) if restricted else ()
    return INSTABILITY, *repair, POINCARE_MIRANDA, INVERSE_STABILITY, *extension


class ClassCertificate(Certificate, frozen=True, kw_only=True):
    """A certificate about a class. Its theorems are derived from its evidence, so `accept_certificate` it first."""

    def collect_theorems(self) -> Iterable[UncheckedTheorem]:
        """The theorems behind everything that a report on this certificate states, duplicates allowed."""
        raise NotImplementedError

    @property
    def theorems(self) -> tuple[UncheckedTheorem, ...]:
        return tuple(dict.fromkeys(self.collect_theorems()))

    @property
    def rests_on(self) -> tuple[str, ...]:
        return tuple(theorem.name for theorem in self.theorems)

    @property
    def is_conditional(self) -> bool:
        return bool(self.theorems)

    def summary(self) -> dict[str, Any]:
        theorems = [theorem._asdict() for theorem in self.theorems]
        return super().summary() | {"rests_on": [*self.rests_on], "theorems": theorems}
