"""Facts: theorems that the kernel has yet to check, with one function for each of its rules.

Nothing here is trusted. A search makes many facts and keeps few, so steps are written only on `export_proof`.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, final

from exactstab.kernel.logic import rules
from exactstab.kernel.logic.axioms import AXIOMS, PARAMETERS
from exactstab.kernel.logic.scripts import Bindings
from exactstab.kernel.logic.statements import Proof, SavedStatement, Statement
from exactstab.kernel.logic.terms import (
    FALSE,
    ONE,
    Rational,
    Term,
    eq,
    is_integer,
    list_subterms,
    negation,
    number,
    substitute_variables,
)
from exactstab.kernel.logic.theorems import TermNode


@final
@dataclass(eq=False, slots=True)
class Fact:
    """`conclusion` holds wherever the `hypotheses` do."""

    conclusion: Term
    hypotheses: frozenset[Term]
    rule: type[rules.Step]
    fields: Mapping[str, Any]  # the step's, with terms and facts in place of their positions
    lemmas: Sequence[Fact] = ()
    is_assumption: bool = False
    is_in_outline: bool = False  # shown in the proof outline
    is_side_condition: bool = False  # a side condition, whose steps do not explain what uses it


def derive_fact(
    rule: type[rules.Step], result: Term, lemmas: Iterable[Fact], kept_hypotheses: Iterable[Term] = (), /, **fields: Any
) -> Fact:
    """A step whose hypotheses `lemmas` discharge, except for `kept_hypotheses`."""
    lemmas = list(dict.fromkeys(lemmas))
    hypotheses = frozenset(kept_hypotheses).union(*(lemma.hypotheses for lemma in lemmas))
    return Fact(result, hypotheses, rule, fields, [lemma for lemma in lemmas if not lemma.is_assumption])


def assume_formula(formula: Term) -> Fact:
    fields = {"hypotheses": (formula,), "conclusion": formula}
    return Fact(formula, frozenset([formula]), rules.Logic, fields, is_assumption=True)


def include_in_outline(fact: Fact) -> Fact:
    fact.is_in_outline = not fact.is_assumption
    return fact


def exclude_from_outline(result: Fact) -> Fact:
    """Mark `result` as a side condition, and remove the steps of its proof from the outline."""
    pending, seen = [result], {result}
    for fact in pending:
        fact.is_in_outline = False
        pending += (new := [premise for premise in dict.fromkeys(_get_premises(fact)) if premise not in seen])
        seen.update(new)
    result.is_side_condition = True
    return result


def get_conclusions(facts: Iterable[Fact]) -> tuple[Term, ...]:
    return tuple(fact.conclusion for fact in facts)


def prove_by_logic(conclusion: Term, *facts: Fact) -> Fact:
    if len(facts) == 1 and facts[0].conclusion is conclusion:
        return facts[0]
    return derive_fact(rules.Logic, conclusion, facts, hypotheses=get_conclusions(facts), conclusion=conclusion)


def join_cases(formula: Term, if_true: Fact, if_false: Fact) -> Fact:
    """Join two cases. One that ends in `FALSE` is impossible."""
    conclusion = if_false.conclusion if if_true.conclusion is FALSE else if_true.conclusion
    for fact, case in ((if_true, formula), (if_false, negation(formula))):
        if case not in fact.hypotheses:
            return prove_by_logic(conclusion, fact)
    if_true, if_false = prove_by_logic(conclusion, if_true), prove_by_logic(conclusion, if_false)
    kept_hypotheses = (if_true.hypotheses - {formula}) | (if_false.hypotheses - {negation(formula)})
    return derive_fact(
        rules.Cases, conclusion, (), kept_hypotheses, formula=formula, if_true=if_true, if_false=if_false
    )


def prove_by_contradiction(conclusion: Term, absurd: Fact) -> Fact:
    return join_cases(conclusion, assume_formula(conclusion), absurd)


def instantiate_fact(fact: Fact, values: Mapping[str, Term], lemmas: Iterable[Fact] = ()) -> Fact:
    """`fact` at `values`, with the hypotheses that `lemmas` prove discharged."""
    hypotheses = {substitute_variables(formula, values) for formula in fact.hypotheses}
    used = [lemma for lemma in lemmas if lemma.conclusion in hypotheses]
    kept_hypotheses, conclusion = hypotheses - set(get_conclusions(used)), substitute_variables(fact.conclusion, values)
    return derive_fact(rules.Substitute, conclusion, used, kept_hypotheses, premise=fact, values=dict(values))


def prove_congruence(before: Term, after: Term, *equations: Fact) -> Fact:
    """`before` = `after`, as they differ only by the equations."""
    fields = {"before": before, "after": after, "equations": get_conclusions(equations)}
    return derive_fact(rules.Equality, eq(before, after), equations, **fields)


def rewrite_fact(fact: Fact, after: Term, *equations: Fact) -> Fact:
    """The formula `after`, which differs from the fact only by the equations."""
    if fact.conclusion is after:
        return fact
    fields = {"before": fact.conclusion, "after": after, "equations": get_conclusions(equations)}
    return derive_fact(rules.Equality, after, [*equations, fact], **fields)


def apply_axiom(name: str, values: Sequence[Term], *hypotheses: Fact) -> Fact:
    conclusion = substitute_variables(AXIOMS[name][1], dict(zip(PARAMETERS, values, strict=False)))
    return derive_fact(rules.Axiom, conclusion, hypotheses, name=name, values=tuple(values))


def prove_integer_term(term: Term, *parts: Fact) -> Fact:
    return derive_fact(rules.Integer, is_integer(term), parts, term=term)


EquationMultiple = tuple[Term, Fact]  # a factor, and an equation


@dataclass(frozen=True)
class FactProduct:
    weight: Rational
    inequalities: Sequence[Fact]
    root: Term = ONE


def _build_algebra_fields(
    multiples: Sequence[EquationMultiple], nonzero: Sequence[Fact]
) -> tuple[list[Fact], dict[str, Any]]:
    fields = {
        "multiples": tuple((factor, equation.conclusion) for factor, equation in multiples),
        "nonzero": tuple(dict.fromkeys(fact.conclusion.args[0].args[0] for fact in nonzero)),
    }
    return [*(equation for _, equation in multiples), *nonzero], fields


def prove_field_identity(
    left: Term, right: Term, multiples: Sequence[EquationMultiple] = (), nonzero: Sequence[Fact] = ()
) -> Fact:
    """left = right, where left - right + the sum of factor * (equation's right - left) is 0."""
    lemmas, fields = _build_algebra_fields(multiples, nonzero)
    return derive_fact(rules.Identity, eq(left, right), lemmas, conclusion=eq(left, right), **fields)


def prove_by_polynomial(
    conclusion: Term,
    products: Sequence[FactProduct],
    multiples: Sequence[EquationMultiple] = (),
    nonzero: Sequence[Fact] = (),
) -> Fact:
    """The kernel's `Polynomial` rule. The products may use `assume_negation(conclusion)`."""
    lemmas, fields = _build_algebra_fields(multiples, nonzero)
    lemmas += [fact for product in products for fact in product.inequalities]
    lemmas = [fact for fact in lemmas if not (fact.is_assumption and fact.conclusion is negation(conclusion))]
    written = tuple((number(part.weight), part.root, get_conclusions(part.inequalities)) for part in products)
    return derive_fact(rules.Polynomial, conclusion, lemmas, conclusion=conclusion, products=written, **fields)


def assume_negation(conclusion: Term) -> Fact:
    return assume_formula(negation(conclusion))


def cite_statement(position: int, part: int, hypotheses: Iterable[Term], conclusion: Term) -> Fact:
    return derive_fact(rules.Cite, conclusion, (), hypotheses, statement=position, part=part)


class _TermTable:
    """Assigns each term its index in a proof's table of terms."""

    def __init__(self) -> None:
        self._positions: dict[Term, int] = {}
        self.nodes: list[TermNode] = []

    def add_term(self, root: Term) -> int:
        for term in list_subterms([root], lambda term: term not in self._positions):
            if term not in self._positions:
                self._positions[term] = len(self.nodes)
                self.nodes.append(TermNode(term.op, tuple(self._positions[arg] for arg in term.args), term.label))
        return self._positions[root]


def save_bindings(bindings: Mapping[str, Term]) -> Bindings:
    table = _TermTable()
    names = tuple((name, table.add_term(term)) for name, term in bindings.items())
    return Bindings(terms=tuple(table.nodes), names=names)


def save_statement(statement: Statement) -> SavedStatement:
    table = _TermTable()
    hypotheses, conclusions = (
        tuple(map(table.add_term, part)) for part in (statement.hypotheses, statement.conclusions)
    )
    return SavedStatement(terms=tuple(table.nodes), hypotheses=hypotheses, conclusions=conclusions)


_RECORDS: dict[str, Callable[..., Any]] = {"multiples": rules.Multiple, "products": rules.Product}


def export_proof(
    results: Sequence[Fact],
    point: Mapping[str, Term] | None = None,
    left_open: Statement | None = None,
    outline: Collection[Fact] | None = None,
) -> Proof:
    """The steps behind `results`, in the kernel's format. `outline` defaults to the facts marked for it."""
    table = _TermTable()
    positions: dict[Fact, int] = {}
    steps: dict[str, tuple[int, Any]] = {}

    def encode_field(value: Any) -> Any:
        match value:
            case Term():
                return table.add_term(value)
            case Fact():
                return positions[value]
            case tuple():
                return tuple(map(encode_field, value))
            case dict():
                return {key: encode_field(item) for key, item in value.items()}
        return value

    stack = list(results)[::-1]
    while stack:
        fact = stack[-1]
        pending = [premise for premise in _get_premises(fact) if premise not in positions]
        if pending:
            stack += pending[::-1]
        elif stack.pop() not in positions:
            fields = encode_field(dict(fact.fields))
            fields |= {key: tuple(make(*row) for row in fields[key]) for key, make in _RECORDS.items() if key in fields}
            step = fact.rule(by=encode_field(tuple(fact.lemmas)), **fields)
            positions[fact] = steps.setdefault(repr(step), (len(steps), step))[0]
    coordinates = tuple((name, table.add_term(value)) for name, value in (point or {}).items())
    return Proof(
        terms=tuple(table.nodes),
        steps=tuple(step for _, step in steps.values()),
        results=tuple(positions[fact] for fact in results),
        outline=tuple(
            sorted(
                {
                    position
                    for fact, position in positions.items()
                    if (fact.is_in_outline if outline is None else fact in outline)
                }
            )
        ),
        asides=tuple(sorted({position for fact, position in positions.items() if fact.is_side_condition})),
        point=coordinates,
        left_open=left_open and save_statement(left_open),
    )


def _get_premises(fact: Fact) -> list[Fact]:
    values = [*fact.fields.values(), *fact.fields.get("premises", ())]
    return [*(value for value in values if isinstance(value, Fact)), *fact.lemmas]
