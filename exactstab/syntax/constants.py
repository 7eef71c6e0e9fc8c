"""Names that are constants to some authors and variables to others: pi, e, E and i."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import filterfalse, permutations

from exactstab.kernel.logic.notation import match_negation
from exactstab.kernel.logic.recursion import collect_function_names, get_step
from exactstab.kernel.logic.terms import ONE, PI, Op, Term, list_subterms, variable
from exactstab.syntax.identifiers import Spellings
from exactstab.syntax.parser import Clause, list_formulas
from exactstab.syntax.symbol_table import EULER

_PI_VARIABLE = variable("pi")
_RELATIVE_OF_PI = re.compile(r"pi(?:[_'0-9].*)|p[jk]|[a-oq-wyz]i")
_COUNTS = {"m", "n"}  # beside them, e may count edges or errors, as in e <= 3*n - 6 and n - e
_DECLARE_PI = "For a variable, add the hypothesis 'pi in R' or rename it."


def _list_all_subterms(terms: Sequence[Term]) -> list[Term]:
    """Return the subterms, with those in the bodies of sums and products."""
    found = list_subterms(terms)
    steps = [get_step(term) for term in found if term.op == Op.RECURSION]
    return found + _list_all_subterms(steps) if steps else found


def is_pi_variable(hypotheses: Sequence[Clause], terms: Sequence[Term], spellings: Spellings) -> bool:
    """Whether pi is a variable of a statement that was parsed with pi as one. Raises `InputError` if unclear.

    `terms` are all the formulas of the statement.
    """
    if "pi" in spellings.quantified | spellings.sympy_symbols.keys():
        return True
    formulas = list_formulas(hypotheses)
    if any(formula.variables == {"pi"} and not collect_function_names([formula]) for formula in formulas):
        return True
    if not any("pi" in term.variables for term in terms):
        return False
    probabilities = _find_probabilities(formulas)
    if _PI_VARIABLE in probabilities:
        return True
    subjects = [subject for clause in hypotheses for subject in _find_subjects(clause)]
    compared_with_pi = {side for formula in formulas if _PI_VARIABLE in formula.args for side in formula.args}
    if compared_with_pi & probabilities or any("pi" in subject.variables for subject in subjects):
        spellings.reject_name(
            "pi",
            f"A hypothesis could constrain a variable pi, or use the constant. {_DECLARE_PI} "
            "For the constant, write the other variable alone on the left, as in x >= pi.",
        )
    for name in sorted(spellings.spellings_by_name):
        if _RELATIVE_OF_PI.fullmatch(name) and (name.startswith("pi") or "pi" in spellings.plain_text_names):
            spellings.reject_name(
                "pi",
                f"Beside {name}, pi could be a variable or the constant. "
                f"{_DECLARE_PI} For the constant, rename {name}.",
            )
    if ONE - _PI_VARIABLE in _list_all_subterms(terms):
        spellings.reject_name(
            "pi",
            f"In 1 - pi, pi could be a probability or the constant. {_DECLARE_PI} For the constant, write -(pi - 1).",
        )
    return False


def _find_probabilities(hypotheses: Sequence[Term]) -> set[Term]:
    """Return the terms that `hypotheses` bound by a numeral in (0, 1] or by 1 - x, directly or transitively.

    The summands of 1 count too, as p and q do in p + q = 1.
    """
    lower_bounds = defaultdict[Term, list[Term]](list)
    for formula in hypotheses:
        if formula.op in (Op.LT, Op.LE, Op.EQ):
            for lower, upper in permutations(formula.args) if formula.op == Op.EQ else [formula.args]:
                is_partition = (
                    formula.op == Op.EQ
                    and lower.op == Op.ADD
                    and upper is ONE
                    and not any(map(match_negation, lower.args))
                )
                lower_bounds[upper] += lower.args if is_partition else [lower]
    pending = [lower for upper in lower_bounds if _is_probability(upper) for lower in lower_bounds[upper]]
    probabilities = set()
    while pending:
        if (term := pending.pop()).variables and term not in probabilities:
            probabilities.add(term)
            pending += lower_bounds[term]
    return probabilities


def _is_probability(term: Term) -> bool:
    if term.op == Op.ADD:
        return term.args[0] is ONE and all(map(match_negation, term.args[1:]))
    return term.value is not None and 0 < term.value <= 1


def _find_subjects(clause: Clause) -> Sequence[Term]:
    """Return the sides that a hypothesis is about: the middle of a chain, or the first side that is no bound."""
    if inner := clause.sides[1:-1]:
        return [*filterfalse(_is_bound, inner)] or inner
    return [*filterfalse(_is_bound, clause.sides)][:1]


def _is_bound(side: Term) -> bool:
    """Whether `side` is a constant or a multiple of pi, such as pi/2 or -pi, but not pi itself."""
    if side.op == Op.MUL:
        return all(factor is _PI_VARIABLE or _is_bound(factor) for factor in side.args)
    return _is_numerical(side) and side is not EULER


def _is_numerical(term: Term) -> bool:
    return not (term.variables or collect_function_names([term]))


def check_euler_hypotheses(hypotheses: Sequence[Clause], spellings: Spellings) -> None:
    """Reject a hypothesis that treats e or E as a variable, such as e > 0 or E <= n."""
    for name in sorted(spellings.constants - {"pi"}):
        for clause in hypotheses:
            is_subject = EULER in _find_subjects(clause) or EULER in clause.sides[1:-1]
            is_equation = any(formula.op == Op.EQ for formula in clause.formulas)
            is_alone = any(_is_numerical(formula) and EULER in list_subterms([formula]) for formula in clause.formulas)
            if is_alone or (is_subject and (name == "E" or is_equation)):
                spellings.reject_name(
                    name, f"A hypothesis bounds {name}, which is Euler's number. Rename the variable."
                )


def check_constants(hypotheses: Sequence[Term], claims: Sequence[Clause], spellings: Spellings) -> None:
    """Raise `InputError` if the statement suggests another meaning for pi, e, E or i than the one read."""
    formulas = [*hypotheses, *list_formulas(claims)]
    terms, variables = _list_all_subterms(formulas), {name for formula in formulas for name in formula.variables}
    if PI in terms and "pi" in variables | collect_function_names(terms):
        spellings.reject_name("pi", "pi is both the constant and a variable here. Rename the variable.")
    _check_euler(terms, variables, claims, spellings)
    unconstrained = variables - spellings.declared - spellings.sympy_symbols.keys()
    unconstrained.difference_update(*(formula.variables for formula in hypotheses))
    for name in sorted(unconstrained & spellings.plain_text_names & {"Pi", "PI"}):
        spellings.reject_name(
            name,
            f"{name} could be a variable or the constant. "
            f"Write pi for the constant, or add the hypothesis '{name} in R'.",
        )
    for name in sorted(unconstrained & {"i", "I"}):
        products = [term for term in terms if term.op in (Op.MUL, Op.POW) and name in term.variables]
        if products and any(term.op in (Op.EXP, Op.EQ) and name in term.variables for term in terms):
            spellings.reject_name(
                name,
                f"{name} could be the imaginary unit, which is not supported. "
                f"For a real variable, add the hypothesis '{name} in R'.",
            )


def _check_euler(terms: Sequence[Term], variables: set[str], claims: Sequence[Clause], spellings: Spellings) -> None:
    """Euler's number comes with a logarithm, an exponential or a factorial, or as 1/e.

    A logarithm does not suffice for an E that begins a claim, such as the error in E <= sqrt(log(n)/n).
    """
    first_terms = [side.args[0] if side.op == Op.ADD else side for claim in claims for side in claim.sides[:1]]
    ignores_logs = "E" in spellings.constants and EULER in first_terms
    is_expected = not variables or any(
        (term.op in (Op.EXP, Op.RECURSION) and term is not EULER)
        or (term.op == Op.LOG and not ignores_logs)
        or (term.op == Op.POW and term.args[1].variables)
        or (term.op == Op.INV and EULER in list_subterms(term.args))
        for term in terms
    )
    remedy = "Write exp(1) for the number, or rename the variable."
    if "E" in spellings.constants and (not is_expected or "V" in variables or "e" in spellings.constants):
        spellings.reject_name("E", f"E could be a variable or Euler's number. {remedy}")
    sums = [term.args for term in terms if term.op == Op.ADD and term.variables & _COUNTS]
    is_count = any(EULER in summands or -EULER in summands for summands in sums) or (
        variables & _COUNTS and any(claim.sides[:1] == [EULER] for claim in claims)
    )
    if (
        "e" in spellings.constants
        and not is_expected
        and (is_count or {"c", "d"} <= variables or {"f", "v", "V", "e_1"} & variables)
    ):
        spellings.reject_name("e", f"e could be a variable or Euler's number. {remedy}")
