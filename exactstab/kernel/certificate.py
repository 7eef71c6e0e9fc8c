"""What every certificate has in common, and the verdict that checking one yields."""

import re
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec

from exactstab.kernel.errors import require

FORMAT_1 = 1  # of a certificate that needs nothing newer
FORMAT_2 = 2  # adds the constant pi, its axioms, and the severity of an erratum
LATEST_FORMAT = FORMAT_2
_NON_SUMMARY_FIELDS = ("input", "evidence")
_TIMING_PATTERN = re.compile(rb'"seconds":[-+.0-9e]+')  # only a key matches, as quotes within strings are escaped


class Record(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A part of a certificate. A key that no check reads is rejected."""

    @property
    def minimum_format(self) -> int:
        """The oldest format that can express this record. A certificate must state exactly that format."""
        return FORMAT_1


def get_minimum_format(*records: Record | None) -> int:
    """The oldest format that can express all of `records`."""
    return max((record.minimum_format for record in records if record), default=FORMAT_1)


class Certificate(Record, frozen=True, kw_only=True, tag_field="kind"):
    """Stated values at the top level, then the `input` they describe and the `evidence` for them."""

    format: int

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def settled(self) -> bool:
        """Whether nothing is stated as an interval or as unknown."""
        raise NotImplementedError

    @property
    def failed(self) -> bool:
        """Whether a claim put forward as true is stated to be refuted, undefined or vacuous."""
        return False

    @property
    def is_conditional(self) -> bool:
        """Whether it rests on an assumption, or on a theorem that no machine checked."""
        return False

    def replay_evidence(self, time_limit: float) -> list[str]:
        """Check every stated value, or raise `Rejected`.

        Returns a sentence for each claim that could not be replayed. `time_limit` holds for each
        exhaustive search; evidence that needs no search is always checked in full.
        """
        raise NotImplementedError

    def check_stated(self, **expected_values: object) -> None:
        """Reject the certificate unless each named field equals the value derived from the evidence."""
        for name, expected in expected_values.items():
            stated = getattr(self, name)
            require(
                stated == expected, "`{}` is not the one that was checked: {!r}, expected {!r}", name, stated, expected
            )

    def summary(self) -> dict[str, Any]:
        """The stated values alone, as plain JSON data."""
        stated = {name: getattr(self, name) for name in self.__struct_fields__ if name not in _NON_SUMMARY_FIELDS}
        return {"kind": self.kind, **msgspec.to_builtins(stated)}


@dataclass(frozen=True)
class Verdict[Kind: Certificate]:
    """An accepted certificate, and the claims in it that were not replayed. Only `accept_certificate` creates one."""

    certificate: Kind
    not_replayed: tuple[str, ...]

    @cached_property
    def digest(self) -> str:
        """SHA-256 of the certificate with its timings set to 0, including those of nested certificates."""
        encoded = msgspec.json.encode(self.certificate, order="sorted")
        return sha256(_TIMING_PATTERN.sub(b'"seconds":0', encoded)).hexdigest()


def accept_certificate[Accepted: Certificate](certificate: Accepted, time_limit: float) -> Verdict[Accepted]:
    """Replay a certificate. With a time limit of 0, exhaustive searches are listed instead of run."""
    expected = certificate.minimum_format
    require(certificate.format == expected, "format={}, but the content has format {}", certificate.format, expected)
    return Verdict(certificate, tuple(certificate.replay_evidence(time_limit)))
