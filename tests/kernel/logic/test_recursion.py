"""The rule for recursions, and what the other rules make of one."""

import json

import pytest

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic import recursion
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.recursion import (
    PREVIOUS,
    binomial,
    define_recursion,
    factorial,
    replace_upper_limit,
    summation,
)
from exactstab.kernel.logic.rules import Enclose, Equality, Integer, Monotone, Unfold
from exactstab.kernel.logic.statements import Statement, judge_statement
from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    either,
    eq,
    is_integer,
    le,
    list_domain_conditions,
    lt,
    make_term,
    ne,
    negation,
    number,
    substitute_variables,
    variable,
)
from tests.support.proof_steps import ProofDraft, apply_rule, call, get_sequent, inv, n, save_statement, x, y

k, j = variable("k"), variable("j")
HARMONIC = summation(inv(k), "k", ONE, n)
DEFINED = replace_upper_limit(HARMONIC, n, "defined")
BEFORE = replace_upper_limit(DEFINED, n - 1)


@pytest.mark.parametrize(
    ("node", "case", "hypotheses", "conclusion"),
    [
        (HARMONIC, "start", {lt(n, 1)}, eq(HARMONIC, 0)),
        (HARMONIC, "step", {le(1, n)}, eq(HARMONIC, replace_upper_limit(HARMONIC, n - 1) + inv(n))),
        (DEFINED, "start", {lt(n, 1)}, DEFINED),
        (DEFINED, "step", {le(1, n), BEFORE, ne(n, 0)}, DEFINED),
        (DEFINED, "back", {le(1, n), DEFINED}, negation(either(negation(BEFORE), eq(n, 0)))),
    ],
)
def test_unfold_derives_each_case(node, case, hypotheses, conclusion):
    assert get_sequent(apply_rule(Unfold, node=node, case=case)) == (hypotheses, conclusion)


def test_the_serialized_label_is_that_of_format_1():
    assert json.loads(summation(k * x, "k", ONE, n).label) == [
        ["variable", 0, "the previous value"],
        ["variable", 0, "the index"],
        ["variable", 0, "a parameter"],
        ["*", 2, ""],
        ["+", 2, ""],
    ]


def test_a_sum_has_a_value_between_integer_limits_in_order():
    assert list_domain_conditions([HARMONIC]) == [is_integer(n), le(1, n + 1), DEFINED]


def test_defined_depends_on_the_values_of_its_arguments_alone():
    """Otherwise Equality could trade x/x for 1 in it."""
    node = replace_upper_limit(summation(k * (x / x), "k", ONE, n), n, "defined")
    assert apply_rule(Unfold, node=node, case="step").hypotheses == {le(1, n), replace_upper_limit(node, n - 1)}


def test_nothing_is_captured():
    term = summation(x * k, "k", ONE, n)
    assert substitute_variables(term, {"k": y}) is term
    assert substitute_variables(term, {"x": k}) is summation(k * j, "j", ONE, n)
    assert format_term(substitute_variables(term, {"x": k})) == "sum(k*j, j, 1, n)"
    for name in (recursion.INDEX.label, PREVIOUS.label, "3"):
        odd = substitute_variables(term, {"x": variable(name)})
        assert apply_rule(Unfold, node=odd, case="step").conclusion.args[1].args[1] is variable(name) * n


def test_an_equation_does_not_reach_the_index():
    with pytest.raises(Rejected, match="differ by more"):
        apply_rule(Equality, before=summation(k, "k", ONE, n), after=summation(ONE, "k", ONE, n), equations=[eq(k, 1)])


def test_the_other_rules_do_not_look_inside():
    assert apply_rule(Integer, term=HARMONIC).hypotheses == {is_integer(HARMONIC)}
    with pytest.raises(Rejected, match="does not show it"):
        apply_rule(Enclose, conclusion=lt(0, factorial(number(3))))
    with pytest.raises(Rejected, match="cannot be differentiated"):
        apply_rule(Monotone, function=HARMONIC, variable="n", low=ZERO, high=ONE, strict=False, premises=[])


INDEX, PARAMETER = ["variable", 0, recursion.INDEX.label], ["variable", 0, "a parameter"]


@pytest.mark.parametrize(
    ("postfix", "message"),
    [
        ("k", "malformed"),
        ([["+", 2, ""]], "malformed"),
        ([["+", -1, ""]], "malformed"),
        ([["number", 0, "1/0"]], "malformed"),
        ([["pi", 0, ""]], "malformed"),
        ([["variable", 0, "x"]], "free variable"),
        ([["variable", 0, "1"]], "free variable"),
        ([INDEX, INDEX], "not one term"),
        ([INDEX, ["int", 1, ""]], "not one term"),
        ([PARAMETER], "wrong number"),
        ([INDEX] * 10**4, "too long"),
    ],
)
def test_a_malformed_step_is_rejected(postfix, message):
    node = make_term("recursion", ONE, n, ZERO, label=json.dumps(postfix))
    with pytest.raises(Rejected, match=message):
        apply_rule(Unfold, node=node, case="step")
    with pytest.raises(Rejected, match=message):
        save_statement([], [le(0, summation(substitute_variables(node, {"n": k}), "k", ONE, n))]).read_statement()


def test_false_uses_of_unfold():
    with pytest.raises(Rejected, match="a recursion is needed"):
        apply_rule(Unfold, node=call("f", ONE, n, ZERO), case="start")
    with pytest.raises(Rejected, match="converse"):
        apply_rule(Unfold, node=HARMONIC, case="back")
    with pytest.raises(Rejected, match="lacks its limits"):
        make_term("recursion", ONE, label=HARMONIC.label)


def test_a_function_cannot_hide_in_a_step():
    hidden = summation(call("x", k), "k", ONE, ONE)
    with pytest.raises(Rejected, match="both a variable and a function"):
        save_statement([], [le(x, hidden)]).read_statement()
    with pytest.raises(Rejected, match="not a number"):
        judge_statement(Statement((), (le(y, 0),)), "refuted", ProofDraft().build_proof(point=[("y", hidden)]))


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (factorial(n + 1) * binomial(n, k), "factorial(n + 1)*binom(n, k)"),
        (summation(summation(j * k, "j", ONE, k), "k", ZERO, n), "sum(sum(j*k, j, 1, k), k, 0, n)"),
        (define_recursion(PREVIOUS + k, "k", ONE, n, ONE), "recursion(j + k, k, 1, n, j, 1)"),
        (define_recursion(PREVIOUS + PREVIOUS, "k", ONE, n, ZERO), "recursion(j + j, k, 1, n, j, 0)"),
        (DEFINED, "each term of sum(1/k, k, 1, n) has a value"),
    ],
)
def test_recursions_are_formatted(term, expected):
    assert format_term(term) == expected
