"""The kernel's checks of a generalization bound. tests/stability has those that need the search."""

import copy
from fractions import Fraction
from math import comb

import pytest
from msgspec.structs import replace

from exactstab import bound
from exactstab.kernel.bound import BoundSetting, bound_overuse_probability, parse_decimal
from exactstab.kernel.bound_assumptions import check_assumption
from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.terms import ONE, PI
from exactstab.stability import RegularisedERM, ShuffledSGD
from tests.fixtures.write import get_certificate_path


def read_certificate():
    return decode_certificate(get_certificate_path(1, "bound").read_bytes())


@pytest.mark.parametrize(
    ("n", "batch", "steps", "uses"), [(10, 1, 20, 5), (100, 7, 300, 60), (4, 3, 9, 2), (5, 1, 4, 4), (5, 5, 4, 3)]
)
def test_the_overuse_bound_is_just_above_the_exact_binomial_tail(n, batch, steps, uses):
    p = Fraction(batch, n)
    expected = n * sum(comb(steps, j) * p**j * (1 - p) ** (steps - j) for j in range(uses + 1, steps + 1))
    assert (
        expected
        <= Fraction(str(bound_overuse_probability(n, batch, steps, uses).fmpq()))
        <= expected * Fraction(1001, 1000)
    )


def test_the_overuse_bound_is_n_far_below_the_mean():
    assert bound_overuse_probability(2, 1, 10**5, 1) == 2


@pytest.mark.parametrize("numeral", ["", "-1", "1/2", ".5", "1e1000", "1\n"])
def test_a_bound_must_be_a_decimal(numeral):
    with pytest.raises(Rejected, match="not a decimal"):
        parse_decimal(numeral)


def test_an_irrational_loss_range_has_a_symbolic_width():
    setting = BoundSetting(None, {"low": ONE, "high": PI})
    assert setting.width is PI - 1
    assert [setting.is_vacuous(parse_decimal(value)) for value in ("2.14", "2.15")] == [False, True]


def test_a_smaller_value_than_the_proved_one_is_rejected():
    certificate = read_certificate()
    assert certificate.settled
    with pytest.raises(Rejected, match="`variance` is not what any proved statement says"):
        accept_certificate(replace(certificate, bounds=certificate.bounds | {"variance": "0.001"}), 0)


def test_the_bound_of_the_paper_is_omitted_only_for_delta_above_1_over_e():
    assert "paper" not in bound(4, 0, "1/2").certificate.bounds
    certificate = read_certificate()
    bounds = {name: value for name, value in certificate.bounds.items() if name != "paper"}
    with pytest.raises(Rejected, match=r"left out within its range: \{paper\}"):
        accept_certificate(replace(certificate, bounds=bounds), 0)


def test_an_excess_loss_needs_its_own_proof():
    certificate = bound(4, delta="1/2", algorithm=RegularisedERM(1)).certificate
    assert len(certificate.get_excess_loss_proofs()) == 2
    with pytest.raises(Rejected, match="`excess_loss` is not what any proved statement says"):
        accept_certificate(replace(certificate, excess_loss="0.001"), 0)


def test_an_unreleased_assumption_is_rejected():
    checked = read_certificate().checked[0]
    with pytest.raises(Rejected, match="may not assume 'Hoeffding'"):
        check_assumption(copy.replace(checked, declaration=replace(checked.declaration, name="Hoeffding")))


def test_shuffled_sgd_with_a_full_batch_is_accepted():
    certificate = bound(4, delta="1/2", algorithm=ShuffledSGD(step=1, batch=4, passes=1, smoothness=1)).certificate
    assert certificate.parameters["smallest_batch"] == certificate.n == "4"
    assert accept_certificate(certificate, 0).not_replayed == ()
