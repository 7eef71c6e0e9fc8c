"""A timeout is reported as a search that was not replayed, never as a result."""

import math

import pytest

from exactstab.kernel.deadline import Deadline, replay_exhaustive_search
from exactstab.kernel.errors import DeadlineExceededError, InputError, Rejected


@pytest.mark.parametrize("seconds", [-1, math.nan])
def test_an_invalid_time_limit_is_refused(seconds):
    with pytest.raises(InputError, match=f"The time limit is {seconds}"):
        Deadline(seconds)


def test_an_expired_deadline_raises():
    deadline = Deadline(0)
    assert deadline.remaining == 0
    with pytest.raises(DeadlineExceededError):
        deadline.raise_if_expired()


def test_a_search_is_confirmed_rejected_or_listed():
    assert replay_exhaustive_search("star", lambda deadline: False, math.inf) == []
    assert replay_exhaustive_search("star", lambda deadline: False, 0) == ["the exhaustive search that finds no star"]
    with pytest.raises(Rejected, match="there is a star"):
        replay_exhaustive_search("star", lambda deadline: True, math.inf)
