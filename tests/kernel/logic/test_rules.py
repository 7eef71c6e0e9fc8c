"""For each rule: what a true use yields, and that the false uses are rejected."""

from typing import get_args

import pytest

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.calculus import derivative
from exactstab.kernel.logic.rules import (
    AnyStep,
    Axiom,
    Cases,
    Cite,
    Enclose,
    Equality,
    Identity,
    Induction,
    Integer,
    Logic,
    Monotone,
    Multiple,
    Polynomial,
    Product,
    Step,
    Substitute,
    Trust,
    create_induction_hypothesis,
)
from exactstab.kernel.logic.terms import (
    FALSE,
    ONE,
    ZERO,
    either,
    eq,
    exp,
    is_integer,
    le,
    log,
    lt,
    make_term,
    ne,
    negation,
    number,
)
from tests.support.proof_steps import ProofDraft, a, apply_rule, b, call, get_sequent, inv, n, ratio, x, y

P, Q, R = lt(0, x), eq(x, y), is_integer(n)
TWO, HALF, MINUS_ONE = number(2), ratio(1, 2), number(-1)


def expect_rejection(message):
    return pytest.raises(Rejected, match=message)


def test_the_serialized_rule_tags_are_those_of_format_1():
    assert " ".join(rule.__struct_config__.tag for rule in get_args(AnyStep)) == (
        "logic cases substitute equality axiom integer identity polynomial enclose monotone induction unfold cite trust"
    )


def test_the_base_class_is_no_rule():
    with pytest.raises(NotImplementedError):
        apply_rule(Step)


# Logic


@pytest.mark.parametrize(
    ("hypotheses", "conclusion"),
    [
        ([P], P),
        ([], either(P, negation(P))),
        ([either(P, Q), le(x, 0)], Q),
        ([negation(either(P, Q))], ne(x, y)),
        ([either(P, either(Q, R)), negation(P), negation(R)], Q),
        ([FALSE], R),
    ],
)
def test_logic_derives_the_conclusion(hypotheses, conclusion):
    assert get_sequent(apply_rule(Logic, hypotheses=hypotheses, conclusion=conclusion)) == (set(hypotheses), conclusion)


@pytest.mark.parametrize(
    ("hypotheses", "conclusion"),
    [
        ([], FALSE),
        ([negation(FALSE)], P),
        ([either(P, Q)], P),
        ([either(P, Q)], R),
        ([either(P, Q), P], Q),
        ([le(0, x)], P),
        ([either(le(0, x), Q), le(x, 0)], Q),
        ([], either(lt(0, x), lt(x, 0))),
    ],
)
def test_logic_rejects(hypotheses, conclusion):
    with expect_rejection("does not follow by logic"):
        apply_rule(Logic, hypotheses=hypotheses, conclusion=conclusion)


def test_logic_is_bounded():
    with expect_rejection("too many formulas"):
        apply_rule(Logic, hypotheses=[lt(k, x) for k in range(1001)], conclusion=Q)


def test_terms_and_formulas_are_kept_apart():
    with expect_rejection("a term stands where a formula is needed"):
        apply_rule(Logic, hypotheses=[x], conclusion=x)
    with expect_rejection("a formula stands where a term is needed"):
        apply_rule(Integer, term=P)


def test_a_lemma_discharges_only_its_conclusion_and_brings_what_it_rests_on():
    draft = ProofDraft()
    lemmas = [draft.add_trusted_premise(P, R), draft.add_trusted_premise(le(x, y))]
    draft.add_step(Logic, hypotheses=[P, Q], conclusion=P, by=lemmas)
    assert get_sequent(draft.derive_last_theorem()) == ({Q, R}, P)
    assert draft.derive_last_theorem().trusts == {"z3"}


def test_two_lemmas_cannot_discharge_each_other():
    draft = ProofDraft()
    draft.add_step(
        Logic, hypotheses=[P, Q], conclusion=P, by=[draft.add_trusted_premise(P, Q), draft.add_trusted_premise(Q, P)]
    )
    assert get_sequent(draft.derive_last_theorem()) == ({P, Q}, P)


@pytest.mark.parametrize("index", [0, 1, -1])
def test_a_step_may_use_only_earlier_ones(index):
    with expect_rejection("no earlier step"):
        apply_rule(Logic, hypotheses=[P], conclusion=P, by=[index])


@pytest.mark.parametrize(
    ("if_true", "if_false", "left"), [(P, le(x, 0), set()), (P, lt(x, 0), {lt(x, 0)}), (le(x, 0), P, {P, le(x, 0)})]
)
def test_cases_remove_only_a_formula_and_its_negation(if_true, if_false, left):
    draft = ProofDraft()
    draft.add_step(
        Cases, formula=P, if_true=draft.add_trusted_premise(Q, if_true), if_false=draft.add_trusted_premise(Q, if_false)
    )
    assert get_sequent(draft.derive_last_theorem()) == (left, Q)
    assert draft.derive_last_theorem().trusts == {"z3"}


def test_cases_must_agree():
    draft = ProofDraft()
    draft.add_step(
        Cases, formula=P, if_true=draft.add_trusted_premise(Q, P), if_false=draft.add_trusted_premise(R, negation(P))
    )
    with expect_rejection("end differently"):
        draft.derive_last_theorem()


def test_substitution_is_simultaneous_and_reaches_the_hypotheses():
    draft = ProofDraft()
    draft.add_step(Substitute, premise=draft.add_trusted_premise(lt(x, y), P), values={"x": y + 1, "y": x})
    assert get_sequent(draft.derive_last_theorem()) == ({lt(0, y + 1)}, lt(y + 1, x))
    assert draft.derive_last_theorem().trusts == {"z3"}


def test_substitution_leaves_constants_and_functions_alone():
    draft, formula = ProofDraft(), lt(call("c"), call("f", x))
    draft.add_step(Substitute, premise=draft.add_trusted_premise(formula), values={"c": ONE, "f": ONE, "1": TWO})
    assert get_sequent(draft.derive_last_theorem()) == (set(), formula)


def test_substitution_takes_no_formula():
    draft = ProofDraft()
    draft.add_step(Substitute, premise=draft.add_trusted_premise(P), values={"x": Q})
    with expect_rejection("a formula stands where a term is needed"):
        draft.derive_last_theorem()


def test_equality_exchanges_equal_terms():
    before, after = call("f", x, y, x), call("f", y, x, x)
    assert get_sequent(apply_rule(Equality, before=before, after=after, equations=[Q])) == ({Q}, eq(before, after))
    assert get_sequent(apply_rule(Equality, before=P, after=lt(0, y), equations=[Q])) == ({Q, P}, lt(0, y))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (x, a),
        (ONE, TWO),
        (le(0, x), lt(0, y)),
        (call("f", x), call("g", y)),
        (call("x"), x),
        (x + y, make_term("+", x, y, y)),
        (make_term("+"), make_term("*")),
        (x, P),
    ],
)
def test_equality_rejects(before, after):
    with expect_rejection("differ by more than the equations"):
        apply_rule(Equality, before=before, after=after, equations=[Q])


@pytest.mark.parametrize("formula", [le(x, y), ne(x, y)])
def test_only_equations_rewrite(formula):
    with expect_rejection("only an equation"):
        apply_rule(Equality, before=x, after=y, equations=[formula])


def test_an_axiom_keeps_its_hypotheses():
    assert get_sequent(apply_rule(Axiom, name="exp_log", values=[ZERO])) == ({lt(0, 0)}, eq(exp(log(ZERO)), 0))
    assert get_sequent(apply_rule(Axiom, name="exp_increasing", values=[y, x])) == ({lt(y, x)}, lt(exp(y), exp(x)))
    with expect_rejection("no axiom 'choice'"):
        apply_rule(Axiom, name="choice")


def test_a_lone_claim_can_cite_nothing():
    with expect_rejection("no earlier statement 0"):
        apply_rule(Cite, statement=0, part=0)


def test_trust_is_recorded():
    theorem = apply_rule(Trust, solver="z3", hypotheses=[P])
    assert (get_sequent(theorem), theorem.trusts) == (({P}, FALSE), {"z3"})


# Arithmetic


@pytest.mark.parametrize(
    ("term", "parts"),
    [
        (n**2 * 3 - a, [n, a]),
        (make_term("+") + make_term("*"), []),
        (n * HALF, [n, HALF]),
        (n / 2, [n, inv(2)]),
        (n**-1, [n**-1]),
        (n**HALF, [n**HALF]),
        (TWO**n, [TWO**n]),
    ],
)
def test_integer_assumes_only_the_atoms(term, parts):
    assert get_sequent(apply_rule(Integer, term=term)) == (set(map(is_integer, parts)), is_integer(term))


@pytest.mark.parametrize(
    ("conclusion", "fields", "hypotheses"),
    [
        (eq((x + 1) ** 2, x * x + x * 2 + 1), {}, set()),
        (eq(make_term("+") + make_term("*"), 1), {}, set()),
        (eq(x**0, 1), {}, set()),
        (eq(x / 2, x * HALF), {}, set()),
        (eq(x / x, 1), {"nonzero": [x]}, {ne(x, 0)}),
        (eq(inv(x) + inv(y), (x + y) / x / y), {"nonzero": [x, y]}, {ne(x, 0), ne(y, 0)}),
        (eq(x * x, y * y), {"multiples": [Multiple(x + y, Q)]}, {Q}),
    ],
)
def test_identity_derives_the_equation(conclusion, fields, hypotheses):
    assert get_sequent(apply_rule(Identity, conclusion=conclusion, **fields)) == (hypotheses, conclusion)


@pytest.mark.parametrize(
    ("conclusion", "fields", "message"),
    [
        (eq(x + 1, x), {}, "not identical"),
        (eq(x / x, 1), {}, "not identical"),
        (eq(x**-1 * x, 1), {"nonzero": [y]}, "not identical"),
        (eq(inv(0) * 0, 1), {}, "not identical"),
        (eq(ZERO**0, 0), {}, "not identical"),
        (eq((x**2) ** HALF, x), {}, "not identical"),
        (eq((x**HALF) ** 2, x), {}, "not identical"),
        (eq(call("x"), x), {}, "not identical"),
        (eq(inv(x - x), 1), {"nonzero": [x - x]}, "identically 0"),
        (lt(x, x), {}, "a formula with = is needed"),
        (Q, {"multiples": [Multiple(ONE, le(x, y))]}, "a formula with = is needed"),
    ],
)
def test_identity_rejects(conclusion, fields, message):
    with expect_rejection(message):
        apply_rule(Identity, conclusion=conclusion, **fields)


def create_product(*inequalities, weight=ONE, root=ONE):
    return Product(weight, root, inequalities)


@pytest.mark.parametrize(
    ("conclusion", "fields", "hypotheses"),
    [
        (le(0, x**2), {"products": [create_product(lt(x**2, 0)), create_product(root=x)]}, set()),
        (P, {"products": [create_product(le(x, 0)), create_product(le(1, x))]}, {le(1, x)}),
        (lt(0, x * y), {"products": [create_product(le(x * y, 0)), create_product(P, lt(0, y))]}, {P, lt(0, y)}),
        (ne(x + 1, x), {"multiples": [Multiple(ONE, eq(x + 1, x))]}, set()),
        (FALSE, {"products": [create_product(lt(x / x, 1))], "nonzero": [x]}, {lt(x / x, 1), ne(x, 0)}),
    ],
)
def test_polynomial_derives_the_conclusion(conclusion, fields, hypotheses):
    assert get_sequent(apply_rule(Polynomial, conclusion=conclusion, **fields)) == (hypotheses, conclusion)


@pytest.mark.parametrize(
    ("products", "message"),
    [
        ([], "do not sum to a contradiction"),
        ([create_product()], "do not sum to a contradiction"),
        ([create_product(root=ZERO)], "do not sum to a contradiction"),
        ([create_product(P, root=ZERO)], "do not sum to a contradiction"),
        ([create_product(P, root=x - x)], "do not sum to a contradiction"),
        ([create_product(le(x, 0)), create_product(le(0, x))], "do not sum to a contradiction"),
        ([create_product(le(x**2, 0)), create_product(root=x)], "do not sum to a contradiction"),
        ([create_product(le(x * y, 0)), create_product(P, le(0, y))], "do not sum to a contradiction"),
        ([create_product(lt(x, 0))], "do not sum to a contradiction"),
        ([create_product(lt(x / x, 1))], "do not sum to a contradiction"),
        ([create_product(weight=MINUS_ONE)], "a weight is not positive"),
        ([create_product(weight=ZERO)], "a weight is not positive"),
        ([create_product(weight=x)], "a number is needed"),
        ([create_product(ne(x, x))], "a formula with < or <= is needed"),
    ],
)
def test_polynomial_rejects(products, message):
    with expect_rejection(message):
        apply_rule(Polynomial, conclusion=FALSE, products=products)


# Analysis

UNIT, BOTH_SIGNS = [("x", ZERO, ONE)], [("x", MINUS_ONE, ONE)]


@pytest.mark.parametrize(
    ("conclusion", "splits"),
    [(lt(exp(x), 3), [-1]), (le(0, x**HALF), [-1]), (lt(0, x * x - x + ratio(5, 8)), [0, -1, -1])],
)
def test_enclose_derives_the_inequality(conclusion, splits):
    theorem = apply_rule(Enclose, conclusion=conclusion, box=UNIT, splits=splits)
    assert get_sequent(theorem) == ({le(0, x), le(x, 1)}, conclusion)


@pytest.mark.parametrize(
    ("conclusion", "box"),
    [
        (P, UNIT),
        (lt(0, x**2), BOTH_SIGNS),
        (lt(0, make_term("abs", x)), BOTH_SIGNS),
        (lt(make_term("floor", x), 1), UNIT),
        (le(inv(x), 2), BOTH_SIGNS),
        (le(x**-2, 2), BOTH_SIGNS),
        (le(log(x), 1), UNIT),
        (le(0, x**HALF), BOTH_SIGNS),
        (le(0, x ** (2**65 + 1)), BOTH_SIGNS),
        (le(ZERO**x, HALF), UNIT),
        (le(0, ZERO * inv(x)), UNIT),
        (le(0, make_term("max", ONE, log(x))), BOTH_SIGNS),
        (le(0, y), UNIT),
        (le(0, call("x")), UNIT),
        (lt(ratio(1, 3), ratio(1, 3)), []),
        (le(ratio(10**40 + 1, 10**40), 1), []),
        (lt(log(exp(ONE)), 1), []),
        (le(exp(exp(exp(number(100)))), 0), []),
        (le(exp(-exp(number(1000))), 0), []),
        (le(1, make_term("+")), []),
        (le(make_term("*"), 0), []),
    ],
)
def test_enclose_rejects_what_is_false_or_has_no_value(conclusion, box):
    with expect_rejection("enclosure does not show it"):
        apply_rule(Enclose, conclusion=conclusion, box=box)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"splits": []}, "do not cover the box"),
        ({"splits": [0, -1]}, "do not cover the box"),
        ({"splits": [-1, -1]}, "more splits than cells"),
        ({"splits": [1, -1, -1]}, "no earlier variable 1"),
        ({"splits": [-2]}, "no earlier variable -2"),
        ({"splits": [0] * 201}, "too fine"),
        ({"box": [("x", ONE, ZERO)]}, "the box is empty"),
        ({"box": [("x", ZERO, y)]}, "a number is needed"),
        ({"precision": 1}, "precision is out of range"),
        ({"precision": 2**14 + 1}, "precision is out of range"),
        ({"conclusion": eq(x, 2)}, "a formula with < or <= is needed"),
    ],
)
def test_enclose_rejects_a_bad_cover(fields, message):
    with expect_rejection(message):
        apply_rule(Enclose, **{"conclusion": lt(x, 2), "box": UNIT} | fields)


CLOSED, OPEN = [le(a, x), le(x, b)], [lt(a, x), lt(x, b)]
ROOT = x**HALF


def apply_monotone(function, premises, strict=False, high=b):
    draft = ProofDraft()
    positions = [draft.add_trusted_premise(*premise) for premise in premises]
    draft.add_step(Monotone, function=function, variable="x", low=a, high=high, strict=strict, premises=positions)
    return draft.derive_last_theorem()


def create_derivative_condition(function, below=le):
    return below(0, derivative(function, "x"))


@pytest.mark.parametrize("below", [le, lt])
def test_monotone_compares_the_endpoints(below):
    premises = [(le(0, x), le(0, a), *CLOSED), (P, *OPEN), (create_derivative_condition(ROOT, below), *OPEN)]
    theorem = apply_monotone(ROOT, premises, strict=below is lt)
    assert get_sequent(theorem) == ({le(0, a), below(a, b)}, below(a**HALF, b**HALF))
    assert theorem.trusts == {"z3"}


@pytest.mark.parametrize(
    ("function", "premises", "fields", "message"),
    [
        (x, [], {}, "a condition of the mean value theorem is missing"),
        (-inv(x), [(create_derivative_condition(-inv(x)),)], {}, "a condition of the mean value theorem is missing"),
        (
            ROOT,
            [(le(0, x),), (create_derivative_condition(ROOT),)],
            {},
            "a condition of the mean value theorem is missing",
        ),
        (y, [(create_derivative_condition(y),)], {"strict": True}, "not the condition that is needed"),
        (-x, [(create_derivative_condition(x),)], {}, "not the condition that is needed"),
        (log(x), [(P, *OPEN), (create_derivative_condition(log(x)),)], {}, "variable=.x. is not arbitrary"),
        (x**2, [(create_derivative_condition(x**2), le(0, x))], {}, "variable=.x. is not arbitrary"),
        (x, [(create_derivative_condition(x),)], {"high": x + 1}, "variable=.x. is not arbitrary"),
        (make_term("floor", x), [], {}, "floor cannot be differentiated"),
        (make_term("abs", x), [], {}, "abs cannot be differentiated"),
        (make_term("min", x, y), [], {}, "min cannot be differentiated"),
        (call("f", x), [], {}, "f cannot be differentiated"),
    ],
)
def test_monotone_rejects(function, premises, fields, message):
    with expect_rejection(message):
        apply_monotone(function, premises, **fields)


NATURAL, CLAIM, STEP = [R, le(0, n), P], le(0, call("f", n, x)), {"n": n - 1, "x": x / 2}


def apply_induction(hypotheses, instances, assumed):
    draft = ProofDraft()
    premise = draft.add_trusted_premise(CLAIM, *assumed)
    draft.add_step(Induction, variable="n", hypotheses=hypotheses, instances=instances, premise=premise)
    return draft.derive_last_theorem()


def test_induction_discharges_its_hypothesis():
    exemptions = le(n, n - 1), negation(is_integer(n - 1)), lt(n - 1, 0), le(x / 2, 0)
    theorem = apply_induction(NATURAL, [STEP], [*NATURAL, either(*exemptions, le(0, call("f", n - 1, x / 2)))])
    assert get_sequent(theorem) == (set(NATURAL), CLAIM)
    assert theorem.trusts == {"z3"}


def test_the_induction_hypothesis_says_nothing_at_the_same_value():
    assert create_induction_hypothesis(NATURAL, CLAIM, "n", {}).args[0] is le(n, n)


@pytest.mark.parametrize("hypotheses", [[R], [le(0, n)], [R, le(n, 0)], [is_integer(x), le(0, n)]])
def test_induction_needs_a_natural_number(hypotheses):
    with expect_rejection("not a non-negative integer"):
        apply_induction(hypotheses, [], [])


@pytest.mark.parametrize(
    "assumed",
    [
        CLAIM,
        Q,
        le(0, call("f", n - 1, x / 2)),
        create_induction_hypothesis(NATURAL[:2], CLAIM, "n", STEP),
        create_induction_hypothesis(NATURAL, CLAIM, "x", STEP),
    ],
)
def test_the_inductive_step_may_assume_nothing_more(assumed):
    with expect_rejection("assumes something more"):
        apply_induction(NATURAL, [STEP], [assumed])
