"""The parser of formulas: chains of comparisons, membership, and lists of them."""

import re
from collections.abc import Iterable
from itertools import pairwise

from msgspec import Struct

from exactstab.kernel.logic.terms import Op, Term, is_integer, le, lt
from exactstab.syntax.lexer import GAP, LINE_BREAK, Token
from exactstab.syntax.symbol_table import RELATION_FUNCTIONS, RELATIONS
from exactstab.syntax.terms import TermParser

_COMMA_IN_NUMBER = re.compile(r"(?<=[0-9]),[0-9](?P<group>[0-9]{2})?")
_CHAIN_SEPARATORS = {
    ",": "This could bound both variables on both sides, or each on one. Use 'and'.",
    **dict.fromkeys(("∧", r"\wedge"), r"This could be a minimum or join two formulas. Use \min, or 'and'."),
}
"""The error message for each separator that makes 0 < x, y < 1 look like one chain."""
_DETACHED_MINUS = "This could subtract or begin a new formula. Close up the space, or put 'and' before it."
_DETACHED_FACTOR = "This could be a factor or a new formula. Write * or 'and' before it."


class Clause(Struct, frozen=True):
    """One chain of comparisons, or one membership."""

    formulas: list[Term]
    relations: list[Token] = []
    sides: list[Term] = []
    """In the order written. A membership has its first subject only."""


def list_formulas(clauses: Iterable[Clause]) -> list[Term]:
    return [formula for clause in clauses for formula in clause.formulas]


class FormulaParser(TermParser):
    """Extends `TermParser` to comparisons, memberships and lists of them."""

    def parse_term(self) -> Term:
        term = self.parse_sum()
        if self.next.kind in RELATIONS:
            self.reject_token(self.next, "A term is needed here, not a comparison. Give one side.")
        self.expect_end([term])
        return term

    def parse_clauses(self, is_claim: bool) -> list[Clause]:
        clauses = [self._parse_clause()]
        while separator := self.accept_token(",", "and"):
            is_conjunction = separator.kind == "," and self.accept_token("and")
            is_spaced = is_conjunction or GAP.search(self.skipped_text)
            clauses.append(self._parse_clause())
            before, after = clauses[-2:]
            directions = _list_directions(before.relations[-1:] + after.relations[:1])
            if digits := _COMMA_IN_NUMBER.match(self.text, separator.start):
                are_chains = len(before.relations) > 1 and len(after.relations) > 1  # as in 0<x<1,0<y<1
                if digits["group"] or not (are_chains or {*directions} == {"<", ">"}):
                    self.reject_token(
                        separator,
                        "This could group digits, be a decimal comma or separate two formulas. "
                        "Write 1000 or 0.5, or use 'and'.",
                    )
            could_be_chain = (
                directions in (["<", "<"], [">", ">"]) and {before.sides[-1], after.sides[0]} <= self.named_terms
            )
            if could_be_chain and not is_spaced and separator.text in _CHAIN_SEPARATORS:
                self.reject_token(separator, _CHAIN_SEPARATORS[separator.text])
            if is_claim and not is_conjunction and separator.text in (",", "a break"):
                if _is_range(after) and not _is_range(clauses[0]):
                    self.reject_token(
                        separator,
                        "What follows could be a condition or a second claim. "
                        "Give it as a hypothesis, or join the claims with 'and'.",
                    )
        self.expect_end(list_formulas(clauses))
        return clauses

    def _parse_clause(self) -> Clause:
        if self.next.kind == "function" and self.next.text in RELATION_FUNCTIONS:
            token = self.consume_token()
            sides = self.parse_arguments(token, 2)
            return Clause([RELATION_FUNCTIONS[token.text](*sides)], sides=sides)
        subjects = [self.parse_sum()]
        while subjects[-1] in self.named_terms and self.accept_token(","):
            subjects.append(self.parse_sum())
        if self.accept_token("in"):
            return Clause(self._parse_membership(subjects), sides=subjects[:1])
        relations, sides = self._parse_chain()
        pairs = [(relations[0], (subject, sides[0])) for subject in subjects]
        pairs += zip(relations[1:], pairwise(sides), strict=True)
        return Clause([RELATIONS[relation.kind](*pair) for relation, pair in pairs], relations, [subjects[0], *sides])

    def _parse_chain(self) -> tuple[list[Token], list[Term]]:
        """Parse a chain after its first side. Return each relation symbol, and the side after it."""
        relations, sides = [self.expect_token("a comparison such as <=", *RELATIONS)], list[Term]()
        while True:
            self.detached_token = None
            sides.append(self.parse_sum())
            if self.next.kind not in RELATIONS:
                break
            if self.detached_token and not LINE_BREAK.search(self.skipped_text):
                self.reject_token(
                    self.detached_token, _DETACHED_MINUS if self.detached_token.kind == "-" else _DETACHED_FACTOR
                )
            relation = self.consume_token()
            if relation.kind == "<" and self.accept_token("oo"):
                break
            relations.append(relation)
        if len(relations) > 1 and any(relation.kind == "!=" for relation in relations):
            self.reject_token(
                relations[1], "A chain with != does not say which sides differ. Join its parts with 'and'."
            )
        if {"<", ">"} <= set(_list_directions(relations)):
            self.reject_token(relations[-1], "This chain both rises and falls. Is a comma or an 'and' missing?")
        return relations, sides

    def _parse_membership(self, subjects: list[Term]) -> list[Term]:
        if self.next.text in ("Z", "R"):
            self.spellings.quantified.update(*(subject.variables for subject in subjects))
            return list(map(is_integer, subjects)) if self.consume_token().text == "Z" else []
        if self.next.text == "N":
            self.reject_token(self.next, "N may start at 0 or at 1. Write 'n in Z', and 'n >= 0' or 'n >= 1'.")
        opening = self.expect_token("an interval, Z or R", "(", "[")
        is_unbounded = self.get_token(1).kind == "oo" and self.accept_token("-") and self.accept_token("oo")
        low = None if is_unbounded else self.parse_sum()
        if opening.kind == "[" and self.next.kind == "]":
            self.reject_token(opening, "[n] may start at 0 or at 1. Write 'i in Z', and '1 <= i <= n'.")
        self.expect_token("a comma", ",")
        self.accept_token("+")
        high = None if self.accept_token("oo") else self.parse_sum()
        closing = self.expect_token("')' or ']'", ")", "]")
        lower_relation, upper_relation = lt if opening.kind == "(" else le, lt if closing.kind == ")" else le
        return [f for x in subjects for f in (low and lower_relation(low, x), high and upper_relation(x, high)) if f]


def _is_range(clause: Clause) -> bool:
    """Whether `clause` only gives a variable its range, as x >= 1 and x in [0, n] do."""
    unknowns = [side for side in clause.sides if side.variables]
    return len(unknowns) == 1 and unknowns[0].op == Op.VARIABLE


def _list_directions(relations: list[Token]) -> list[str]:
    return [relation.kind[0] for relation in relations]
