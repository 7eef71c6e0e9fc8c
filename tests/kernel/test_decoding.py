"""Bytes that are not a certificate of a known kind and format are an input error."""

import pytest

from exactstab.kernel.decoding import decode_certificate
from exactstab.kernel.errors import InputError


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "truncated"),
        (b"{}", "missing required field `format`"),
        (b'{"format": 0}', "it has format 0"),
        (b'{"format": 3}', "it has format 3, and this exactstab reads formats 1 to 2"),
        (b'{"format": 1, "kind": "poem"}', "Invalid value 'poem'"),
        (b'{"format": 1, "kind": "claim", "comment": ""}', "unknown field `comment`"),
    ],
)
def test_invalid_bytes_are_refused(data, message):
    with pytest.raises(InputError, match=message):
        decode_certificate(data)
