"""A small certificate cannot make the kernel do unbounded work."""

import pytest

from exactstab.kernel.errors import Rejected
from exactstab.kernel.logic.rules import Enclose, Identity
from exactstab.kernel.logic.statements import Statement, judge_statement
from exactstab.kernel.logic.terms import ONE, ZERO, SizeLimitError, eq, lt, make_term, variable
from tests.support.proof_steps import ProofDraft, inv, x


def replay_step(rule, **fields):
    draft = ProofDraft()
    draft.add_step(rule, **fields)
    judge_statement(Statement((), ()), "unknown", draft.build_proof())


def test_a_common_factor_with_a_huge_cofactor_is_not_divided_out():
    unknowns = list(map(variable, "abcd"))
    large, small = (make_term("*", *(v**k - 1 for v in unknowns)) for k in (1000, 1))
    with pytest.raises(Rejected, match="not identical"):
        replay_step(Identity, conclusion=eq(inv(large), inv(small)), nonzero=[large, small])


def test_long_names_count_towards_the_size_of_a_term():
    term = variable("x" * 60_000)
    with pytest.raises(SizeLimitError, match="too large"):
        make_term("+", *[term] * 1000)


def test_a_product_has_few_enough_factors_to_differentiate():
    with pytest.raises(SizeLimitError, match="too many arguments"):
        make_term("*", *[x] * 30_000)


def test_the_work_of_an_enclosure_is_bounded():
    claim = lt(0, make_term("+", *(x**k for k in range(300))))
    with pytest.raises(SizeLimitError, match="too much work"):
        replay_step(Enclose, conclusion=claim, box=[("x", ZERO, ONE)], splits=[0] * 99 + [-1] * 100, precision=2**14)
