"""Checking a user's own witness."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exactstab import InputError, check_witness, families, find_witness, verify
from tests.replicability.witnesses import definition
from tests.replicability.witnesses.definition import as_class, is_consistent, list_cube_rows, to_numeric_examples
from tests.support.class_strategies import class_rows

PRINTED = ("1", "-"), [("3", "-"), ("4", "-")], [("2", "-"), ("2", "-")]  # Theorem 14 for 4 singletons


def test_the_witness_of_theorem_14_needs_the_repair():
    H = families.singletons(4)
    repaired = check_witness(H, *PRINTED, proper=True)
    assert repaired
    assert (repaired.size, repaired.partition) == (2, [["h2"], ["h3"], ["h4"]])
    literal = check_witness(H, *PRINTED, proper=True, literal=True)
    assert not literal
    assert (literal.status, literal.unrealizable_pick) == ("refuted", None)
    assert (literal.stray.hypothesis, literal.stray.pair) == ("h1", 1)


@st.composite
def proposals(draw):
    """A class on 4 points, its outputs, and examples of which about half pair the two labels of a point."""
    examples, cube = st.sampled_from([*product(range(4), (0, 1))]), list_cube_rows(4)
    rows = list(draw(class_rows(min_points=4, max_points=4, max_concepts=16)))
    plus = draw(st.lists(examples, max_size=3))
    minus = [draw(examples) if draw(st.booleans()) else (x, 1 - label) for x, label in plus]
    extra_rows = draw(st.sampled_from([[], cube, draw(st.lists(st.sampled_from(cube), max_size=3))]))
    return rows, sorted({*rows, *extra_rows}), draw(examples), plus, minus


def test_proposals_against_the_definition():
    outcomes = set()

    @settings(max_examples=300)
    @given(proposals(), st.booleans())
    def check_proposal(proposal, literal):
        rows, outputs, anchor, plus, minus = proposal
        F = None if outputs == list_cube_rows(4) else as_class(outputs)
        checked = check_witness(as_class(rows), anchor, plus, minus, outputs=F, literal=literal)

        first = definition.realizes_every_pick(rows, anchor, plus, minus)
        second = definition.has_partition(outputs, anchor, plus, minus, literal)
        assert (checked.unrealizable_pick is None, checked.stray is None) == (first, second)
        assert bool(checked) == (first and second and anchor not in plus + minus)
        if not first:
            assert not any(is_consistent(h, [anchor, *to_numeric_examples(checked.certificate.picked)]) for h in rows)
        if not second and F:
            stray = outputs[F.names.index(checked.stray.hypothesis)]
            assert is_consistent(stray, [*plus, minus[checked.stray.pair - 1], *([] if literal else [anchor])])
        outcomes.add((first, second))

    check_proposal()
    assert len(outcomes) == 4


def test_a_large_witness():
    H = families.singletons(300)
    found = find_witness(H, proper=True)
    assert check_witness(H, found.anchor, found.plus, found.minus, proper=True)


def test_out_of_time_is_unknown():
    checked = check_witness(families.singletons(4), *PRINTED, proper=True, time_limit=0)
    assert checked.status == "unknown"
    assert not checked
    assert "left open" in repr(checked)
    assert verify(checked)


def test_labels_and_points_as_people_write_them():
    H = families.singletons(4)
    assert check_witness(H, (1, 0), [[3, False], (4, -1)], [(2, "−"), ("2", "FALSE")], proper=True)


@pytest.mark.parametrize(
    ("anchor", "plus", "minus", "message"),
    [
        (("9", "+"), [], [], "The anchor is on '9', which is no point"),
        (("1", "+"), [("2", "?")], [("2", "-")], "Plus 1 has the label '\\?'"),
        (("1", "+"), [("2", "+")], ["2-"], "Minus 1 is '2-'"),
        (("1", "+"), [("2", "+")], [], "do not pair up"),
        (("1", "+"), None, None, "must be lists"),
    ],
)
def test_bad_input(anchor, plus, minus, message):
    with pytest.raises(InputError, match=message):
        check_witness(families.cube(3), anchor, plus, minus)
