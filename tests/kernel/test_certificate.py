"""The base class of certificates, digests, and `require`."""

import pytest

from exactstab.kernel.certificate import Certificate, accept_certificate
from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.terms import lt
from tests.support.proof_steps import create_claim, x


def test_the_base_class_establishes_nothing():
    certificate = Certificate(format=1)
    with pytest.raises(NotImplementedError):
        accept_certificate(certificate, 0)
    with pytest.raises(NotImplementedError):
        assert certificate.settled


def test_the_digest_depends_on_the_claim_but_not_on_the_timing():
    def compute_digest(lower_bound, seconds):
        return accept_certificate(create_claim([], [lt(lower_bound, x)], seconds=seconds), 0).digest

    assert compute_digest(0, 1.5) == compute_digest(0, 2e-7) != compute_digest(1, 1.5)


def test_a_certificate_may_not_state_a_newer_format_than_it_needs():
    with pytest.raises(Rejected, match="format=2, but the content has format 1"):
        accept_certificate(create_claim([], [lt(0, x)], format=2), 0)


def test_require_formats_values_only_on_failure():
    class Unformattable:
        def __format__(self, specification):
            raise LookupError

    require(True, "value={}", Unformattable())
    with pytest.raises(LookupError):
        require(False, "value={}", Unformattable())
    with pytest.raises(Rejected, match=r"^the set \{a\}$"):
        require(False, "the set {a}")
