import inspect

import pytest

from exactstab import InputError, Theory, verify
from exactstab.kernel.logic.notation import format_term

CLAIM = "T(2^a) <= c * 2^a * (1 + a/2)"


def get_current_line():
    return inspect.currentframe().f_back.f_lineno


def get_failure(lemma, theory):
    return theory.check()[lemma.name].failure


def prove_by_induction(theory):
    with theory.lemma("Bound", CLAIM, given="a >= 0") as proof:
        with proof.case("a = 0"):
            proof.use(theory["Base"])
        proof.le("2*T(2^(a-1)) + c*2^(a-1)", by=theory["Step"].at(n="2^(a-1)"))
        proof.le("c * 2^a * (1 + a/2)", by=proof.induction(a="a - 1"))
    return proof


def test_an_induction_is_proved_and_its_certificate_replays(halving, tmp_path):
    bound = prove_by_induction(halving)
    corollary = halving.lemma("At 4", "T(4) <= 8*c", by=bound.at(a=2))
    assert (corollary.status, corollary.assumes) == ("proved", ("Base", "Step"))
    assert verify(halving.save(tmp_path / "halving.json")[0])


@pytest.mark.parametrize("value", ["a", "a + 1"])
def test_an_induction_must_get_smaller(halving, value):
    with halving.lemma("Circle", "T(a) <= 0", given="a >= 0") as proof:
        proof.use(proof.induction(a=value))
    assert get_failure(proof, halving).obligation == f"{value} < a"


def test_an_induction_must_be_bounded_below(halving):
    with halving.lemma("Descent", "T(a) <= T(a) - 1") as proof:
        proof.use(proof.induction(a="a - 1"))
    assert get_failure(proof, halving).obligation == "a >= 0"


def test_a_lemma_cannot_cite_itself(halving):
    with pytest.raises(InputError, match="use induction"), halving.lemma("Circle", "T(1) <= 0") as proof:
        proof.use(proof)
    assert proof.status == "unknown"


def test_an_induction_hypothesis_stays_in_its_proof(halving):
    escaped = prove_by_induction(halving).induction(a="a - 1")
    with pytest.raises(InputError, match="only inside its own proof"):
        halving.lemma("Theft", "T(2^(a-1)) <= 0", given="a >= 1", by=escaped)


@pytest.mark.parametrize(("n", "obligation"), [("0", "1 <= 0"), ("3/2", "3/2 is an integer")])
def test_a_citation_needs_its_hypotheses(halving, n, obligation):
    with halving.lemma("Outside", f"T(2*({n})) <= 2*T({n}) + c*({n})") as proof:
        line = get_current_line() + 1
        proof.use(halving["Step"].at(n=n))
    found = get_failure(proof, halving)
    assert (proof.status, found.line, found.obligation, found.status) == ("unknown", line, obligation, "refuted")


def test_an_assumption_does_not_vouch_for_its_own_domain():
    theory = Theory("Domain")
    theory.function("f(x)")
    rule = theory.assume("Rule", "f(x) <= log(x)", source="a book")
    lemma = theory.lemma("Everywhere", "f(y) <= y", by=rule.at(x="y"))
    assert get_failure(lemma, theory).obligation == "y > 0"


def test_a_case_left_out_is_an_obligation(halving):
    line = get_current_line() + 1
    with halving.lemma("Some", "T(n) <= c", given="n >= 1") as proof, proof.case("n = 1"):
        proof.use(halving["Base"])
    assert (proof.status, get_failure(proof, halving).line) == ("unknown", line)


def test_what_a_case_learns_stays_in_it(halving):
    with halving.lemma("Leak", "T(n) <= c", given="n >= 1") as proof:
        with proof.case("n = 1"):
            proof.have("T(n) <= c", by=halving["Base"])
        proof.have("T(n) <= c")
    assert get_failure(proof, halving).status == "refuted"


@pytest.mark.parametrize(
    ("claim", "steps", "status"),
    [
        ("x < x + 2", [("le", "x + 1"), ("lt", "x + 2")], "proved"),
        ("x + 2 > x", [("gt", "x + 1"), ("eq", "1 + x"), ("ge", "x")], "proved"),
        ("(x + 1)^2 = x^2 + 2*x + 1", [("eq", "(x + 1)*(x + 1)"), ("eq", "x^2 + 2*x + 1")], "proved"),
        ("x < x", [("le", "x")], "refuted"),
        ("x <= x + 2", [("le", "x + 3"), ("le", "x + 2")], "unknown"),
    ],
)
def test_chains(claim, steps, status):
    with Theory("Chains").lemma("It", claim) as proof:
        for relation, term in steps:
            getattr(proof, relation)(term)
    assert proof.status == status


@pytest.mark.parametrize(
    ("claim", "given", "holds"),
    [
        ("x*f(x) + 1 <= x^2 + 1", "x >= 0", True),
        ("x*f(x) + 1 <= x^2 + 1", "x >= -1", False),
        ("f(x) < x", "x > 0", False),
        ("f(x) = x", "x > 0", False),
        ("-f(x) >= -x", "x > 0", True),
        ("exp(f(x)) <= exp(x)", "x > 0", True),
        ("f(x) <= f(x + 1)", "x > 0", False),
    ],
)
def test_a_cited_bound_is_used_only_in_its_direction(claim, given, holds):
    theory = Theory("Signs")
    theory.function("f(x)")
    rule = theory.assume("Rule", "f(x) <= x", source="a book")
    assert bool(theory.lemma("It", claim, given, by=rule.at(x="x"))) is holds


def test_equal_arguments_give_equal_values(halving):
    assert halving.lemma("Same", "T(n + n) - T(2*n) = 0")


def test_use_sees_the_chain_and_the_citations_before_it():
    theory = Theory("Order")
    theory.function("f(x)", "g(x)")
    first = theory.assume("First", "f(x) <= x", source="a book")
    second = theory.assume("Second", "g(x) <= 0", given="f(x) <= x + 1", source="a book")
    with theory.lemma("In turn", "g(x) <= 0") as proof:
        proof.use(first, second)
    with theory.lemma("After a chain", "g(x) <= 0") as proof:
        proof.start("f(x)")
        proof.le("x", by=first)
        proof.use(second)
    assert theory


def test_a_variable_left_out_takes_the_abbreviation_of_its_name(halving):
    with halving.lemma("At 6", "T(6) <= 2*T(3) + 3*c") as proof:
        proof.let("n", "3")
        proof.use(halving["Step"])
    assert proof


def test_a_chosen_term_is_known_only_by_what_was_said_of_it():
    theory = Theory("Choice", ranges="x >= 1")
    with theory.lemma("Whole", "floor(x) >= 1") as proof:
        proof.choose("k", "floor(x)", such_that="k > 0")
    with theory.lemma("Forgotten", "floor(x) <= x") as forgotten:
        forgotten.choose("k", "floor(x)", such_that="k > 0")
    with theory.lemma("Wrong", "floor(x) >= 1") as wrong:
        wrong.choose("k", "floor(x)", such_that="k > 1")
    assert proof
    assert (forgotten.status, get_failure(forgotten, theory).obligation) == ("unknown", "k <= x")
    assert get_failure(wrong, theory).obligation == "floor(x) > 1"


def test_what_rests_on_a_failure_is_not_proved_but_its_own_faults_are_found():
    theory = Theory("Dominoes")
    false = theory.lemma("False", "x^2 >= x")
    rests = theory.lemma("Rests", "y^2 + 1 >= y", by=false.at(x="y"))
    with theory.lemma("Slips too", "y^2 + 1 >= y") as slips:
        slips.use(false.at(x="y"))
        line = get_current_line() + 1
        slips.have("y >= 0")
    assert theory.lemma("Later", "x^2 >= 0")
    assert (false.status, rests.status, get_failure(slips, theory).line) == ("refuted", "unknown", line)
    assert "rests on False" in repr(rests)


def test_contradictory_hypotheses_prove_nothing(halving):
    assert halving.lemma("Empty", "T(n) <= 0", given=["n > 1", "n < 2"]).status == "vacuous"


@pytest.mark.parametrize(
    ("given", "status"),
    [
        (["sum(k, k, 1, n) < 0"], "vacuous"),
        (["sum(T(k), k, 1, n) < 0", "sum(T(k), k, 1, n) > 1"], "vacuous"),
        (["sum(T(k), k, 1, n) <= T(n)", "sum(1/k, k, 1, n) >= 2"], "proved"),
    ],
)
def test_hypotheses_with_sums_must_be_possible_too(halving, given, status):
    assert halving.lemma("It", "T(1) <= c", ["n >= 1", *given], by=halving["Base"]).status == status


def test_what_is_cited_must_not_contradict_the_hypotheses_or_itself(halving):
    above = halving.assume("Above", "T(1) > c", source="a slip")
    clash = halving.lemma("Clash", "T(2) <= 0", by=[above, halving["Base"]])
    empty = halving.lemma("Empty", "T(2) <= 0", given="T(1) < c", by=above)
    assert (clash.status, empty.status) == ("vacuous", "vacuous")
    assert "the statements cited contradict" in repr(clash)


def test_an_induction_may_use_what_was_cited_before_any_case():
    theory = Theory("Descent", integers="t", constants="L")
    theory.function("h(t)")
    large = theory.assume("Large", "L > 1", source="a book")
    step = theory.assume("Step", "h(t + 1) <= h(t)/L", given="t >= 0", source="a book")
    with theory.lemma("Rate", "h(t) <= h(0)/L^t", given="t >= 0") as proof:
        proof.use(large)
        with proof.case("t = 0"):
            pass
        proof.le("h(t - 1)/L", by=step.at(t="t - 1"))
        proof.le("h(0)/L^t", by=proof.induction(t="t - 1"))
    assert proof


def test_a_lemma_left_to_the_prover_fails_at_its_own_line(halving):
    line = get_current_line() + 1
    lemma = halving.lemma("Uncited", "T(1) <= c")
    halving.lemma("Next", "c <= c")
    assert get_failure(lemma, halving).line == line


def create_theory_with_abbreviation(value):
    theory = Theory("Abbreviated")
    theory.define("B", value)
    return theory


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda theory: theory.assume("It", "T(1) <= C", source="a book"), "every value of C"),
        (lambda theory: theory.assume("It", "sum(T(k), k, 1, n) <= a", source="a book"), "every value of a"),
        (lambda theory: theory.assume("It", "T(n) <= c", "N >= 1", source="a book"), "speaks of N"),
        (lambda theory: theory.lemma("It", "T(n) <= cn"), "one variable or a product"),
        (lambda theory: theory.lemma("It", "0 < T(1), T(2) < 1"), "both variables"),
        (lambda theory: theory.lemma("It", "E >= 2", given="E >= 0"), "Euler's number"),
        (lambda theory: theory.lemma("It", "y > 0", where="y = 1"), "maps names to terms"),
        (lambda theory: theory.erratum("It", "T(2) <= 3*c", by=theory["Step"]), "needs a value for n"),
        (lambda theory: theory.define("B", "g(n + 1)"), "g is not a known function"),
        (lambda theory: theory.function("g"), "its arguments"),
        (lambda theory: Theory("It", extends=theory["Base"]), "takes a Theory"),
        (lambda _: Theory("It", ranges="e > 0"), "Euler's number"),
        (lambda _: Theory("It", integers="d", constants="d"), "d in Z"),
        (
            lambda _: Theory("It", extends=[create_theory_with_abbreviation(1), create_theory_with_abbreviation(2)]),
            "its own way",
        ),
        (lambda _: create_theory_with_abbreviation("2xy").lemma("It", "B <= x^2 + y^2"), "one variable or a product"),
    ],
)
def test_a_slip_in_a_statement_is_not_read_as_something_else(halving, slip, message):
    with pytest.raises(InputError, match=message):
        slip(halving)


def test_an_assumption_may_be_for_every_value_if_it_says_so(halving):
    assert halving.assume("Conjugate", "T(n) >= 2*t*n - t^2", given="t in R", source="convexity")


def test_a_constant_may_be_assumed_an_integer(halving):
    assert halving.lemma("Whole", "floor(c) = c", by=halving.assume("Count", "c in Z", source="a count"))


def test_a_false_assumption_about_numbers_is_refuted():
    assert Theory("Doubt").assume("Slip", "sqrt(x) <= x", given="x >= 0", source="memory").status == "refuted"


@pytest.mark.parametrize(
    ("given", "hypotheses"),
    [
        ([], ["x > 0"]),
        (["x >= 2"], ["x >= 2"]),
        (["x >= 0"], ["x > 0", "x >= 0"]),
        (["x > -1"], ["x > 0", "x > -1"]),
        (["x != 3", "x <= 5"], ["x != 3", "x > 0", "x <= 5"]),
    ],
)
def test_a_range_is_a_hypothesis_unless_a_given_bound_implies_it(given, hypotheses):
    lemma = Theory("Ranges", ranges=["x > 0", "y > 0"]).lemma("It", "x + 1 > 0", given)
    assert list(map(format_term, lemma.statement.hypotheses)) == hypotheses


def test_another_theorys_function_is_not_this_ones(halving):
    other = Theory("Other", constants="c")
    other.function("T(n)")
    with pytest.raises(InputError, match="another theory's"):
        other.lemma("Confused", "T(1) <= c", by=halving["Base"])
    assert Theory("Sequel", extends=halving).lemma("Fine", "T(1) <= c + 1", by=halving["Base"])


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda proof: proof.let("n", "2"), "is a variable of"),
        (lambda proof: proof.let("c", "2"), "already declared"),
        (lambda proof: proof.choose("y", "T(n)"), "formula in numbers"),
        (lambda proof: proof.choose("y"), "formula in numbers"),
        (lambda proof: proof.le("c", by="Base"), "cannot be cited"),
        (lambda proof: (proof.le("T(n) + 1"), proof.ge("c")), "both rises and falls"),
        (lambda proof: proof.induction(x="1"), "integer variable"),
        (lambda proof: proof.induction("n"), "by name"),
        (lambda proof: proof.le("C"), "It has no variable C"),
        (lambda proof: proof.have("t(n + 1) <= c"), "It has no variable t"),
        (lambda proof: proof.le("T(n) <= c"), "not a comparison"),
    ],
)
def test_a_slip_in_a_step_names_its_remedy(halving, slip, message):
    with pytest.raises(InputError, match=message), halving.lemma("It", "T(n) <= c") as proof:
        slip(proof)


def test_a_value_for_no_variable_is_refused(halving):
    with pytest.raises(InputError, match="Step has no variable m"):
        halving.lemma("It", "T(2) <= c", by=halving["Step"].at(m=1))


def test_a_step_outside_its_block_is_refused(halving):
    with pytest.raises(InputError, match="Indent it"):
        prove_by_induction(halving).le("c")


def test_errata(halving):
    repair = halving.lemma("Square", "x^2 >= x", given="x >= 1")
    halving.erratum("False", "x^2 >= x", given="x >= 0", repair=repair)
    halving.erratum("Gap", "T(x) <= 2*T(x/2) + c*x/2", given="x >= 2", by=halving["Step"].at(n="x/2"))
    halving.erratum("Holds", "x^2 >= 0")
    halving.erratum("Follows", "T(4) <= 2*T(2) + 2*c", by=halving["Step"].at(n=2))
    halving.erratum("Wrong point", "x^2 >= x", at={"x": 2})
    found = [(entry.finding, bool(halving[entry.name])) for entry in halving.check().statements if entry.erratum]
    assert found == [("false", True), ("does not follow", True), *[(None, False)] * 3]


def test_the_point_of_an_erratum_is_completed_from_equations():
    theory = Theory("Points")
    theory.erratum("It", "z <= x", given="z = 2*y", at={"x": 3, "y": "x"})
    assert theory.check()["It"].counterexample == {"z": "2*3", "x": "3", "y": "3"}
    with pytest.raises(InputError, match="needs a number for x"):
        theory.erratum("Circular", "x <= 1", at={"x": "x + 1"})


def test_an_erratum_cannot_be_cited():
    theory = Theory("Errata")
    assert not theory.lemma("It", "y^2 >= y", by=theory.erratum("False", "x^2 >= x").at(x="y"))


def test_assumptions_can_share_their_hypotheses():
    theory = Theory("Shared", ranges="n >= 1")
    theory.function("T(n)")
    assumed = theory.assume("It", "T(n) >= 0", given=["n >= 4", "0 < delta < 1"], source="a book")
    assert assumed.status == "assumed"
    with pytest.raises(InputError, match="speaks of N"):
        theory.assume("Other", "T(n) >= 1", given="N >= 4", source="a book")


def test_pi_stays_a_variable_where_a_script_declares_it():
    ranged = Theory("Ranged", ranges="0 < pi < 1")
    ranged.define("Odds", "pi/(1 - pi)")
    assert ranged.lemma("Small", "pi^2 < pi")
    assert Theory("Extended", extends=ranged).lemma("Positive", "Odds > 0")
    theory = Theory("Constant")
    theory.define("Double(pi)", "2*pi")
    with theory.lemma("Variable", "pi^2 <= 4", given="0 <= pi <= 2") as proof:
        proof.let("k", "2*pi")
        proof.le("k")
    assert proof
    assert theory.lemma("Parameter", "Double(1) = 2")
    assert theory.lemma("Constant", "3 < pi < 4")


def test_a_timeout_is_attributed_to_the_step_and_not_to_its_side_condition():
    theory = Theory("Late")
    theory._time_limit = 0
    with theory.lemma("Late step", "x <= x + 2", given="beta > 0 and c > 0") as proof:
        proof.le("x + 1/(beta*c + 1)")
    report = str(proof)
    assert "Claim  x <= x + 1/(beta*c + 1)" in report
    assert "Late step: The time limit was reached" in report
