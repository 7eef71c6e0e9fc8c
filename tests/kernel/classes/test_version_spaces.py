import pytest

from exactstab import HypothesisClass, Rejected, families
from exactstab.kernel.classes import version_spaces
from exactstab.kernel.classes.version_spaces import (
    Closure,
    EvidenceTooLargeError,
    ListTask,
    StepBudget,
    build_poset_levels,
)

EQUAL_POINTS = HypothesisClass.from_rows(["--+", "++-", "+++"]).table()


def test_a_budget_rejects_the_first_step_past_its_limit():
    budget = StepBudget(4)
    budget.spend_steps(2, 1024)
    with pytest.raises(EvidenceTooLargeError, match="max_steps=4"):
        budget.spend_steps(1)


def test_a_level_with_too_many_elements_is_rejected(monkeypatch):
    monkeypatch.setattr(version_spaces, "MAX_ELEMENTS", 7)
    with pytest.raises(EvidenceTooLargeError, match="more than 7 elements: it has at least 8"):
        build_poset_levels(ListTask(families.cube(2).table(), None), 0, StepBudget())


@pytest.mark.parametrize(
    ("outputs", "example", "expected"), [(None, 0, {0, 2}), (None, 4, {4}), (EQUAL_POINTS, 4, {1, 3, 4})]
)
def test_the_closure_adds_the_examples_that_the_outputs_imply(outputs, example, expected):
    """Example 2x is (x, -), and example 2x + 1 is (x, +)."""
    assert Closure(ListTask(EQUAL_POINTS, outputs), StepBudget())([example]) == sum(1 << index for index in expected)


@pytest.mark.parametrize("function", [(1, 0), (0, 0), (-1,), (3,)])
def test_a_malformed_function_is_rejected_with_its_value(function):
    with pytest.raises(Rejected) as error:
        ListTask(EQUAL_POINTS, None).check_function(function)
    assert f"function={function}" in str(error.value)
