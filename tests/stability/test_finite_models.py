from fractions import Fraction
from itertools import batched, product
from math import comb, prod

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from exactstab import AdaptiveClamp, FiniteModel, GradientDescent, InputError, Law, Theory, prove
from tests.stability.hard_models import (
    create_agreement_model,
    create_coin_model,
    create_order_dependent_model,
    draw_noisy_model,
)


def compute_from_definitions(model):
    """The stability and the two laws, from the definitions and nothing but the model's values."""
    n, points = model.n, model.points
    probabilities = {z: Fraction(str(p)) for z, p in zip(points, model.probabilities, strict=True)}
    stability, errors, left_out = 0, [], []

    def compute_unbiased_value(s, z):
        return model(s, z) - sum(probabilities[y] * model(s, y) for y in points)

    for s in product(points, repeat=n):
        weight = prod(probabilities[z] for z in s)
        errors.append((abs(sum(compute_unbiased_value(s, z) for z in s)) / n, weight))
        for z in points:
            others = [(*s[:i], z, *s[i + 1 :]) for i in range(n)]
            stability = max(stability, *(abs(model(s, y) - model(t, y)) for t in others for y in points))
            left_out.append(
                (abs(sum(map(compute_unbiased_value, others, s, strict=False))) / n, weight * probabilities[z])
            )
    return stability, Law(errors), Law(left_out)


@settings(max_examples=8)
@given(draw_noisy_model())
@example(create_agreement_model(4, Fraction(1, 5), ("1/2", "1/3", "1/6")))
def test_sequences_and_counts_agree_with_the_definitions(model):
    assert (model.stability, model.estimation_error(), model.leave_one_out_error()) == compute_from_definitions(model)


def test_a_fair_coin_has_the_binomial_law_at_hundreds_of_samples():
    law = create_coin_model(400).estimation_error()
    assert law[Fraction(1, 20)] == Fraction(2 * comb(400, 220), 2**400)
    assert law.moment(2) == Fraction(1, 1600)


def test_a_null_point_counts_for_stability_but_not_in_a_law():
    model = FiniteModel(lambda s, z: int(s[0] == z == "rare"), {"common": 1, "rare": 0}, 1)
    assert model.stability == 1
    assert model.estimation_error() == {0: 1}


def test_equation_5_needs_twice_gamma():
    model = FiniteModel(lambda s, z: int(s[0] == z), {0: 0.75, 1: "1/4"}, 1)
    assert model.unbiased().leave_one_out_gap == Fraction(3, 2) * model.stability


def test_tails_and_quantiles_at_an_atom():
    law = Law({0: "1/2", 1: "1/4", 2: "1/4"})
    assert (law.tail(1), law.tail(1, strict=True), law.tail(3)) == (Fraction(1, 2), Fraction(1, 4), 0)
    assert [law.quantile(delta) for delta in (0, 0.2, 0.25, 0.5, 0.9)] == [2, 2, 1, 0, 0]
    assert law.mean == Fraction(3, 4)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("threshold", ["-1", "1/6", "1/3", "1/2", "2"])
def test_the_kernel_finds_the_tail_formula_equal_to_the_tail(threshold, strict):
    law = create_coin_model(3).signed_error()
    assert prove(f"{law.tail_formula(threshold, strict=strict)} = {law.tail(threshold, strict=strict)}")


def test_a_claim_about_probabilities_is_refuted_on_a_model():
    tail = create_coin_model(1).estimation_error().tail_formula("139*sqrt(ln(1/delta))")
    claim = Theory("Near 1").erratum("Theorem 1.1", f"{tail} <= delta", "0 < delta < 1", at={"delta": 0.99999})
    assert claim.status == "refuted"


@settings(max_examples=25)
@given(draw_noisy_model().map(FiniteModel.unbiased), st.sampled_from([Fraction(1, k) for k in (3, 10, 40)]))
def test_the_adaptive_clamp_meets_its_three_conclusions(model, w):
    clamp = AdaptiveClamp(model, w)
    assert clamp, clamp.conclusions
    for s in product(model.points, repeat=3):
        shift = clamp.shift(s)
        assert -w <= shift <= w
        assert all(clamp.clamped(s, z) == min(max(model(s, z), shift - w), shift + w) for z in model.points)


def test_the_clamp_on_a_model_worked_by_hand():
    clamp = AdaptiveClamp(FiniteModel(lambda s, z: z, {-1: "3/4", 3: "1/4"}, 1), 1)
    assert (clamp.shift([3]), clamp.beta, clamp.distance) == (Fraction(1, 2), Fraction(1, 2), Fraction(3, 4))


def test_block_identities_hold_for_even_covers_alone():
    model = create_order_dependent_model(4)
    assert model.block_identity([[0, 1], [2, 3]])
    assert model.block_identity([[0, 1, 2], [3]])
    assert model.block_identity([[(i + j) % 4 for j in range(3)] for i in range(4)])
    assert not model.block_identity([[0, 1], [1, 2, 3]])


def test_a_block_has_the_mixed_law_of_its_restrictions():
    model = create_order_dependent_model(3)
    probabilities = zip(model.points, model.probabilities, strict=True)
    parts = [(model.restricted({1: z}).leave_one_out_error(), Fraction(str(p))) for z, p in probabilities]
    mixed = Law((value, weight * mass) for law, weight in parts for value, mass in law.items())
    assert model.leave_one_out_error(block=[0, 2]) == mixed


@settings(max_examples=12)
@given(st.lists(st.integers(0, 4), min_size=9, max_size=9).filter(any), st.integers(1, 10))
def test_gradient_descent_is_as_stable_as_lemma_4_3_says(numerators, divisor):
    rates = [[Fraction(k, 3 * divisor) for k in step] for step in batched(numerators, 3, strict=True)]
    descent = GradientDescent(lambda w, z: (w - z) ** 2 / 4, lambda w, z: (w - z) / 2, rates)
    assert descent.smoothness_allowed >= Fraction(1, 2)
    assert 0 < descent.model([-1, 0, 1]).stability <= descent.stability_bound


def test_lemma_4_3_is_tight_for_linear_losses_and_fails_for_long_steps():
    linear = GradientDescent(lambda w, z: w[0] * z, lambda w, z: (z, 0), [["1/8", "1/4"]] * 2, start=(0, 0))
    assert linear.model([-1, 1]).stability == linear.stability_bound == 1
    assert linear.iterates([1, 1]) == [(0, 0), (Fraction(-3, 4) / 2, 0), (Fraction(-3, 4), 0)]
    rates = [["1/1000", 0], *[[0, 10]] * 3]
    wild = GradientDescent(lambda w, z: (w - z) ** 2 / 4, lambda w, z: (w - z) / 2, rates)
    assert wild.smoothness_allowed < Fraction(1, 2)
    assert abs(wild.iterates([1, 0])[-1] - wild.iterates([0, 0])[-1]) > Fraction(2, 1000)


@pytest.mark.parametrize(
    ("create_object", "message"),
    [
        (lambda: FiniteModel(lambda s, z: z / 3, [1], 1), "integers and Fractions"),
        (lambda: FiniteModel(lambda s, z: z, {0: 0.5, 1: 0.25}, 1), "add up to 1"),
        (lambda: FiniteModel(lambda s, z: z, {0: "sqrt(2)"}, 1), "rational number"),
        (lambda: FiniteModel(lambda s, z: z, [0, 0], 1), "each point once"),
        (lambda: FiniteModel(lambda s, z: z, [0, 1], 0), "1 or more"),
        (lambda: FiniteModel(lambda s, z: z, [0, 1], 10**9), "symmetric=True"),
        (lambda: FiniteModel(lambda s, z: z, range(5), 500, symmetric=True), "fewer points"),
        (lambda: create_coin_model(2)([0, 7], 0), "not a point"),
        (lambda: create_coin_model(2).leave_one_out_error([0]), "Counts do not tell"),
        (lambda: create_order_dependent_model(4).restricted({4: 0}), "Count from 0 to 3"),
        (lambda: AdaptiveClamp(create_coin_model(2), 1), "unbiased"),
        (lambda: GradientDescent(min, min, [[1, -1]]), "0 or more"),
        (lambda: Law({0: 1}).quantile(1), "below 1"),
    ],
)
def test_bad_input_names_its_remedy(create_object, message):
    with pytest.raises(InputError, match=message):
        create_object()
