import pytest
from msgspec.structs import replace

from exactstab import Rejected
from exactstab.kernel.classes.table import ClassTable

TABLE = ClassTable(points=("a", "b"), names=("x", "y", "z"), concepts=((0,), (0, 1), ()))


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"points": ("a", "a")}, "duplicate='a'"),
        ({"names": ("x", "y", "y")}, "duplicate='y'"),
        ({"names": ("x",)}, "len(self.names)=1"),
        ({"concepts": ((), (1,), (1,))}, "duplicate=(1,)"),
        ({"concepts": ((), (1,), (2,))}, "concept=(2,), point_count=2"),
        ({"repeats": (("w", -1),)}, "concept_index=-1"),
    ],
)
def test_a_rejection_states_the_value(changes, expected):
    with pytest.raises(Rejected) as error:
        replace(TABLE, **changes).check_invariants()
    assert expected in str(error.value)


def test_a_rejection_truncates_and_escapes_a_name():
    with pytest.raises(Rejected) as error:
        replace(TABLE, points=2 * (1000 * "\x1b",)).check_invariants()
    assert len(str(error.value)) < 200
    assert str(error.value).isprintable()


def test_the_majority_vote_is_negative_on_a_tie():
    table = ClassTable(points=("a", "b"), names=("x", "y"), concepts=((0,), (0, 1)))
    assert (table.majority_vote, table.max_version_space_size) == ((0,), 2)


def test_repeats_of_known_concepts_are_accepted_up_to_the_first_unknown_one():
    with pytest.raises(Rejected, match="concept_index=3"):
        replace(TABLE, repeats=(("u", 0), ("v", 2), ("w", 3))).check_invariants()
