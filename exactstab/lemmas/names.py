"""The declarations of a script, and the parsing of its formulas under them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from exactstab.errors import InputError
from exactstab.kernel.logic.notation import RESERVED, format_term
from exactstab.kernel.logic.recursion import collect_function_names
from exactstab.kernel.logic.statements import Statement
from exactstab.kernel.logic.terms import Op, Term, list_subterms
from exactstab.syntax import FormulaReader, Formulas, SymbolTable

_SIGNATURE = re.compile(r"\s*([^()]+?)\s*(?:\(([^()]*)\))?\s*")


@dataclass
class Namespace:
    vocabulary: SymbolTable = field(default_factory=SymbolTable)
    owners: dict[str, object] = field(default_factory=dict)
    """For each unknown function, the theory that declared it."""
    integers: list[str] = field(default_factory=list)
    ranges: list[Term] = field(default_factory=list)
    expanded_in_reports: set[str] = field(default_factory=set)
    """Abbreviations that reports replace by their definitions."""
    plain_text_names: set[str] = field(default_factory=set)
    """Names typed in plain text in abbreviations, where `xy` could be a product."""

    def merge_declarations(self, *others: Namespace) -> Namespace:
        """Return a copy that also has the declarations of `others`."""
        merged, meanings = Namespace(), dict[str, object]()
        for names in (self, *others):
            for name, meaning in (*names.owners.items(), *names.vocabulary.abbreviations.items()):
                if meanings.setdefault(name, meaning) != meaning:
                    raise InputError(f"Two of the theories declare {name}, each in its own way. Rename one.")
            merged.owners |= names.owners
            merged.vocabulary.functions |= names.vocabulary.functions
            merged.vocabulary.abbreviations |= names.vocabulary.abbreviations
            merged.vocabulary.variables |= names.vocabulary.variables
            merged.plain_text_names |= names.plain_text_names
            merged.integers += names.integers
            merged.ranges += names.ranges
        return merged

    def create_reader(self) -> FormulaReader:
        reader = FormulaReader(self.vocabulary)
        reader.spellings.plain_text_names |= self.plain_text_names
        return reader

    def _parse_signature(self, signature: str) -> tuple[str, list[str]]:
        match = _SIGNATURE.fullmatch(signature)
        if not match or RESERVED.fullmatch(match[1]):
            raise InputError(f"Cannot declare {signature!r}. Give a new name, as in 'c' or 'D(delta, n)'.")
        name, parameters = FormulaReader().parse_name(match[1]), FormulaReader().parse_names(match[2] or "")
        if self.vocabulary.get_arity(name) is not None:
            raise InputError(f"{name} is already declared. Choose another name.")
        if len(set(parameters)) < len(parameters):
            raise InputError(f"A parameter of {signature} is repeated. Give each its own name.")
        return name, parameters

    def declare_function(self, signature: str, owner: object, is_constant: bool = False) -> None:
        name, parameters = self._parse_signature(signature)
        if not (parameters or is_constant):
            raise InputError(f"Give {name} its arguments, as in '{name}(n)', or list it in `constants`.")
        self.vocabulary.functions[name], self.owners[name] = len(parameters), owner

    def define_abbreviation(self, signature: str, value: object, variables: Iterable[str] = ()) -> None:
        """The names in `variables` are never parsed as functions."""
        name, parameters = self._parse_signature(signature)
        outer = {key: body for key, body in self.vocabulary.abbreviations.items() if key not in parameters}
        known_variables = {*self.vocabulary.variables, *self.integers, *parameters}
        reader = FormulaReader(SymbolTable(self.vocabulary.functions, outer, variables=known_variables))
        body = reader.parse_term(value)
        reader.spellings.check_names([*parameters, *variables])
        if name in body.variables:
            raise InputError(f"{name} occurs in its own definition. Give the abbreviation another name.")
        self.vocabulary.abbreviations[name] = tuple(parameters), body
        self.plain_text_names |= (reader.spellings.plain_text_names & body.variables) - set(parameters)

    def create_local_scope(self, abbreviations: Mapping[str, object] | None) -> Namespace:
        """A copy for one statement, with its own abbreviations."""
        if not isinstance(abbreviations, Mapping | None):
            raise InputError("`create_local_scope` maps names to terms, as in where={'L': 'log(n/delta)'}.")
        names = self.merge_declarations()
        for signature, value in (abbreviations or {}).items():
            names.define_abbreviation(signature, value)
        return names

    def parse_statement(self, claim: Formulas, given: Formulas, is_assumption: bool = False) -> Statement:
        """Each range whose variables all occur is a hypothesis too."""
        reader = self.create_reader()
        parsed = reader.parse_statement(claim, given, self.integers)
        ranges = [formula for formula in self.ranges if formula.variables <= set(parsed.variables)]
        statement = Statement(_merge_ranges(parsed.hypotheses, ranges), parsed.conclusions)
        for term in list_subterms(statement.formulas):
            if term.op == Op.VARIABLE and self.vocabulary.get_arity(term.label) is not None:
                raise InputError(f"{format_term(term)} is declared, yet also stands as a variable. Rename one of them.")
        if is_assumption:
            _check_assumption(parsed, ranges, reader.spellings.quantified)
        return statement

    def get_reported_abbreviations(self) -> dict[str, Term]:
        """The abbreviations without parameters, which reports use too."""
        return {
            name: body
            for name, (parameters, body) in self.vocabulary.abbreviations.items()
            if not parameters and name not in self.expanded_in_reports
        }


def _check_assumption(statement: Statement, ranges: Sequence[Term], quantified: set[str]) -> None:
    """Reject a probable misspelling. No proof would expose it, and a false assumption proves anything."""
    terms = list_subterms(statement.conclusions)
    unknowns = [term for term in terms if term.op in (Op.APPLY, Op.RECURSION) and collect_function_names([term])]
    bounds = [formula for formula in statement.hypotheses if formula.op != Op.INT]
    constraints = [f for f in (*statement.hypotheses, *ranges) if len(f.variables) > 1 or collect_function_names([f])]
    not_given = [name for name in statement.variables if name not in quantified and not _has_variable(name, bounds)]
    for name in statement.variables:
        if not_given and not _has_variable(name, [*statement.conclusions, *constraints]):
            raise InputError(f"`given` speaks of {name}, on which the claim does not depend. Is it misspelt?")
        if unknowns and name in not_given and not _has_variable(name, [*unknowns, *ranges]):
            raise InputError(
                f"This would be assumed for every value of {name}, which nothing bounds and on which no "
                f"unknown function depends. If {name} is one fixed number, list it in `constants`. "
                f"If every value is meant, add '{name} in R' to `given`."
            )


def _has_variable(name: str, terms: Iterable[Term]) -> bool:
    return any(name in term.variables for term in terms)


def _merge_ranges(hypotheses: Sequence[Term], ranges: Sequence[Term]) -> tuple[Term, ...]:
    """n >= 4 replaces the range n >= 1, and 0 < x goes just before x <= 1, so that they read as one."""
    merged = list(hypotheses)
    for bound in reversed(ranges):
        if not any(_is_as_strong(formula, bound) for formula in merged):
            adjacent_indices = (
                index
                for index, formula in enumerate(merged)
                if _are_inequalities(bound, formula) and formula.args[0] is bound.args[1]
            )
            merged.insert(next(adjacent_indices, 0), bound)
    return tuple(merged)


def _are_inequalities(*formulas: Term) -> bool:
    return all(formula.op in (Op.LT, Op.LE) for formula in formulas)


def _is_as_strong(formula: Term, bound: Term) -> bool:
    """Whether `formula` is `bound`, or a numeric lower bound on the same term that implies it."""
    if formula is bound or not (_are_inequalities(formula, bound) and formula.args[1] is bound.args[1]):
        return formula is bound
    formula_bound, range_bound = formula.args[0].value, bound.args[0].value
    return (
        formula_bound is not None
        and range_bound is not None
        and (formula_bound > range_bound or (formula_bound == range_bound and formula.op == Op.LT))
    )
