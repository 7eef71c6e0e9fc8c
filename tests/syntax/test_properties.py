"""Properties of the parser on generated terms and generated text."""

from fractions import Fraction
from math import prod

from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import InputError
from exactstab.kernel.logic.notation import decompose_recursion, format_term
from exactstab.kernel.logic.recursion import binomial, factorial, product, summation
from exactstab.kernel.logic.terms import ONE, PI, Op, eq, exp, le, list_subterms, lt, make_term, ne, number, variable
from exactstab.syntax import FormulaReader

TOKENS = (
    r"x y 2 0.5 e + - * / ^ ( ) { } [ ] | , < <= = _ ' log sqrt max "
    r"\frac \log \sqrt \left \right \delta \le in and √ ² ⌊ ⌋ $ \ . & \\ \sum ! \infty"
)
ATOMS = [
    *map(variable, ["x", "y'", "n_1", "eps", "k"]),
    *map(number, [0, 1, 2, -3, fmpq(1, 2), fmpq(-5, 3)]),
    PI,
    exp(ONE),
]


def build_compound_terms(terms):
    return st.one_of(
        st.builds(make_term, st.sampled_from([Op.INV, Op.EXP, Op.LOG, Op.ABS, Op.FLOOR]), terms),
        st.builds(make_term, st.sampled_from([Op.ADD, Op.MUL, Op.POW, Op.MIN, Op.MAX]), terms, terms),
        st.builds(make_term, st.sampled_from([Op.ADD, Op.MUL]), terms, terms, terms),
        st.builds(lambda left, right: left - right, terms, terms),
        st.builds(lambda left, right: left / right, terms, terms),
        st.builds(
            lambda series, body, limit: series(body, "k", ONE, limit),
            st.sampled_from([summation, product]),
            terms,
            st.just(variable("m")),
        ),
        st.builds(factorial, terms),
        st.builds(binomial, terms, terms),
    )


def normalize_term(term):
    """Return a key that identifies what the printer does not distinguish: the nesting of sums and products,
    the position of signs and numerals in a product, and e^x and exp(x).
    """
    args = list(map(normalize_term, term.args))
    if term.value is not None:
        return Op.MUL, Fraction(term.label), ()
    if term.op == Op.INV and args[0][::2] == (Op.MUL, ()) and args[0][1]:
        return Op.MUL, 1 / args[0][1], ()
    if term.op == Op.POW and term.args[0] is exp(ONE):
        return Op.EXP, "", (args[1],)
    if term.op == Op.ADD:
        return Op.ADD, "", tuple(part for arg in args for part in (arg[2] if arg[0] == Op.ADD else [arg]))
    if term.op == Op.MUL:
        coefficient = prod(arg[1] for arg in args if arg[0] == Op.MUL)
        factors = tuple(part for arg in args for part in (arg[2] if arg[0] == Op.MUL else [arg]))
        return factors[0] if coefficient == 1 and len(factors) == 1 else (Op.MUL, coefficient, factors)
    if term.op == Op.RECURSION:
        name, parts = decompose_recursion(term)
        return name, "", tuple(map(normalize_term, parts))
    return term.op, term.label, tuple(args)


def has_unit_exponent(term):
    """Whether `term` may print as x^1/2, which is rejected as ambiguous."""
    return any(part.op == Op.POW and part.args[1] is ONE for part in list_subterms([term]))


TERMS = st.recursive(st.sampled_from(ATOMS), build_compound_terms, max_leaves=8).filter(
    lambda term: not has_unit_exponent(term)
)


@settings(max_examples=150)
@given(TERMS)
def test_printed_term_parses_to_equal_term(term):
    assert normalize_term(FormulaReader().parse_term(format_term(term))) == normalize_term(term)


@settings(max_examples=30)
@given(st.sampled_from([lt, le, eq, ne]), TERMS, TERMS)
def test_printed_formula_parses_to_equal_formula(relation, left, right):
    formula = relation(left, right)
    assert list(map(normalize_term, FormulaReader().parse_formulas(format_term(formula)))) == [normalize_term(formula)]


@settings(max_examples=40)
@given(st.sampled_from(["", " "]), st.lists(st.sampled_from(TOKENS.split()), min_size=1, max_size=4))
def test_any_text_is_parsed_or_rejected(separator, prefix):
    for token in TOKENS.split():
        try:
            formulas = FormulaReader().parse_statement(separator.join([*prefix, token, "< 1"])).conclusions
        except InputError:
            continue
        for formula in formulas:
            assert list(map(normalize_term, FormulaReader().parse_formulas(format_term(formula)))) == [
                normalize_term(formula)
            ]
