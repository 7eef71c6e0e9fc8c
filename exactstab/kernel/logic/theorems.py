"""Theorems, and the table of terms and earlier theorems that a step of a proof may refer to."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from flint import fmpq

from exactstab.kernel.certificate import FORMAT_1, FORMAT_2, Record
from exactstab.kernel.errors import require
from exactstab.kernel.logic.terms import MAX_BITS, Op, Term, get_rational, make_term, number, parse_operator

_NUMERAL_PATTERN = re.compile(r"-?[0-9]+(/[1-9][0-9]*)?")


@dataclass(frozen=True)
class Theorem:
    """For all real values of the variables, and all unknown functions that meet what is cited:
    if every hypothesis holds, so does the conclusion.
    """

    hypotheses: frozenset[Term]
    conclusion: Term
    cites: frozenset[int] = frozenset()  # indices of earlier statements
    trusts: frozenset[str] = frozenset()


def create_theorem(hypotheses: Iterable[Term], conclusion: Term, premises: Sequence[Theorem] = ()) -> Theorem:
    """Create a theorem that inherits `cites` and `trusts` from `premises`. Only the rules may call this."""
    cites = frozenset(index for premise in premises for index in premise.cites)
    trusts = frozenset(solver for premise in premises for solver in premise.trusts)
    return Theorem(frozenset(hypotheses), conclusion, cites, trusts)


class TermNode(Record, frozen=True, array_like=True, omit_defaults=True):
    """A term in a flat table. Its arguments are indices of earlier nodes."""

    op: str
    args: tuple[int, ...] = ()
    label: str = ""

    @property
    def minimum_format(self) -> int:
        return FORMAT_2 if self.op == Op.PI else FORMAT_1


def get_item[Item](items: Sequence[Item], index: int, description: str) -> Item:
    require(0 <= index < len(items), "there is no earlier {} {}", description, index)
    return items[index]


@dataclass
class ProofScope:
    """What a step may refer to, by index."""

    nodes: list[Term]
    citable: Sequence[Sequence[Theorem]] = ()  # for each earlier statement, what it establishes
    theorems: list[Theorem] = field(default_factory=list)

    def get_node(self, index: int) -> Term:
        return get_item(self.nodes, index, "term")

    def get_term(self, index: int) -> Term:
        node = self.get_node(index)
        require(not node.is_formula, "a formula stands where a term is needed: {}", node)
        return node

    def get_formula(self, index: int) -> Term:
        node = self.get_node(index)
        require(node.is_formula, "a term stands where a formula is needed: {}", node)
        return node

    def get_rational(self, index: int) -> fmpq:
        return get_rational(self.get_node(index))

    def get_theorem(self, index: int) -> Theorem:
        return get_item(self.theorems, index, "step")


def parse_numeral(literal: str) -> Term:
    require(
        len(literal) <= MAX_BITS and _NUMERAL_PATTERN.fullmatch(literal), "a numeral is malformed: {!r:.200}", literal
    )
    return number(fmpq(literal))


def read_terms(table: Sequence[TermNode]) -> list[Term]:
    terms: list[Term] = []
    for node in table:
        if node.op == Op.NUMBER:
            require(not node.args, "a numeral has arguments {}", node.args)
            terms.append(parse_numeral(node.label))
        else:
            terms.append(
                make_term(
                    parse_operator(node.op), *(get_item(terms, arg, "term") for arg in node.args), label=node.label
                )
            )
    return terms
