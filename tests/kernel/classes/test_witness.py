from math import inf

import pytest

from exactstab import Rejected, check_witness, families, find_witness, hollow_star_number
from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.witness import StarBound

PAIRS = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]


def test_a_star_bound_by_counting_still_checks_the_anchored_bound():
    H = families.singletons(4)
    star, table = hollow_star_number(H).evidence, H.table()
    bound = StarBound(star=star, anchored=1)
    assert bound.replay_evidence(table, inf) == []
    assert {theorems.STAR_BOUND, theorems.TURAN, theorems.COUNTING} <= {*bound.collect_theorems(table)}
    with pytest.raises(Rejected, match="there is a witness larger than 0"):
        StarBound(star=star, anchored=0).replay_evidence(table, inf)


@pytest.mark.parametrize(("proper", "expected_failure"), [(True, False), (False, True)])
def test_a_decided_witness_is_settled_and_fails_only_if_refuted(proper, expected_failure):
    certificate = check_witness(families.singletons(4), *PAIRS, proper=proper).certificate
    assert (certificate.settled, certificate.failed) == (True, expected_failure)


@pytest.mark.parametrize(("time_limit", "expected"), [(inf, True), (0, False)])
def test_only_equal_bounds_on_witnesses_are_settled(time_limit, expected):
    assert find_witness(families.warmuth(), proper=True, time_limit=time_limit).certificate.settled is expected
