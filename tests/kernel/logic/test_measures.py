"""Numbers of a class as the coordinates of a counterexample."""

import pytest

from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.measures import check_point
from exactstab.kernel.logic.terms import number
from tests.fixtures.write import get_certificate_path


def read_measure(name):
    return decode_certificate(get_certificate_path(1, name).read_bytes())


@pytest.mark.parametrize(("name", "expected"), [("witness", 2), ("witness_check", 1), ("witness_check_refuted", 0)])
def test_a_coordinate_must_equal_the_certified_number(name, expected):
    measures = {"k": read_measure(name)}
    check_point(measures, {"k": number(expected)})
    with pytest.raises(Rejected, match=f"class's k: got {expected + 1}"):
        check_point(measures, {"k": number(expected + 1)})


@pytest.mark.parametrize(
    ("names", "message"), [(["analysis"], "not several"), (["witness", "witness_star_bound"], "not those of one class")]
)
def test_ambiguous_measures_are_rejected(names, message):
    with pytest.raises(Rejected, match=message):
        check_point({name: read_measure(name) for name in names}, {})
