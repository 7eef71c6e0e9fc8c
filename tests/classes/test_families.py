from itertools import combinations, product

import numpy as np
import pytest

from exactstab import InputError, families, hollow_star_number, littlestone_dimension, vc_dimension
from exactstab.classes import load_class
from exactstab.cli.classes import get_source_file


@pytest.mark.parametrize(
    ("spec", "concepts", "points", "numbers"),
    [
        ("cube:3", 8, 3, (3, 3, 2)),
        ("thresholds:9", 9, 8, (1, 3, 2)),
        ("singletons:5", 5, 5, (1, 1, 5)),
        ("intervals:5", 16, 5, (2, 3, 3)),
        ("sparse:7,2", 21, 7, (2, 2, 6)),
        ("parities:3", 8, 8, (3, 3, 4)),
        ("monomials:3", 27, 8, (3, 4, 8)),
        ("projective-plane:2", 7, 7, (2, 2, 4)),
        ("Projective_Plane(3)", 13, 13, (2, 2, 6)),
        ("universal:4", 4, 16, (2, 2, 4)),
        ("warmuth", 10, 5, (2, 3, 4)),
    ],
)
def test_known_sizes_and_numbers(spec, concepts, points, numbers):
    H = load_class(spec)
    assert (len(H), len(H.points)) == (concepts, points)
    assert tuple(number(H).value for number in (vc_dimension, littlestone_dimension, hollow_star_number)) == numbers


def test_squares_have_the_published_vc_dimensions():
    """McDonald, Sahay and Wyman, arXiv:2210.03789."""
    assert [vc_dimension(families.squares(q)).value for q in (5, 7, 11, 13, 23)] == [2, 2, 3, 3, 4]
    assert next(iter(families.squares(7))) == set("0124")


def test_names_say_what_a_concept_is():
    monomials = dict(zip(families.monomials(3).names, families.monomials(3), strict=True))
    assert monomials["1*0"] == {"100", "110"}
    assert list(families.thresholds(3)) == [{"1", "2"}, {"2"}, set()]
    assert ["(1,2)", "(1,3)", "(2,2)", "(2,3)"] in families.rectangles(2, 3)
    assert len(load_class("rectangles:2x3")) == 3 * 6


@pytest.mark.parametrize("q", [2, 4, 5, 8, 9, 16])
def test_any_two_lines_of_a_plane_meet_once(q):
    lines = families.projective_plane(q).matrix().astype(int)
    assert np.array_equal(lines @ lines.T, 1 + q * np.eye(q * q + q + 1))


def test_halfplanes_agree_with_a_search_over_lines():
    sites = list(product(range(1, 4), range(1, 5)))
    lines = product(range(-6, 7), range(-6, 7), range(-43, 44))
    cuts = {frozenset(f"({x},{y})" for x, y in sites if a * x + b * y > c) for a, b, c in lines}
    assert set(families.halfplanes(3, 4)) == cuts


def test_halfplanes_are_exact_on_rational_points():
    assert len(families.halfplanes([(0, 0), (0.1, 0.3), ("1/3", 1)])) == 6
    nearly_collinear = families.halfplanes([(0, 0), (1, 1), (10**30, 10**30 + 1)])
    assert {len(h) for h in nearly_collinear} == {0, 1, 2, 3}
    assert all(pair in nearly_collinear for pair in combinations(nearly_collinear.points, 2))


@pytest.mark.parametrize("family", sorted(set(families.FAMILY_BY_NAME) - {"warmuth", "sparse"}))
def test_a_huge_member_of_a_family_is_refused(family):
    with pytest.raises(InputError, match="the limit"):
        load_class(f"{family}:{10**30}")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("cube:60", "the limit"),
        ("sparse:1000000,500000", "the limit"),
        ("threshold:8", "Did you mean thresholds:T"),
        ("sparse:10", "Write sparse:N,K"),
        ("cube:2.5", "whole numbers"),
        ("cube:0", "1 or more"),
        ("sparse:3,10", "number of points first"),
        ("projective-plane:6", "not a prime power"),
        ("missing.csv", "Cannot read missing.csv"),
        ("missing.py:H", "no file missing.py"),
    ],
)
def test_a_bad_class_argument_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        load_class(spec)


def test_a_class_from_a_python_file(tmp_path, capsys):
    script = tmp_path / "mine.py"
    script.write_text("from exactstab import families\nprint('hi')\nH = families.cube(2)\ndef bad(): 1 / 0\n")
    H = load_class(f"{script}:H")
    assert (H, H.table().source, capsys.readouterr().out) == (families.cube(2), "H in mine.py", "")
    assert get_source_file(f"{script}:H") == str(script)
    with pytest.raises(InputError, match=r"Write .*mine.py:H"):
        load_class(f"{script}:G")
    with pytest.raises(InputError, match="line 4: ZeroDivisionError"):
        load_class(f"{script}:bad")
