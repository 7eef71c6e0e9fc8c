"""The assumed statements, as the kernel reads them, with a finite model's values for the unknown functions.

D and Tail are suprema. A rule that passes to other models is tried on those that its proof builds.
"""

from fractions import Fraction
from itertools import combinations, product
from math import ceil, comb, exp, log, sqrt
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import AdaptiveClamp, FiniteModel, GradientDescent, Law, Theory, check, prove
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import Op, fold_term, make_term
from exactstab.lemmas.obligations import find_applications
from exactstab.proofs.bounds import algorithms, tails
from exactstab.proofs.library import concentration
from exactstab.proofs.uniform_stability import rules
from exactstab.stability.derivation import prove_closed_formula
from exactstab.stability.quantities import parse_quantity
from tests.stability.hard_models import (
    create_agreement_model,
    create_order_dependent_model,
    draw_noisy_model,
    list_hard_models,
)

DELTAS = [Fraction(9, 10), Fraction(1, 3), Fraction(1, 20), Fraction(1, 10**6)]


def is_satisfied(rule, meanings, **values):
    """Whether the hypotheses and the claim hold, given a value for each unknown function in order."""
    instance = rule.statement.substitute_values({name: parse_quantity(value, name) for name, value in values.items()})
    formulas = [*instance.conclusions, *instance.hypotheses]
    known = dict(zip(find_applications(formulas), (parse_quantity(value, "D") for value in meanings), strict=True))

    def substitute_node(term, args):
        return known.get(term) or make_term(term.op, *args, label=term.label)

    return all(prove_closed_formula(fold_term(formula, substitute_node)) for formula in formulas)


def get_d_arguments(model, delta):
    """The arguments of D that a model has, once it is unbiased."""
    unbiased = model.unbiased()
    range_bound = max(map(abs, unbiased.range)) or 1
    return {"delta": delta, "n": model.n, "R": range_bound, "gamma": unbiased.stability}


def compute_worst_block_quantile(model, block, delta):
    outside = [i for i in range(model.n) if i not in block]
    fixings = (dict(zip(outside, s, strict=True)) for s in product(model.points, repeat=len(outside)))
    return max(model.restricted(fixed).leave_one_out_error().quantile(delta) for fixed in fixings)


@pytest.mark.parametrize("model", list_hard_models(), ids=lambda model: model.n)
def test_the_rules_that_start_and_end_a_recursion(model):
    assert_start_and_end_rules(model)


@settings(max_examples=6)
@given(draw_noisy_model(4))
def test_the_rules_that_start_and_end_a_recursion_when_order_matters(model):
    assert_start_and_end_rules(model)


def assert_start_and_end_rules(model):
    left_out, error = model.leave_one_out_error(), model.estimation_error()
    assert model.unbiased().stability <= 2 * model.stability
    for delta in DELTAS:
        d, at = left_out.quantile(delta), get_d_arguments(model, delta)
        assert is_satisfied(rules.within_range, [d], **at)
        assert is_satisfied(rules.mcdiarmid, [d], **at)
        x = d + 2 * model.stability + Fraction(1, 10**30)
        assert is_satisfied(rules.leave_one_out, [error.tail(x), d], **at | {"gamma": model.stability, "x": x})
    assert is_satisfied(rules.at_most_one, [error.tail("1.0001")], n=model.n, gamma=model.stability, x="1.0001")


@settings(max_examples=15)
@given(draw_noisy_model(), st.sampled_from(DELTAS[:3]))
def test_scaling_monotonicity_and_blocks(model, delta):
    law, at = model.leave_one_out_error(), get_d_arguments(model, delta)
    d, tripled = law.quantile(delta), model.map_rows(lambda row: [3 * value for value in row])
    assert is_satisfied(rules.scaling, [d, tripled.leave_one_out_error().quantile(delta)], **at, alpha=3)
    assert is_satisfied(rules.monotonicity, [d, law.quantile(delta / 2)], **at, delta1=delta / 2, R1=2, gamma1=2)
    uneven = [compute_worst_block_quantile(model, block, delta / 2) for block in ([0], [1, 2])]
    assert is_satisfied(rules.disjoint_blocks, [d, *uneven], **at, k=2, m1=1, m2=2)
    cyclic = max(compute_worst_block_quantile(model, block, delta / 3) for block in ([0, 1], [1, 2], [2, 0]))
    assert is_satisfied(rules.lemma_3_4, [d, cyclic], **at, m=2)


@pytest.mark.parametrize("delta", DELTAS)
@pytest.mark.parametrize(
    "model",
    [
        create_agreement_model(200, Fraction(1, 200)),
        create_agreement_model(150, Fraction(1, 100), ("1/5", "4/5")),
        create_order_dependent_model(4),
    ],
    ids=lambda model: model.n,
)
def test_the_range_reduction(model, delta):
    at, n = get_d_arguments(model, delta), model.n
    u = at["R"] / 100
    t, w = (
        Fraction(ceil(1000 * size), 1000)
        for size in (at["R"] * sqrt(2 * log(6 / delta) / n), at["gamma"] * sqrt(n * log(2400 / delta) / 2))
    )
    clamp = AdaptiveClamp(model.unbiased().centred(), w)
    assert clamp
    assert max(map(abs, clamp.clamped.range)) <= 2 * w
    assert clamp.beta <= 2 * at["R"] * exp(-2 * w**2 / (n * at["gamma"] ** 2))
    sides = [model.leave_one_out_error().quantile(delta), clamp.clamped.leave_one_out_error().quantile(delta / 3)]
    assert is_satisfied(rules.range_reduction, sides, **at, delta1=delta / 3, w=w, t=t, u=u)


def test_a_rule_fails_with_values_that_no_model_has():
    assert not is_satisfied(rules.mcdiarmid, [1], delta="1/2", n=100, R=1, gamma=0)


@pytest.mark.parametrize("model", list_hard_models(), ids=lambda model: model.n)
def test_the_second_moment_behind_the_variance_bound(model):
    moment = model.estimation_error().moment(2)
    assert prove_closed_formula(
        make_term(
            Op.LE, parse_quantity(moment, "it"), parse_quantity(f"(2*{model.stability} + 1/sqrt(4*{model.n}))^2", "it")
        )
    )


def test_the_closed_form_is_what_the_papers_scripts_prove():
    check(Path(rules.__file__).with_name("generalization.py"), time_limit=60)  # more than an import allows
    from exactstab.proofs.uniform_stability import generalization

    statement = tails.closed_form.statement
    theory = Theory("The closed form", extends=generalization.paper)
    hypotheses = [format_term(formula) for formula in statement.hypotheses if formula.op != Op.INT]
    lemma = theory.lemma("It", format_term(statement.conclusions[0]), hypotheses, by=generalization.closing_bound)
    assert lemma
    assert "Closed form" not in lemma.assumes


def compute_mean(counts):
    return Fraction(counts[1] - counts[-1], counts[1] + counts[-1])


def test_the_stability_of_erm_and_its_excess_loss():
    """(w - z)^2/4 on [-1, 1] is 1-Lipschitz and 1/2-strongly convex, and the mean minimises it."""
    n = 40
    model = FiniteModel(lambda counts, z: (compute_mean(counts) - z) ** 2 / 4, [-1, 1], n, symmetric=True)
    assert is_satisfied(algorithms.erm, [model.stability], n=n, L=1, **{"lambda": "1/2"})
    means = FiniteModel(lambda counts, z: compute_mean(counts), [-1, 1], n, symmetric=True).values()
    excess = Law((w**2 / 4, mass) for w, mass in means.items())
    for x in (Fraction(1, 50), Fraction(1, 10), Fraction(1, 5)):
        error = model.estimation_error().tail(x - Fraction(ceil(1000 * sqrt(log(3) / (2 * n))) - 1, 1000))
        values = {"n": n, "gamma": model.stability, "rho": 0, "x": x, "beta": "1/3"}
        assert is_satisfied(algorithms.excess_loss, [excess.tail(x), error], **values)


def test_the_stability_of_regularised_erm_is_attained_by_linear_losses():
    model = FiniteModel(lambda counts, z: -z * compute_mean(counts) / 2, [-1, 1], 10, symmetric=True)
    values = {"n": 10, "L": 1, "lambda": 2, "r": 1}
    assert is_satisfied(algorithms.regularised_erm, [model.stability], **values)
    assert not is_satisfied(algorithms.regularised_erm, [model.stability * Fraction(101, 100)], **values)


def test_the_stability_of_each_descent_and_the_convergence_of_the_full_one():
    def create_descent(rates):
        return GradientDescent(lambda w, z: w * z, lambda w, z: z, rates)

    step, common = Fraction(1, 10), {"L": 1, "sigma": 0, "eta": "1/10"}
    full = create_descent([[step / 4] * 4] * 3)
    values = {**common, "n": 4, "T": 3, "r": 1}
    assert is_satisfied(algorithms.gradient_descent, [full.model([-1, 1]).stability], **values)
    assert is_satisfied(algorithms.convergence, [full.iterates([1] * 4)[-1] + 1], **values)
    halves = [[step / 2, step / 2, 0, 0], [0, 0, step / 2, step / 2]]
    stability = create_descent(halves * 3).model([-1, 1]).stability
    assert is_satisfied(algorithms.shuffled_sgd, [stability], **common, b=2, passes=3)
    assert is_satisfied(algorithms.sgd_with_replacement, [stability], **common, b=2, T=6, c=3)
    assert is_satisfied(algorithms.descent_with_rates, [stability], **common, zeta="3/20")


def test_the_stability_of_private_prediction_is_attained_by_randomised_response():
    model = FiniteModel(lambda s, z: Fraction(1 if s[0] == z else 3, 4), [0, 1], 1)
    assert model.stability == Fraction(1, 2)
    assert is_satisfied(algorithms.private_prediction, [model.stability], epsilon="log(3)", W=1)
    assert not is_satisfied(algorithms.private_prediction, [model.stability], epsilon="log(2.99)", W=1)


# Section 4 of the paper


@pytest.fixture(scope="module")
def assumed():
    scripts = ("convex.py", "convex_sgd.py", "differential_privacy.py")
    checks = (check(Path(rules.__file__).with_name(script), time_limit=60) for script in scripts)
    return {each.entry.name: each for done in checks for each in done.certificate.checked}


def is_admitted(rule, attained, **values):
    """Whether an algorithm is among those of the supremum on the right, whose arguments after n are bounds
    on what it attains: its stability, and then its suboptimality.
    """
    instance = rule.statement.substitute_values({name: parse_quantity(value, name) for name, value in values.items()})
    (supremum,) = find_applications([instance.conclusions[0].args[1]])
    pairs = zip(attained, supremum.args[1:-1], strict=True)
    return all(
        prove_closed_formula(make_term(Op.LE, parse_quantity(value, "it"), upper_bound)) for value, upper_bound in pairs
    )


@pytest.mark.parametrize("bias", [Fraction(1, 2), Fraction(9, 10)])
@pytest.mark.parametrize("n", [1, 2, 60])
@pytest.mark.parametrize("shrink", [1, Fraction(1, 2)])
def test_the_excess_loss_from_the_error_and_from_its_mean(assumed, bias, n, shrink):
    """The output w, a shrunken mean of signs, has the loss (w - z)^2/4."""

    def create_model(function):
        signs = {1: bias, -1: 1 - bias}
        return FiniteModel(lambda counts, z: function(shrink * compute_mean(counts), z), signs, n, symmetric=True)

    losses, excess = create_model(lambda w, z: (w - z) ** 2 / 4), create_model(lambda w, z: (w - 2 * bias + 1) ** 2 / 4)
    error, law = losses.estimation_error(), excess.values()
    at = {"n": n, "gamma": losses.stability, "epsilon": Fraction(1 - shrink) ** 2 / 4}
    for x in (Fraction(1, 100), Fraction(1, 10), Fraction(1, 4)):
        assert is_satisfied(assumed["Markov"], [law.tail(x)], **at, x=x)
        y = x / 2 - at["epsilon"]
        assert is_satisfied(assumed["Decomposition"], [law.tail(x), error.tail(y)], **at, x=x, y=y, t=x / 2)


def test_each_algorithm_of_section_4_is_as_stable_and_as_accurate_as_is_assumed(assumed):
    erm = FiniteModel(lambda counts, z: (compute_mean(counts) - z) ** 2 / 4, [-1, 1], 20, symmetric=True)
    assert is_admitted(assumed["Theorem 4.1"], [erm.stability, 0], n=20, **{"lambda": "1/2"})
    assert not is_admitted(assumed["Theorem 4.1"], [erm.stability, 0], n=20, **{"lambda": 3})

    # With the loss wz and λ = 2, the output is -mean/2. It is 1/2 above the least when all signs agree.
    regularised = FiniteModel(lambda counts, z: -z * compute_mean(counts) / 2, [-1, 1], 20, symmetric=True)
    assert is_admitted(assumed["Theorem 4.1, regularised"], [regularised.stability, "1/2"], n=20, **{"lambda": 2})

    linear = GradientDescent(lambda w, z: w * z, lambda w, z: z, [[Fraction(1, 40)] * 4] * 3)
    stability, gap = linear.model([-1, 1]).stability, linear.iterates([1] * 4)[-1] + 1
    descent, at = assumed["Lemma 4.3 with equation (10)"], {"n": 4, "sigma": 10, "T": 3}
    assert is_admitted(descent, [stability, gap], **at)
    assert not is_admitted(descent, [stability * Fraction(101, 100), gap], **at)
    assert is_admitted(assumed["Lemma 4.3"], [stability], n=4, zeta="3/40")
    assert not is_admitted(assumed["Lemma 4.3"], [stability], n=4, zeta="2.9/40")

    assert is_admitted(assumed["Privacy gives stability"], ["1/21"], n=1, epsilon="log(1.1)")


@pytest.mark.parametrize(("n", "k", "steps"), [(1, 1, 3), (3, 3, 2), (4, 1, 5), (4, 2, 4)])
def test_the_norm_of_rates_drawn_with_replacement(assumed, n, k, steps):
    runs = list(product(combinations(range(n), k), repeat=steps))
    uses = Law((max(sum(i in b for b in run) for i in range(n)), Fraction(1, len(runs))) for run in runs)
    for count, s in product(range(steps + 1), (0, "1/2", 1, 2)):
        at = {"n": n, "k": k, "T": steps, "eta": "1/3", "x": Fraction(count, 3 * k), "s": s}
        assert is_satisfied(assumed["Chernoff"], [uses.tail(count)], **at)


@settings(max_examples=20)
@given(st.lists(st.fractions(-1, 1, max_denominator=8), min_size=1, max_size=5).map(sorted), st.data())
def test_the_inequality_behind_the_last_iterate(data, choices):
    """Step 3 of the proof in docs/theory/generalization-bounds.md, on one run with the losses |w - z| on [-1, 1]."""
    last, eta = choices.draw(st.integers(2, 30)), Fraction(1, choices.draw(st.integers(1, 8)))

    def compute_subgradient(w, samples):
        return Fraction(sum((w > z) - (w < z) for z in samples), len(samples))

    def compute_suboptimality(w):
        return sum(abs(w - z) - abs(data[len(data) // 2] - z) for z in data) / len(data)

    w, u = Fraction(0), data[len(data) // 2]
    left, right = 0, u**2 / (last + 1)
    for t in range(1, last + 1):
        before, now, g = (
            Fraction(1, last - t + 2),
            Fraction(1, last - t + 1),
            compute_subgradient(w, [choices.draw(st.sampled_from(data))]),
        )
        left += 2 * eta * (now - before) * compute_suboptimality(w)
        right += (
            eta**2 * now - 2 * eta * before * (g - compute_subgradient(w, data)) * (w - u) - (before * (w - u)) ** 2
        )
        w, u = max(-1, min(1, w - eta * g)), w + before / now * (u - w)
    assert left <= right


def test_the_constant_of_the_last_iterate():
    assert prove("2 + ln(T + 1) + 2*s <= 7.4*ln(T)*s", given=["T >= 2", "s >= 1"], time_limit=60)


# The standard library


@pytest.mark.parametrize("p", [Fraction(1, 50), Fraction(1, 2), Fraction(49, 50)])
@pytest.mark.parametrize("n", [1, 20])
def test_the_concentration_inequalities_on_a_binomial(n, p):
    law, mu = Law((j, comb(n, j) * p**j * (1 - p) ** (n - j)) for j in range(n + 1)), n * p
    for j in law:
        if (t := j - mu) > 0:
            assert is_satisfied(concentration.hoeffding, [law.tail(j)], n=n, t=t / n)
            assert is_satisfied(concentration.mcdiarmid, [law.tail(j)], n=n, c=3, t=3 * t)
            assert is_satisfied(concentration.chernoff_above, [law.tail(j)], mu=mu, t=t / mu)
            assert is_satisfied(concentration.bernstein, [law.tail(j)], v=mu * (1 - p), b=1 - p, t=t)
        elif 0 < j < mu:
            assert is_satisfied(concentration.chernoff_below, [1 - law.tail(j, strict=True)], mu=mu, t=-t / mu)
