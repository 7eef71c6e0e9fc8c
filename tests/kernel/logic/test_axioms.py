"""Every axiom against an independent evaluation."""

from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest

from exactstab.kernel.logic.axioms import AXIOMS
from tests.support.reference_semantics import POINTS, PrecisionError, is_satisfied


@pytest.mark.parametrize("name", AXIOMS)
def test_an_axiom_has_a_value_and_holds_wherever_its_hypotheses_do(name):
    hypotheses, conclusion = AXIOMS[name]
    names, checked_count = sorted(conclusion.variables), 0
    coordinates = [*POINTS, Fraction(4)] + [Fraction(numerator, 97) for numerator in range(-399, 400, 9 ** len(names))]
    for values in product(coordinates, repeat=len(names)):
        point = dict(zip(names, values, strict=True))
        with suppress(PrecisionError):
            if all(is_satisfied(hypothesis, point) for hypothesis in hypotheses):
                assert is_satisfied(conclusion, point), point
                checked_count += 1
    assert checked_count >= (4 if names else 1)
