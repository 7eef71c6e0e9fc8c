from math import inf

import pytest
from hypothesis import given, settings

from exactstab import HypothesisClass
from exactstab.dimensions import find_largest_anchored_set
from exactstab.kernel.deadline import Deadline
from tests.dimensions.definitions import compute_anchored_vc
from tests.support.class_strategies import class_rows, symmetric_class_rows


@pytest.fixture(params=["sequential", "parallel"])
def search_mode(request):
    if request.param == "parallel":
        request.getfixturevalue("force_parallel_search")


@pytest.mark.usefixtures("search_mode")
@settings(max_examples=120)
@given(class_rows(max_points=7) | symmetric_class_rows(max_points=6))
def test_anchored_sets_match_the_definition(rows):
    result = find_largest_anchored_set(HypothesisClass.from_rows(rows), Deadline(inf))
    assert result.lower == result.upper == compute_anchored_vc(rows)
    assert len(result.concepts) == 2**result.lower
    for pattern, concept in enumerate(result.concepts):
        assert rows[concept][result.anchor[0]] == result.anchor[1]
        assert sum(rows[concept][x] << j for j, x in enumerate(result.points)) == pattern
