"""Hypotheses that evidently are unsatisfiable, under which nothing may be called proved.

Satisfiability is undecidable, so passing this check does not show that the hypotheses are satisfiable.
"""

from itertools import product

from exactstab.kernel.errors import require
from exactstab.kernel.logic.fractions import evaluate_constant
from exactstab.kernel.logic.intervals import enclose_term
from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.kernel.logic.terms import FALSE, Op, SizeLimitError, Term, le, list_subterms, lt, make_term

_PRECISION = 256
_MAX_BOUND_PAIRS = 1000


def check_not_vacuous(judgement: Judgement, subject: str) -> None:
    """Reject the status "proved" if the hypotheses are false by evaluation, or by the proof's own steps."""
    if judgement.status != "proved":
        return
    statement = judgement.statement
    for formula in [*statement.given, *_compare_bounds(statement)]:
        require(
            evaluate_formula(formula) is not False,
            "{} is vacuous: its hypotheses need {}, which is false",
            subject,
            formula,
        )
    given = set(statement.given)
    replayed = (theorem for theorem in judgement.scope.theorems if not theorem.trusts)
    require(
        not any(theorem.conclusion is FALSE and theorem.hypotheses <= given for theorem in replayed),
        "{} is vacuous: its proof shows that the hypotheses contradict each other",
        subject,
    )


def _compare_bounds(statement: Statement) -> list[Term]:
    """From `a <= t` and `t <= b`, where `a` and `b` have no variables, `a <= b`."""
    inequalities = [formula for formula in statement.given if formula.op in (Op.LT, Op.LE)]
    for equation in (formula for formula in statement.given if formula.op == Op.EQ):
        inequalities += [le(*equation.args), le(*equation.args[::-1])]
    lower = [formula for formula in inequalities if not formula.args[0].variables]
    upper = [formula for formula in inequalities if not formula.args[1].variables]
    pairs = product(lower, upper) if len(lower) * len(upper) <= _MAX_BOUND_PAIRS else ()
    return [
        (lt if Op.LT in (low.op, high.op) else le)(low.args[0], high.args[1])
        for low, high in pairs
        if low.args[1] is high.args[0]
    ]


def evaluate_formula(root: Term) -> bool | None:
    """The truth value of a formula, or None if exact and interval arithmetic do not determine it."""
    values: dict[Term, bool | None] = {}
    for formula in list_subterms([root], lambda term: term.op in (Op.NOT, Op.OR)):
        if formula.op == Op.NOT:
            inner = values[formula.args[0]]
            values[formula] = None if inner is None else not inner
        elif formula.op == Op.OR:
            options = {values[option] for option in formula.args}
            values[formula] = True if True in options else None if None in options else False
        else:
            try:
                values[formula] = _evaluate_relation(formula)
            except SizeLimitError:
                values[formula] = None
    return values[root]


def _evaluate_relation(formula: Term) -> bool | None:
    if formula.variables or formula.op == Op.DEFINED:
        return None
    first = formula.args[0]
    if formula.op == Op.INT and (value := evaluate_constant(first, [])) is not None:
        return value.q == 1
    sign = _get_sign(first - make_term(Op.FLOOR, first) if formula.op == Op.INT else formula.args[1] - first)
    if sign is None:
        return None
    return sign > 0 if formula.op == Op.LT else sign >= 0 if formula.op == Op.LE else sign == 0


def _get_sign(term: Term) -> int | None:
    if (value := evaluate_constant(term, [])) is not None:
        return (value > 0) - (value < 0)
    if (endpoints := enclose_term(term, _PRECISION)) is None:
        return None
    return 1 if endpoints[0] > 0 else -1 if endpoints[1] < 0 else 0 if endpoints[0] == endpoints[1] == 0 else None
