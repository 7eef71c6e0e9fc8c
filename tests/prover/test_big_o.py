"""Claims f = O(g), and their certificates."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from exactstab import Rejected, prove, verify
from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.logic.terms import make_term, variable
from exactstab.prover.builder.facts import save_bindings, save_statement
from exactstab.syntax import read_statement

RANGE = ["n >= 4", "0 < delta <= 1/e"]


@pytest.fixture(scope="module")
def proved_order():
    return prove("log(5*n^3/delta) = O(log(n/delta))", RANGE, time_limit=60)


@pytest.fixture(scope="module")
def refuted_order():
    return prove("log(n)*log(n/delta) = O(log(n^3/delta))", RANGE, time_limit=60)


def test_a_constant_is_proved(proved_order, tmp_path):
    assert proved_order
    assert 3 <= Fraction(proved_order.constant) <= Fraction(31, 10)
    assert verify(proved_order.save(tmp_path / "order.tex")[0])
    assert "c = 3 works" in str(proved_order)


def test_a_dropped_log_is_caught(refuted_order, tmp_path):
    assert (refuted_order.status, refuted_order.constant) == ("refuted", None)
    assert "c" in refuted_order.counterexample["n"]
    assert verify(refuted_order.save(tmp_path / "order.tex")[0])
    assert "No constant works" in (tmp_path / "order.tex").read_text()


@pytest.mark.parametrize(
    ("claim", "given", "integers", "status"),
    [
        ("-n^2 <= O(n)", "n >= 1", "", "proved"),
        ("-n^2 = O(n)", "n >= 1", "", "refuted"),
        (r"(c + 1)^2 = c^2 + \mathcal{O}(c)", "c >= 1", "", "proved"),
        ("1 = O(log(n))", "n >= 1", "", "refuted"),
        ("log(1/eps)/eps = O(1/eps)", "0 < eps < 1", "", "refuted"),
        ("log(log(n)) = O(1)", "n >= 16", "n", "refuted"),
        ("sum(k, k, 1, n) = O(n)", "n >= 1", "n", "refuted"),
        ("sum(1/k, k, 1, n) = O(sqrt(log(n)))", "n >= 3", "n", "refuted"),
        ("log(n!) = O(n)", "n >= 2", "n", "refuted"),
        ("n/n = O(1)", "n >= 0", "", "undefined"),
        ("x = O(1)", "x > 1, x < 0", "", "vacuous"),
    ],
)
def test_statuses(claim, given, integers, status):
    assert prove(claim, given, integers=integers, time_limit=60).status == status


def assert_rejected(certificate, message, **changes):
    with pytest.raises(Rejected, match=message):
        accept_certificate(replace(certificate, **changes), 0)


def test_a_false_constant_is_rejected(proved_order):
    assert_rejected(proved_order.certificate, "does not show", constant="2")
    assert_rejected(proved_order.certificate, "only a proof has a constant", status="unknown")
    assert_rejected(proved_order.certificate, "only a refutation has a path", status="refuted", constant=None)
    assert_rejected(proved_order.certificate, "not of the form", symbol="n")
    assert_rejected(proved_order.certificate, "`trusts`", trusts=("z3",))


def test_a_false_path_is_rejected(refuted_order):
    certificate, path = refuted_order.certificate, refuted_order.certificate.evidence.path.read_bindings()
    assert_rejected(certificate, "assumes too much", fails_from="1")
    assert_rejected(certificate, "not the one that was checked", counterexample={"n": "4", "delta": "1/e"})
    for other, message in [
        ({"n": path["n"]}, "does not match the variables"),
        (path | {"n": variable("c")}, "does not show"),
        (path | {"n": variable("delta")}, "more than the constant"),
        (path | {"n": make_term("apply", label="a")}, "more than the constant"),
    ]:
        assert_rejected(certificate, message, evidence=replace(certificate.evidence, path=save_bindings(other)))


@pytest.mark.parametrize(
    ("claim", "given", "message"),
    [
        ("n <= c*delta", RANGE, "not of the form"),
        ("n < c*abs(delta)", RANGE, "not of the form"),
        (["n <= c*abs(delta)", "n <= 1"], RANGE, "not of the form"),
        ("c*n <= c*abs(delta)", RANGE, "stands elsewhere"),
        ("n <= c*abs(delta)", [*RANGE, "c <= n"], "stands elsewhere"),
    ],
)
def test_a_claim_that_is_not_monotone_in_the_constant_is_rejected(refuted_order, claim, given, message):
    assert_rejected(refuted_order.certificate, message, input=save_statement(read_statement(claim, given, ())))
