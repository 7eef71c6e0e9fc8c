"""One reading of users' numbers, for classes, learners and finite models."""

from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st

from exactstab import InputError, families
from exactstab.replicability.learners import CubeLearner
from exactstab.runtime.rationals import parse_fmpq, parse_proportion, parse_rational, require_rational, to_fraction
from exactstab.stability.finite import Law


@pytest.mark.parametrize("value", [0.1, np.float64(0.1), "0.1", "1e-1", " 1/10", Fraction(1, 10), fmpq(1, 10)])
def test_a_number_is_what_it_shows(value):
    assert parse_rational(value, "eps") == Fraction(1, 10)


@pytest.mark.parametrize("value", ["small", "1/0", "1e999999999", None, float("nan"), float("inf")])
def test_what_is_no_number_is_refused(value):
    with pytest.raises(InputError, match="number"):
        parse_rational(value, "eps")


@pytest.mark.parametrize(
    "use",
    [
        lambda x: families.halfplanes([(0, 0), (x, 1), (1, 3)]),
        lambda x: CubeLearner(families.cube(2), x),
        lambda x: Law({x: 1}),
    ],
)
def test_a_rounded_float_is_refused_with_its_spelling(use):
    with pytest.raises(InputError, match='Write "1/3"'):
        use(1 / 3)


def test_points_on_a_line_stay_on_it():
    assert len(families.halfplanes([(0, 0), ("1/3", 1), (1, 3)])) == 6


@given(st.fractions())
def test_a_fraction_survives_every_conversion(value):
    assert to_fraction(parse_fmpq(str(value), "x")) == to_fraction(require_rational(value, "x")) == value


@pytest.mark.parametrize("value", [0, "-1/2", "1.001"])
def test_a_proportion_outside_its_range_is_refused(value):
    with pytest.raises(InputError, match=f"eps is {value}. Give a number above 0"):
        parse_proportion(value, "eps")


def test_a_computed_float_is_refused():
    with pytest.raises(InputError, match=r"The loss is 0\.5"):
        require_rational(0.5, "The loss")
