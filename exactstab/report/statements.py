"""Statements and their judgements as plain text, for every form of report."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from flint import arb, fmpq

from exactstab.kernel.logic.intervals import enclose_term, enclose_terms
from exactstab.kernel.logic.notation import decompose_recursion, format_name, format_term, orient_comparison
from exactstab.kernel.logic.recursion import collect_function_names, get_step, instantiate_step
from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.kernel.logic.terms import (
    FALSE,
    Op,
    SizeLimitError,
    Term,
    fold_term,
    is_integer,
    list_domain_conditions,
    list_subterms,
    make_term,
    negation,
    number,
    substitute_variables,
)
from exactstab.kernel.logic.vacuity import evaluate_formula
from exactstab.kernel.threads import use_precision

_PRECISIONS = (128, 1024, 8192)
_DIGITS = 6
_MAX_STEPS = 5000  # of the recursions that are evaluated for one number in a report


@dataclass(frozen=True)
class StatementParts:
    """A statement's variables by type, and its remaining hypotheses."""

    reals: list[str]
    integers: list[str]
    hypotheses: list[Term]
    restrictions: list[Term]
    """The domain conditions of the hypotheses that are not hypotheses themselves."""


def split_statement(statement: Statement, free_variable: str = "") -> StatementParts:
    """`free_variable` names a variable that is not quantified, so that its integrality remains a hypothesis."""
    declared = [
        f
        for f in statement.hypotheses
        if f.op == Op.INT and f.args[0].op == Op.VARIABLE and f.args[0].label != free_variable
    ]
    integers = list(dict.fromkeys(formula.args[0].label for formula in declared))
    return StatementParts(
        reals=[name for name in statement.variables if name not in (*integers, free_variable)],
        integers=integers,
        hypotheses=[formula for formula in statement.hypotheses if formula not in declared],
        restrictions=[
            f
            for f in list_domain_conditions(statement.hypotheses)
            if f not in statement.hypotheses and not _is_trivially_true(f)
        ],
    )


def _is_trivially_true(condition: Term) -> bool:
    """As for e != 0, or for the base 2 of a power."""
    if condition.op == Op.OR:
        return any(map(_is_trivially_true, condition.args))
    if condition.op == Op.DEFINED:
        term = make_term(Op.RECURSION, *condition.args, label=condition.label)
        return decompose_recursion(term)[0] == "binom" or not list_domain_conditions([get_step(term)])
    return evaluate_formula(condition) is True


def is_number(term: Term) -> bool:
    return not (term.variables or collect_function_names([term]))


def group_chains(formulas: Sequence[Term]) -> list[list[Term]]:
    """Join adjacent inequalities such as 0 < x and x <= 1, to be written 0 < x <= 1."""
    runs: list[list[Term]] = []
    for formula in formulas:
        last = runs[-1][-1] if runs else formula
        if (
            runs
            and {last.op, formula.op} <= {Op.LT, Op.LE}
            and last.args[1] is formula.args[0]
            and not is_number(last.args[1])
        ):
            runs[-1].append(formula)
        else:
            runs.append([formula])
    return runs


def is_disjunction(formula: Term) -> bool:
    return formula.op == Op.OR and bool(formula.args)


def format_conjunct(formula: Term) -> str:
    """A formula for a list in which all hold, where a bare `or` would be ambiguous."""
    return f"({format_term(formula)})" if is_disjunction(formula) else format_term(formula)


def format_chain(run: Sequence[Term]) -> str:
    if len(run) == 1:
        return format_conjunct(run[0])
    return format_term(run[0].args[0]) + "".join(f" {link.op} {format_term(link.args[1])}" for link in run)


def join_with_and(items: Sequence[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def format_quantifiers(parts: StatementParts, format_name: Callable[[str], str] = format_name) -> str:
    """Such as "all real x, y and all integers n"."""
    kinds = (("real", parts.reals), ("integers", parts.integers))
    return " and ".join(f"all {kind} {', '.join(map(format_name, names))}" for kind, names in kinds if names)


def list_name_notes(statement: Statement, *, with_functions: bool = False) -> list[str]:
    """Notes on the names that could be mistaken for a known constant or function."""
    unknowns = sorted(collect_function_names(statement.formulas))
    notes = [f"{name} is a variable, not the constant" for name in ("pi", "π") if name in statement.variables]
    return notes + [f"{format_name(name)} is arbitrary" for name in unknowns if with_functions]


def find_failing_term(judgement: Judgement) -> Term:
    """The conclusion that fails at the point, or the innermost term that has no value there."""
    derived = {theorem.conclusion for theorem in judgement.results}
    conclusions = judgement.statement.conclusions

    def is_failing(term: Term) -> bool:
        instance = substitute_variables(term, judgement.point)
        return any(
            negation(formula) in derived for formula in ([instance] if refuted else list_domain_conditions([instance]))
        )

    refuted = judgement.status == "refuted"
    return next(filter(is_failing, conclusions if refuted else list_subterms(conclusions)))


def evaluate_sides(formula: Term, point: dict[str, Term]) -> tuple[str, str] | None:
    """The values of the two sides of a comparison, to enough digits to tell them apart."""
    comparison = formula.args[0] if formula.op == Op.NOT else formula
    if comparison.op not in (Op.LT, Op.LE, Op.EQ):
        return None
    try:
        sides = [
            _unroll_recursions(substitute_variables(side, point), iter(range(_MAX_STEPS)))
            for side in orient_comparison(comparison)[::2]
        ]
    except SizeLimitError, RecursionError:
        return None
    for precision in _PRECISIONS:
        with use_precision(precision):
            values = enclose_terms(list_subterms(sides), {})
            if values is None:
                continue
            left, right = (values[side][0].union(values[side][1]) for side in sides)
            if left.overlaps(right) and precision < _PRECISIONS[-1]:
                continue
            digits = next((n for n in range(_DIGITS, 40, 3) if _format_ball(left, n) != _format_ball(right, n)), None)
            if digits is None and not left.overlaps(right):
                return _format_ball(
                    left, _DIGITS
                ), f"that {'+' if right > left else '-'} {_format_ball(abs(right - left), 3)}"
            return _format_ball(left, digits or _DIGITS), _format_ball(right, digits or _DIGITS)
    return None


def _unroll_recursions(root: Term, steps: Iterator[int]) -> Term:
    """A closed term, with its sums and products unrolled. Raises `SizeLimitError` once `steps` is exhausted."""

    def unroll_term(term: Term, args: list[Term]) -> Term:
        term = make_term(term.op, *args, label=term.label)
        if term.op != Op.RECURSION:
            return term
        name, low, high = decompose_recursion(term)[0], *map(_evaluate_integer, args[:2])
        if name == "recursion" or low is None or high is None:
            return term
        parts = []
        for index in range(low, high + 1):
            if next(steps, None) is None:
                raise SizeLimitError(f"unrolling needs more than {_MAX_STEPS} terms")
            parts.append(_unroll_recursions(instantiate_step(get_step(term).args[1], term, number(index), term), steps))
        return make_term(get_step(term).op, args[2], *parts)

    return fold_term(root, unroll_term)


def _evaluate_integer(term: Term) -> int | None:
    """The value of a closed term that the kernel has found to be an integer."""
    if (ends := enclose_term(term, _PRECISIONS[0])) is None:
        return None
    with use_precision(_PRECISIONS[0]):
        ball = ends[0].union(ends[1])
        value = ball.unique_fmpz() if abs(ball) < 2**40 else None
    return None if value is None else int(value)


def _format_ball(value: arb, digits: int) -> str:
    if value.contains(0):
        return "0"
    mantissa, _, exponent = value.mid().str(digits, radius=False).partition("e")
    return (mantissa.rstrip("0").rstrip(".") if "." in mantissa else mantissa) + (exponent and f"e{int(exponent)}")


def format_point(judgement: Judgement) -> str:
    return ", ".join(f"{format_name(name)} = {format_term(value)}" for name, value in judgement.point.items())


def format_statement(statement: Statement) -> str:
    parts = (statement.conclusions, statement.hypotheses)
    claim, given = (" and ".join(map(format_conjunct, part)) for part in parts)
    notes = "".join(f" ({note})" for note in list_name_notes(statement))
    return (f"{claim}, given {given}" if given else claim) + notes


def _explain_undefined(judgement: Judgement) -> str:
    term = find_failing_term(judgement)
    limits = [substitute_variables(limit, judgement.point) for limit in term.args[:2] if term.op == Op.RECURSION]
    derived = {theorem.conclusion for theorem in judgement.results}
    hint = " (limits must be integers, and a variable is real unless declared an integer)"
    return f"{format_term(term)} has none" + hint * any(negation(is_integer(limit)) in derived for limit in limits)


def describe_contradiction(judgement: Judgement) -> str:
    return f"the hypotheses{' and the statements cited' * bool(judgement.cites)} contradict each other"


def describe_judgement(judgement: Judgement, *, with_formula: bool = False) -> str:
    """What the status means for this statement, in a clause. `with_formula` prints the formula that fails."""
    where = f" at {format_point(judgement)}" if judgement.point else ""
    match judgement.status:
        case "refuted":
            formula = find_failing_term(judgement)
            sides = evaluate_sides(formula, judgement.point)
            which = f" ({format_term(formula)})" if with_formula or len(judgement.statement.conclusions) > 1 else ""
            return f"it fails{which}{where}" + (
                f", where the left side is {sides[0]} and the right {sides[1]}" if sides else ""
            )
        case "undefined":
            return f"it has no value{where}, as {_explain_undefined(judgement)}"
        case "vacuous":
            return describe_contradiction(judgement)
        case "proved":
            return "with a polynomial step on the word of z3" if judgement.trusts else "the kernel replayed the proof"
    left_open = judgement.proof.left_open and judgement.proof.left_open.read_statement()
    if left_open and left_open.conclusions == (FALSE,):
        return "no point was found that meets the hypotheses, nor a proof that none does"
    return "neither a proof nor a counterexample was found" + (
        f" for {format_statement(left_open)}" if left_open else ""
    )


def summarize_judgement(judgement: Judgement) -> str:
    return f"{judgement.status}: {format_statement(judgement.statement)}; {describe_judgement(judgement)}"


def format_with_decimal(rational: str) -> str:
    value = fmpq(rational)
    with use_precision(_PRECISIONS[0]):
        return rational if value.q == 1 else f"{rational} (about {_format_ball(arb(value), _DIGITS)})"
