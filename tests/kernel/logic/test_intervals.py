"""Interval enclosures against an independent evaluation."""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product

from flint import fmpq
from hypothesis import given, settings

from exactstab.kernel.logic.intervals import LowerBound, enclose_terms
from exactstab.kernel.logic.terms import list_subterms
from exactstab.kernel.threads import use_precision
from tests.support.proof_steps import ratio
from tests.support.reference_semantics import (
    ALL_OPERATIONS,
    SMOOTH_OPERATIONS,
    TOLERANCE,
    DomainError,
    PrecisionError,
    convert_to_real,
    evaluate_term,
    mp,
)
from tests.support.term_strategies import generate_points, generate_terms


def create_box(endpoints):
    return {name: tuple(fmpq(*endpoint.as_integer_ratio()) for endpoint in pair) for name, pair in endpoints.items()}


def list_sample_points(endpoints):
    """The corners of a box and some interior points, including those where a coordinate is 0."""
    samples = [{low, high, (2 * low + high) / 3, max(low, min(high, Fraction(0)))} for low, high in endpoints.values()]
    return [dict(zip(endpoints, coordinates, strict=True)) for coordinates in product(*samples)]


def convert_to_mpf(ball):
    assert ball.is_exact()
    return mp.ldexp(*map(int, ball.man_exp()))


def test_an_enclosure_contains_every_value_and_stays_inside_the_domain():
    checked_counts = Counter()

    @settings(max_examples=260)
    @given(generate_terms(3, (*ALL_OPERATIONS, "pi")), generate_points(), generate_points())
    def check_term(term, corner, opposite_corner):
        arbitrary_box = {name: sorted([corner[name], opposite_corner[name]]) for name in "xy"}
        narrow_box = {name: (low, low + Fraction(1, 3)) for name, low in corner.items()}
        for endpoints, precision in product([arbitrary_box, narrow_box], [2, 10, 64]):
            with use_precision(precision):
                intervals = enclose_terms(list_subterms([term]), create_box(endpoints))
            for point in list_sample_points(endpoints) if intervals else ():
                with suppress(PrecisionError):
                    low, high = map(convert_to_mpf, intervals[term])
                    assert low - TOLERANCE <= convert_to_real(evaluate_term(term, point)) <= high + TOLERANCE
                    checked_counts[precision] += 1

    check_term()
    assert min(checked_counts[precision] for precision in (2, 10, 64)) > 1000


def test_no_lower_bound_exceeds_a_value_of_the_term():
    outcomes = []

    def check_box(term, corner):
        endpoints = {name: (low, low + Fraction(1, 16)) for name, low in corner.items()}
        box = create_box(endpoints)
        with suppress(DomainError, PrecisionError):
            minimum = min(
                convert_to_real(evaluate_term(term, dict(zip(endpoints, vertex, strict=True))))
                for vertex in product(*endpoints.values())
            )
            threshold = ratio(int(mp.floor(minimum * 10**9)) + 2, 10**9)
            assert not LowerBound(term - threshold, "xy").is_positive(box, strict=False)
            outcomes.append(LowerBound(term - threshold + ratio(1, 10), "xy").is_positive(box, strict=True))

    @settings(max_examples=200)
    @given(generate_terms(3, SMOOTH_OPERATIONS), generate_points())
    def check_term(term, corner):
        for x_coordinate in (corner["x"], Fraction(1, 2), Fraction(2)):
            check_box(term, corner | {"x": x_coordinate})

    check_term()
    assert sum(outcomes) > 150
