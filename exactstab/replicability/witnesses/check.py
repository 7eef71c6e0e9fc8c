"""Checking a witness that a user gives."""

from collections.abc import Iterable
from typing import Any

from exactstab.classes import HypothesisClass, labels
from exactstab.errors import InputError, Rejected
from exactstab.kernel.certificate import FORMAT_1
from exactstab.kernel.classes.table import ClassTable, Example, Label
from exactstab.kernel.classes.witness import Stray
from exactstab.kernel.classes.witness_check import Status, WitnessCheckCertificate, WitnessCheckEvidence, derive_status
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT, Deadline
from exactstab.kernel.errors import DeadlineExceededError
from exactstab.replicability.witnesses.results import PairsResult, build_certificate_input
from exactstab.replicability.witnesses.trees import UnrealizablePick, build_pick_tree


class WitnessCheck(PairsResult[WitnessCheckCertificate]):
    """True only when the anchor and the pairs are proved to be a witness."""

    @property
    def status(self) -> Status:
        return self.certificate.status

    @property
    def size(self) -> int:
        return self.certificate.size

    @property
    def unrealizable_pick(self) -> tuple[Label, ...] | None:
        """If condition (1) fails: for each pair, whether the pick takes its plus or its minus."""
        return self.certificate.unrealizable_pick

    @property
    def stray(self) -> Stray | None:
        """If condition (2) fails: the `hypothesis`, and the `pair`, from 1, whose minus it agrees with."""
        return self.certificate.stray

    def __bool__(self) -> bool:
        return self.status == "proved"


def check_witness(
    H: HypothesisClass,
    anchor: tuple[object, object],
    plus: Iterable[tuple[object, object]],
    minus: Iterable[tuple[object, object]],
    *,
    proper: bool = False,
    outputs: HypothesisClass | None = None,
    literal: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> WitnessCheck:
    """Decide both conditions of an instability witness for a given anchor and pairs.

    Parameters
    ----------
    H : HypothesisClass
        The concept class.
    anchor : tuple
        An example, such as `("x", "+")`.
    plus, minus : iterable of tuple
        The examples of the pairs: pair j is `plus[j]` and `minus[j]`.
    proper : bool
        Restrict the outputs to `H`. By default they are all functions.
    outputs : HypothesisClass, optional
        Restrict the outputs to this class, which is on the same points and contains `H`.
    literal : bool
        Leave the anchor out of condition (2), as the paper prints it.
    time_limit : float
        In seconds. At the limit, condition (1) is left open.

    Returns
    -------
    WitnessCheck
        True only if `status` is "proved". `unrealizable_pick` and `stray` refute conditions (1) and (2).

    Raises
    ------
    InputError
        If an example is malformed, `plus` and `minus` differ in length, or `outputs` does not contain `H`.

    Examples
    --------
    >>> from exactstab import families
    >>> check_witness(families.cube(2), ("1", "+"), [("2", "+")], [("2", "-")]).status
    'proved'
    """
    kind, classes = build_certificate_input(H, proper, outputs)
    table = classes.concepts
    if not isinstance(plus, Iterable) or not isinstance(minus, Iterable):
        raise InputError("`plus` and `minus` must be lists of examples, with one of each for every pair.")
    anchor_example = _parse_example(table, anchor, "The anchor")
    pluses = tuple(_parse_example(table, example, f"Plus {j}") for j, example in enumerate(plus, 1))
    minuses = tuple(_parse_example(table, example, f"Minus {j}") for j, example in enumerate(minus, 1))
    if len(pluses) != len(minuses):
        counts = f"plus: {len(pluses)}, minus: {len(minuses)}"
        raise InputError(f"The examples do not pair up ({counts}). Give one of each for every pair.")
    stray = classes.build_setting(kind, literal).find_stray_output(anchor_example, pluses, minuses)
    tree = pick = None
    try:
        tree = build_pick_tree(table, anchor_example, pluses, minuses, Deadline(time_limit))
    except UnrealizablePick as failure:
        pick = failure.signs
    except DeadlineExceededError, KeyboardInterrupt:
        pass  # condition (1) is left open
    certificate = WitnessCheckCertificate(
        format=FORMAT_1,
        status=derive_status(tree, pick, stray),
        size=len(pluses),
        outputs=kind,
        literal=bool(literal),
        anchor=anchor_example,
        plus=pluses,
        minus=minuses,
        unrealizable_pick=pick,
        stray=stray,
        input=classes,
        evidence=WitnessCheckEvidence(tree=tree),
    )
    return WitnessCheck(certificate)


def _parse_example(table: ClassTable, given: Any, description: str) -> Example:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError(f'{description} is {given!r}. Give a point and a label, as in ("{table.points[0]}", "+").')
    name, value = str(given[0]), labels.parse_label(given[1])
    if value is None:
        raise InputError(f"{description} has the label {given[1]!r}. Use {labels.SPELLINGS}.")
    try:
        table.get_point_index(name)
    except Rejected:
        sample_names = ", ".join(map(repr, table.points[:3]))
        raise InputError(
            f"{description} is on {name!r}, which is no point. Use names such as {sample_names}."
        ) from None
    return name, "+" if value == 1 else "-"
