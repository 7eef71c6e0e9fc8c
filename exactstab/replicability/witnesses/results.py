"""What finding a witness and checking one have in common."""

from exactstab.classes import HypothesisClass
from exactstab.dimensions.class_result import ClassResult
from exactstab.errors import InputError
from exactstab.kernel.classes.table import Example
from exactstab.kernel.classes.witness import Outputs, PairsCertificate, WitnessInput, find_missing_concepts
lazy from exactstab.report.kinds.witness import partition_outputs


class PairsResult[Pairs: PairsCertificate](ClassResult[Pairs]):
    """Each example is a tuple such as `("x", "+")`."""

    @property
    def anchor(self) -> Example:
        return self.certificate.anchor

    @property
    def plus(self) -> tuple[Example, ...]:
        return self.certificate.plus

    @property
    def minus(self) -> tuple[Example, ...]:
        return self.certificate.minus

    @property
    def partition(self) -> list[list[str]]:
        """The names of the outputs in F_0, ..., F_k. Of all functions, only the concepts have names.

        F_j errs first on plus j and F_0 on no plus. In the repaired reading, all agree with the anchor.
        """
        return partition_outputs(self.certificate.setting, self.anchor, self.plus)


def build_certificate_input(
    H: HypothesisClass, proper: bool, outputs: HypothesisClass | None
) -> tuple[Outputs, WitnessInput]:
    """The kind of outputs and the classes for a certificate. Refuses outputs that do not fit the class."""
    if not isinstance(H, HypothesisClass) or not isinstance(outputs, HypothesisClass | None):
        raise InputError("The class and its outputs must be HypothesisClass objects; see HypothesisClass.read.")
    if outputs is None:
        return "proper" if proper else "all", WitnessInput(concepts=H.table(), outputs=None)
    if proper:
        raise InputError("A proper witness has the class as its outputs. Ask for proper or give outputs, not both.")
    if outputs is H:
        return "proper", WitnessInput(concepts=H.table(), outputs=None)
    for one, other, fault in ((H, outputs, "lack the class's"), (outputs, H, "have the extra")):
        shared = set(other.points)
        for point in one.points:
            if point not in shared:
                remedy = "Give both classes the same point names, in any order."
                raise InputError(f"The outputs {fault} point {point!r}. {remedy}")
    for name in find_missing_concepts(H.table(), outputs.table()):
        remedy = "The outputs must contain the class: add its concepts (in Python, `H | outputs`)."
        raise InputError(f"The concept {name!r} is not among the outputs. {remedy}")
    return "given", WitnessInput(concepts=H.table(), outputs=outputs.table())
