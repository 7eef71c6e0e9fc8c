"""The certificate for a proposed witness: which of its two conditions hold, with a counterexample otherwise."""

from collections.abc import Iterable
from typing import Literal

from exactstab.kernel.certificate import Record
from exactstab.kernel.classes.table import Example, Label
from exactstab.kernel.classes.theorems import UncheckedTheorem
from exactstab.kernel.classes.witness import PairsCertificate, Stray, Tree, check_tree
from exactstab.kernel.errors import require

Status = Literal["proved", "refuted", "unknown"]


class WitnessCheckEvidence(Record, frozen=True, kw_only=True):
    tree: Tree | None
    """Shows condition (1). With neither this nor an unrealizable pick, it is left open."""


class WitnessCheckCertificate(PairsCertificate, frozen=True, kw_only=True, tag="witness_check"):
    status: Status
    size: int
    unrealizable_pick: tuple[Label, ...] | None
    """A counterexample to condition (1): for each pair, whether its plus or its minus is picked."""
    stray: Stray | None
    """A counterexample to condition (2)."""
    evidence: WitnessCheckEvidence

    @property
    def settled(self) -> bool:
        return self.status != "unknown"

    @property
    def failed(self) -> bool:
        return self.status == "refuted"

    @property
    def picked(self) -> list[Example]:
        """The examples of the unrealizable pick."""
        pairs = zip(self.unrealizable_pick or (), self.plus, self.minus, strict=False)
        return [plus if sign == "+" else minus for sign, plus, minus in pairs]

    def replay_evidence(self, time_limit: float) -> list[str]:
        self.input.check_classes(self.outputs)
        self.setting.check_pairs(self.anchor, self.plus, self.minus)
        require(
            self.size == len(self.plus), f"the witness does not have size {self.size}: it has size {len(self.plus)}"
        )
        if self.evidence.tree is not None:
            check_tree(self.input.concepts, self.build_witness(self.evidence.tree))
        if self.unrealizable_pick is not None:
            require(
                len(self.unrealizable_pick) == self.size,
                f"the pick needs one sign for each pair: {len(self.unrealizable_pick)} signs, size={self.size}",
            )
            version_space = self.input.concepts.compute_version_space([self.anchor, *self.picked])
            require(
                not version_space,
                f"concept {version_space.bit_length() - 1} agrees with the pick that is said to be unrealizable",
            )
        stray = self.setting.find_stray_output(self.anchor, self.plus, self.minus)
        require(
            self.stray == stray, f"the stated output is not the first against (2): stray={self.stray}, expected {stray}"
        )
        expected = derive_status(self.evidence.tree, self.unrealizable_pick, stray)
        require(self.status == expected, f"the evidence gives the status {expected}, not {self.status}")
        return []

    def collect_theorems(self) -> Iterable[UncheckedTheorem]:
        return self.setting.instability_theorems if self.status == "proved" else ()


def derive_status(tree: Tree | None, unrealizable_pick: tuple[Label, ...] | None, stray: Stray | None) -> Status:
    """An example equal to the anchor needs no test: with it, (1) yields a concept against (2)."""
    if unrealizable_pick is not None or stray is not None:
        return "refuted"
    return "unknown" if tree is None else "proved"
