"""Each kind of evidence names the theorems that it depends on."""

import re
from pathlib import Path
from typing import get_args

import pytest

from exactstab import families
from exactstab.kernel.classes import theorems
from exactstab.kernel.classes.list_bounds import ListBound, LowerBound, UpperBound
from exactstab.kernel.classes.list_intervals import derive_list_interval
from exactstab.kernel.classes.theorems import ClassCertificate
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget

ROOT = Path(__file__).parents[3]


def test_each_reference_to_the_docs_names_a_heading():
    references = {value.reference for value in vars(theorems).values() if isinstance(value, theorems.UncheckedTheorem)}
    links = [reference.split("#") for reference in references if reference.startswith("docs/")]
    assert links
    for page, anchor in links:
        headings = re.findall(r"^#+ (.*)", (ROOT / page).read_text(encoding="utf-8"), re.MULTILINE)
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("bound_type", get_args(LowerBound | UpperBound))
def test_each_list_bound_names_a_theorem(bound_type):
    assert bound_type.theorems


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("witness", 1, set()),
        ("proper_witness", 1, {theorems.RESTRICTED_INVERSE}),
        ("vc", 2, {theorems.LISTS_BY_VC}),
        (
            "hollow_star",
            3,
            {theorems.LISTS_BY_HOLLOW_STAR, theorems.REPAIRED_HOLLOW_STARS, theorems.RESTRICTED_INVERSE},
        ),
    ],
)
def test_each_lower_bound_on_the_list_number_names_its_theorems(name, value, expected):
    interval = derive_list_interval(families.warmuth().table(), {name: value}, proper=True)
    assert interval.lower == 2
    assert expected | {theorems.INSTABILITY, theorems.INVERSE_STABILITY} <= {*interval.theorems}


def test_proper_numbers_give_no_bound_for_unrestricted_outputs():
    lower_bounds = {"proper_witness": 4, "hollow_star": 6}
    assert derive_list_interval(families.singletons(6).table(), lower_bounds, proper=False).lower == 1


def test_the_base_classes_state_no_theorems_and_no_bound():
    with pytest.raises(NotImplementedError):
        ClassCertificate(format=1).collect_theorems()
    with pytest.raises(NotImplementedError):
        ListBound().compute_value(ListTask(families.cube(1).table(), None), StepBudget())


def test_the_first_upper_bound_that_meets_the_lower_bound_is_named():
    interval = derive_list_interval(families.cube(3).table(), {"vc": 3}, proper=False)
    assert (interval.lower, interval.upper) == (3, 3)
    assert interval.theorems[-2:] == (theorems.COLORING, theorems.DISTINCT_POINTS)
