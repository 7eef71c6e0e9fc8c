"""Instability witnesses (Chase, Moran and Yehudayoff 2023, Definition 6), and the size of a largest one.

A witness of size k for a class H with outputs F is an anchor and k pairs of examples, plus and minus:
(1) however one example is picked from each pair, some concept agrees with the picks and the anchor;
(2) no output agrees with the anchor, every plus and some minus. Read literally, (2) leaves out the anchor.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from msgspec.structs import asdict

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.dimensions import REASON_THEOREMS, HollowStar
from exactstab.kernel.classes.symmetry import Symmetry, check_symmetries
from exactstab.kernel.classes.table import ClassTable, Example
from exactstab.kernel.classes.theorems import ClassCertificate, UncheckedTheorem
from exactstab.kernel.classes.witness_search import has_anchored_set, has_witness
from exactstab.kernel.deadline import replay_exhaustive_search
from exactstab.kernel.errors import Rejected, require

Outputs = Literal["all", "proper", "given"]
Tree = tuple[tuple[Literal["pair", "concept"], int], ...]
"""A decision tree in preorder. A pair, numbered from 0, is followed by its subtrees for minus and for plus.
A leaf is a concept that agrees with the anchor, the picks above it, and both examples of every other pair."""


class StarBound(Record, frozen=True, kw_only=True):
    """If `star` is a largest hollow star, of size s >= 2, no proper witness is larger than (2s - 3) d.

    Here d is `anchored`, and no witness with all functions as outputs is larger. A hollow star within the
    anchor, the pluses and minus j holds plus j, minus j, and at most s - 2 other pluses. By Turán's theorem,
    one pair in 2s - 3 can be kept so that none is in another's star, and then their points are shattered.
    """

    star: HollowStar
    anchored: int

    @property
    def upper(self) -> int:
        return (2 * len(self.star.examples) - 3) * self.anchored

    def replay_evidence(self, table: ClassTable, time_limit: float) -> list[str]:
        size = self.star.check_evidence(table)
        require(
            size >= 2 and self.anchored >= 0,
            f"the bound from the hollow star number does not apply: {size=}, anchored={self.anchored}",
        )
        unrestricted = WitnessSetting(table, None, literal=False)
        not_replayed = unrestricted.replay_upper(self.anchored, self.star.symmetries, time_limit)
        if self.star.get_counting_reason(table, size):
            return not_replayed
        has_larger_star = partial(self.star.has_instance, table, size + 1)
        return not_replayed + replay_exhaustive_search(f"hollow star larger than {size}", has_larger_star, time_limit)

    def collect_theorems(self, table: ClassTable) -> Iterator[UncheckedTheorem]:
        yield from (theorems.STAR_BOUND, theorems.TURAN)
        yield from WitnessSetting(table, None, literal=False).get_upper_theorems(self.anchored)
        yield from REASON_THEOREMS[self.star.get_counting_reason(table, len(self.star.examples)) or "search"]


class Witness(Record, frozen=True, kw_only=True):
    """An anchor and pairs, with a tree that shows condition (1)."""

    anchor: Example
    plus: tuple[Example, ...]
    minus: tuple[Example, ...]
    tree: Tree
    symmetries: tuple[Symmetry, ...] = ()
    """Hints for the search that finds no larger witness."""
    star_bound: StarBound | None = None
    """Replaces that search."""

    @property
    def size(self) -> int:
        return len(self.plus)


class Stray(Record, frozen=True, kw_only=True):
    """An output that agrees with every plus, and with the minus of `pair`, counted from 1."""

    hypothesis: str | None
    """None when the outputs are all functions: then any function that agrees with those examples."""
    pair: int


@dataclass(frozen=True)
class WitnessSetting:
    """A checked class, its outputs (None for all functions), and the reading of condition (2)."""

    table: ClassTable
    outputs: ClassTable | None
    literal: bool

    @property
    def proper(self) -> bool:
        return self.outputs is self.table

    @property
    def noun(self) -> str:
        return "proper witness" if self.proper else "witness"

    @property
    def instability_theorems(self) -> tuple[UncheckedTheorem, ...]:
        return theorems.get_instability_theorems(literal=self.literal, restricted=self.outputs is not None)

    def check_pairs(self, anchor: Example, plus: tuple[Example, ...], minus: tuple[Example, ...]) -> None:
        require(
            len(plus) == len(minus),
            f"the witness needs as many minus examples as plus examples: {len(plus)=}, {len(minus)=}",
        )
        for name, _ in (anchor, *plus, *minus):
            self.table.get_point_index(name)

    def check_witness(self, witness: Witness) -> None:
        anchor, plus, minus = witness.anchor, witness.plus, witness.minus
        self.check_pairs(anchor, plus, minus)
        require(anchor not in plus + minus, f"an example of the witness equals its anchor: {anchor=}")
        check_tree(self.table, witness)
        stray = self.find_stray_output(anchor, plus, minus)
        require(stray is None, f"condition (2) fails: an output agrees with every plus and with a minus: {stray=}")

    def find_stray_output(self, anchor: Example, plus: tuple[Example, ...], minus: tuple[Example, ...]) -> Stray | None:
        """Return the first output that violates condition (2), with the first minus that it agrees with."""
        required = {*plus} if self.literal else {anchor, *plus}
        if self.outputs is None:
            if any(negate_example(example) in required for example in required):
                return None
            pairs = [j for j, example in enumerate(minus, 1) if negate_example(example) not in required]
            return Stray(hypothesis=None, pair=pairs[0]) if pairs else None
        sample, negated_minus = (
            ExampleMultiset(self.outputs, required),
            ExampleMultiset(self.outputs, map(negate_example, minus)),
        )
        for output, name in enumerate(self.outputs.names):
            if sample.is_consistent(output) and not negated_minus.is_consistent(output):
                pairs = [j for j, example in enumerate(minus, 1) if self.outputs.is_consistent(output, example)]
                return Stray(hypothesis=name, pair=pairs[0])
        return None

    @cached_property
    def counting_bound(self) -> int:
        """An upper bound on the size of a witness.

        The anchor and the plus examples lie on distinct points. The picks with at most one minus need
        k + 1 distinct concepts that agree with the anchor; with all functions as outputs, all 2^k picks do.
        """
        max_size = self.table.max_version_space_size
        return min(len(self.table.points), max_size.bit_length() if self.outputs is None else max_size) - 1

    def replay_upper(self, upper: int, symmetries: tuple[Symmetry, ...], time_limit: float) -> list[str]:
        """Check that no witness is larger than `upper`, or return the claim that was not replayed."""
        require(
            not symmetries or self.outputs is None or self.proper,
            f"given outputs allow no symmetries: {len(symmetries)=}",
        )
        check_symmetries(self.table, symmetries)
        if upper >= self.counting_bound:
            return []
        if self.outputs is None:
            search = partial(has_anchored_set, self.table, symmetries, upper + 1)
        else:
            search = partial(has_witness, self.table, self.outputs, self.literal, symmetries, upper + 1)
        return replay_exhaustive_search(f"{self.noun} larger than {upper}", search, time_limit)

    def get_upper_theorems(self, upper: int) -> tuple[UncheckedTheorem, ...]:
        """Return the theorems that `replay_upper` depends on."""
        reduction = (theorems.ANCHORED_SETS,) if self.outputs is None else ()
        if upper >= self.counting_bound:
            return theorems.WITNESS_COUNTING, *reduction
        shattering = (theorems.DIMENSION_PRUNING,) if self.outputs is None else ()
        return *reduction, *shattering, theorems.WITNESS_PRUNING  # both searches try one anchor per orbit


class WitnessBounds(Record, frozen=True, kw_only=True):
    """`evidence` has size `lower`, and no witness is larger than `upper`."""

    lower: int
    upper: int
    evidence: Witness

    def replay_evidence(self, setting: WitnessSetting, time_limit: float) -> list[str]:
        """As `Certificate.replay_evidence`. A proper witness has the setting `Setting(table, table, False)`."""
        setting.check_witness(self.evidence)
        require(
            self.lower == self.evidence.size,
            f"the witness does not have size {self.lower}: it has size {self.evidence.size}",
        )
        require(
            self.lower <= self.upper,
            f"the upper bound is below the size of the witness: upper={self.upper}, size={self.lower}",
        )
        if (bound := self.evidence.star_bound) is None:
            return setting.replay_upper(self.upper, self.evidence.symmetries, time_limit)
        require(
            setting.proper,
            f"the hollow star number bounds proper witnesses only: star_bound is set, but proper={setting.proper}",
        )
        require(
            not self.evidence.symmetries,
            f"the witness has hints for a search that it does not need: {len(self.evidence.symmetries)} symmetries",
        )
        require(
            bound.upper <= self.upper,
            f"the hollow star number does not give the bound {self.upper}: anchored={bound.anchored}",
        )
        return bound.replay_evidence(setting.table, time_limit)

    def collect_theorems(self, setting: WitnessSetting) -> Iterator[UncheckedTheorem]:
        """Those behind `upper`, and behind the bounds on rho and LR that the witness gives."""
        bound = self.evidence.star_bound
        yield from bound.collect_theorems(setting.table) if bound else setting.get_upper_theorems(self.upper)
        yield from setting.instability_theorems


class WitnessInput(Record, frozen=True, kw_only=True):
    """The class and, when they are a class other than itself, its outputs."""

    concepts: ClassTable
    outputs: ClassTable | None

    def check_classes(self, kind: Outputs) -> None:
        self.concepts.check_invariants()
        require(
            (kind == "given") == (self.outputs is not None), f"the outputs are not of the stated kind: outputs={kind!r}"
        )
        if self.outputs is not None:
            self.outputs.check_invariants()
            unshared = {*self.outputs.points} ^ {*self.concepts.points}
            require(not unshared, f"the outputs are on other points: {sorted(unshared)!s:.80}")
            name = next(find_missing_concepts(self.concepts, self.outputs), None)
            require(name is None, f"a concept is no output: {name=}")

    def build_setting(self, kind: Outputs, literal: bool) -> WitnessSetting:
        return WitnessSetting(self.concepts, self.concepts if kind == "proper" else self.outputs, literal)


class PairsCertificate(ClassCertificate, frozen=True, kw_only=True, dict=True):
    """What the certificates about an anchor and pairs share."""

    outputs: Outputs
    literal: bool
    anchor: Example
    plus: tuple[Example, ...]
    minus: tuple[Example, ...]
    input: WitnessInput

    @cached_property
    def setting(self) -> WitnessSetting:
        return self.input.build_setting(self.outputs, self.literal)

    def build_witness(self, tree: Tree) -> Witness:
        return Witness(anchor=self.anchor, plus=self.plus, minus=self.minus, tree=tree)


class WitnessEvidence(Record, frozen=True, kw_only=True):
    tree: Tree
    symmetries: tuple[Symmetry, ...] = ()
    star_bound: StarBound | None = None


class WitnessCertificate(PairsCertificate, frozen=True, kw_only=True, tag="witness"):
    """The anchor and the pairs are a witness of size `lower`, and no witness is larger than `upper`."""

    lower: int
    upper: int
    seconds: float
    evidence: WitnessEvidence

    @property
    def bounds(self) -> WitnessBounds:
        witness = Witness(anchor=self.anchor, plus=self.plus, minus=self.minus, **asdict(self.evidence))
        return WitnessBounds(lower=self.lower, upper=self.upper, evidence=witness)

    @property
    def settled(self) -> bool:
        return self.lower == self.upper

    def replay_evidence(self, time_limit: float) -> list[str]:
        self.input.check_classes(self.outputs)
        return self.bounds.replay_evidence(self.setting, time_limit)

    def collect_theorems(self) -> Iterable[UncheckedTheorem]:
        return self.bounds.collect_theorems(self.setting)


class ExampleMultiset:
    """A multiset of examples, against which a concept is tested in time linear in its positive points."""

    def __init__(self, table: ClassTable, examples: Iterable[Example]) -> None:
        self._table = table
        self._multiplicities = {"+": Counter[int](), "-": Counter[int]()}
        self._positive_count = 0
        for example in examples:
            self.add_example(example, 1)

    def add_example(self, example: Example, multiplicity: int) -> None:
        name, label = example
        self._multiplicities[label][self._table.get_point_index(name)] += multiplicity
        self._positive_count += multiplicity if label == "+" else 0

    def is_consistent(self, concept: int) -> bool:
        """Whether the concept agrees with every example."""
        points, positive, negative = (
            self._table.get_concept(concept),
            self._multiplicities["+"],
            self._multiplicities["-"],
        )
        if any(map(negative.get, points)):
            return False
        return sum(filter(None, map(positive.get, points))) == self._positive_count


def check_tree(table: ClassTable, witness: Witness) -> None:
    """Check condition (1). A pick removes the other example of its pair, and a leaf must agree with the rest."""
    sample = ExampleMultiset(table, (witness.anchor, *witness.plus, *witness.minus))
    path: dict[int, bool] = {}  # the pairs above the current node, in order, and whether plus is picked
    is_complete = False
    for kind, index in witness.tree:
        if is_complete:
            raise Rejected(f"the tree of picks goes on after its last leaf: {kind} {index}")
        if kind == "pair":
            if not 0 <= index < witness.size:
                raise Rejected(f"the witness has no pair number {index}")
            if index in path:
                raise Rejected(f"the tree of picks asks about a pair twice: pair={index}")
            path[index] = False
            sample.add_example(witness.plus[index], -1)
            continue
        if not sample.is_consistent(index):
            raise Rejected(f"condition (1) is not shown: a concept in the tree errs on its picks: concept={index}")
        while path:
            pair, picked_plus = path.popitem()
            sample.add_example(witness.minus[pair], 1 if picked_plus else -1)
            if not picked_plus:
                sample.add_example(witness.plus[pair], 1)
                path[pair] = True
                break
        is_complete = not path
    require(is_complete, f"the tree of picks is incomplete: {len(witness.tree)} nodes")


def find_missing_concepts(table: ClassTable, outputs: ClassTable) -> Iterator[str]:
    """The names of the concepts that are not among the outputs, which have the same points in any order."""
    indices = [outputs.get_point_index(name) for name in table.points]
    present = set(outputs.concepts)
    for name, concept in zip(table.names, table.concepts, strict=True):
        if tuple(sorted(indices[point] for point in concept)) not in present:
            yield name


def negate_example(example: Example) -> Example:
    return example[0], "-" if example[1] == "+" else "+"
