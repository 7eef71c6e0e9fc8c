"""The certificate for the numbers of a class."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Literal, get_args

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.dimensions import (
    REASON_THEOREMS,
    DimensionEvidence,
    HollowStar,
    MistakeTree,
    ShatteredSet,
    Star,
    TeachingEvidence,
    build_dual_table,
)
from exactstab.kernel.classes.list_intervals import ListInterval, derive_list_interval
from exactstab.kernel.classes.table import ClassTable
from exactstab.kernel.classes.theorems import ClassCertificate, UncheckedTheorem
from exactstab.kernel.classes.witness import Witness, WitnessBounds, WitnessSetting
from exactstab.kernel.deadline import replay_exhaustive_search
from exactstab.kernel.errors import require

Name = Literal["vc", "littlestone", "hollow_star", "witness", "proper_witness", "dual_vc", "star", "teaching"]
NAMES: tuple[Name, ...] = get_args(Name)

OBJECT_NAMES: dict[Name, str] = {
    "vc": "shattered set",
    "littlestone": "mistake tree",
    "hollow_star": "hollow star",
    "dual_vc": "dually shattered set",
    "star": "star",
}
UPPER_BOUND_RULES: dict[Name, tuple[Name, int]] = {"vc": ("littlestone", 0), "hollow_star": ("star", 1)}
"""Maps a number to (other, offset) with number <= other + offset.

A shattered set gives a mistake tree, and a hollow star without one example is a star.
"""


class NumberBounds(Record, frozen=True, kw_only=True):
    lower: int
    upper: int
    seconds: float


class AnalysisEvidence(Record, frozen=True, kw_only=True, omit_defaults=True):
    vc: ShatteredSet | None = None
    littlestone: MistakeTree | None = None
    hollow_star: HollowStar | None = None
    witness: Witness | None = None
    proper_witness: Witness | None = None
    dual_vc: ShatteredSet | None = None
    """In the dual class."""
    star: Star | None = None
    teaching: TeachingEvidence | None = None


class AnalysisCertificate(ClassCertificate, frozen=True, kw_only=True, dict=True, tag="analysis"):
    """Each number named in `results` lies between its bounds."""

    concepts: int
    points: int
    results: dict[Name, NumberBounds]
    input: ClassTable
    evidence: AnalysisEvidence

    @property
    def settled(self) -> bool:
        return all(bounds.lower == bounds.upper for bounds in self.results.values())

    def replay_evidence(self, time_limit: float) -> list[str]:
        self.input.check_invariants()
        require(
            self.concepts == len(self.input.concepts),
            f"the class does not have {self.concepts} concepts: it has {len(self.input.concepts)}",
        )
        require(
            self.points == len(self.input.points),
            f"the class does not have {self.points} points: it has {len(self.input.points)}",
        )
        evidence_names = [name for name in NAMES if getattr(self.evidence, name) is not None]
        require(
            set(evidence_names) == set(self.results),
            f"the evidence is not for the numbers that are stated: {evidence_names=}, results={[*self.results]}",
        )
        for name, bounds in self.results.items():
            require(
                0 <= bounds.lower <= bounds.upper,
                f"the bounds on {name} are not an interval: lower={bounds.lower}, upper={bounds.upper}",
            )
        return [*dict.fromkeys(claim for name in self.results for claim in self._replay_number(name, time_limit))]

    def collect_theorems(self) -> Iterator[UncheckedTheorem]:
        for name, bounds in self.results.items():
            evidence = getattr(self.evidence, name)
            if isinstance(evidence, Witness):
                setting, witness_bounds = self.get_witness_bounds(name)
                yield from witness_bounds.collect_theorems(setting)
                continue
            yield from REASON_THEOREMS[self.get_upper_reason(name)]
            if isinstance(evidence, TeachingEvidence) and bounds.lower:
                yield from REASON_THEOREMS["search"]
        for interval in self.list_intervals.values():
            yield from interval.theorems

    @cached_property
    def list_intervals(self) -> dict[Literal["all", "proper"], ListInterval]:
        """The bounds on LR and LR_p that the reports on more than one number end with."""
        if len(self.results) < 2:
            return {}
        lower_bounds: dict[str, int] = {name: bounds.lower for name, bounds in self.results.items()}
        derive_interval = partial(derive_list_interval, self.input, lower_bounds)
        return {"all": derive_interval(proper=False), "proper": derive_interval(proper=True)}

    def get_table(self, name: Name) -> ClassTable:
        """Return the class that the evidence for `name` refers to: the dual class for dual_vc."""
        return self._dual if name == "dual_vc" else self.input

    def get_upper_reason(self, name: Name) -> str:
        """Return the key of `REASON_THEOREMS` that justifies the upper bound on `name`, which is not a witness size."""
        upper = self.results[name].upper
        evidence: DimensionEvidence | TeachingEvidence = getattr(self.evidence, name)
        if isinstance(evidence, TeachingEvidence) and evidence.sets:
            return "sets"
        if counting_reason := evidence.get_counting_reason(self.get_table(name), upper):
            return counting_reason
        other, offset = UPPER_BOUND_RULES.get(name, (None, 0))
        return other if other in self.results and self.results[other].upper + offset <= upper else "search"

    def get_witness_bounds(self, name: Name) -> tuple[WitnessSetting, WitnessBounds]:
        bounds, evidence = self.results[name], getattr(self.evidence, name)
        setting = WitnessSetting(self.input, self.input if name == "proper_witness" else None, literal=False)
        return setting, WitnessBounds(lower=bounds.lower, upper=bounds.upper, evidence=evidence)

    @cached_property
    def _dual(self) -> ClassTable:
        return build_dual_table(self.input)

    def _replay_number(self, name: Name, time_limit: float) -> list[str]:
        table = self.get_table(name)
        evidence: DimensionEvidence | TeachingEvidence | Witness = getattr(self.evidence, name)
        lower, upper = self.results[name].lower, self.results[name].upper
        if isinstance(evidence, Witness):
            setting, bounds = self.get_witness_bounds(name)
            return bounds.replay_evidence(setting, time_limit)
        if isinstance(evidence, TeachingEvidence):
            evidence.check_evidence(table, upper)
            description = f"teaching set smaller than {lower} for the hardest concept"
            has_smaller_set = partial(evidence.has_teaching_set, table, lower - 1)
            return replay_exhaustive_search(description, has_smaller_set, time_limit) if lower else []
        require(
            evidence.check_evidence(table) == lower, f"the {OBJECT_NAMES[name]} does not show the lower bound {lower}"
        )
        if self.get_upper_reason(name) != "search":
            return []
        description = f"{OBJECT_NAMES[name]} {'deeper' if name == 'littlestone' else 'larger'} than {upper}"
        return replay_exhaustive_search(description, partial(evidence.has_instance, table, upper + 1), time_limit)
