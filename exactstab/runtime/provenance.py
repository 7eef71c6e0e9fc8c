"""Whether exactstab wrote a file. Documents and plots embed a checksum, so that an edit is detected too."""

import re
import zlib
from codecs import BOM_UTF8
from hashlib import sha256
from pathlib import Path

from exactstab.errors import InputError
from exactstab.runtime.files import read_bytes
lazy from exactstab.kernel.decoding import decode_certificate
lazy from exactstab.runtime.legacy_outputs import is_legacy_output

_MARKER_PREFIX = b"exactstab-checksum:"
_MARKER = re.compile(_MARKER_PREFIX + rb"[0-9a-f]{32}")
_TEXT_SUFFIXES = (".tex", ".svg")


def embed_checksum(data: bytes, suffix: str) -> bytes:
    """Add a checksum of `data` as a comment in the format `suffix`: .tex, .svg, .pdf or .png."""
    suffix = suffix.lower()
    data = _normalize_newlines(data, suffix)
    match suffix:
        case ".tex":
            offset = data.index(b"\n")
        case ".pdf":
            offset = data.rindex(b"startxref")  # after every object, so that their offsets stay valid
        case ".png":
            offset = data.rindex(b"IEND") - 4
        case _:
            offset = len(data)
    return data[:offset] + _format_comment(_compute_marker(data), suffix) + data[offset:]


def is_generated_file(path: Path) -> bool:
    """Whether `path` is a certificate, or a document or plot as exactstab wrote it."""
    suffix = path.suffix.lower()
    try:
        data = _normalize_newlines(read_bytes(path), suffix)
        if suffix == ".json":  # the schema has no room for a checksum, and admits no unknown key
            decode_certificate(data.removeprefix(BOM_UTF8))
            return True
    except InputError:
        return False
    if match := _MARKER.search(data):
        return _compute_marker(data.replace(_format_comment(match[0], suffix), b"", 1)) == match[0]
    return is_legacy_output(data, suffix)


def _compute_marker(data: bytes) -> bytes:
    return _MARKER_PREFIX + sha256(data).hexdigest()[:32].encode()


def _format_comment(marker: bytes, suffix: str) -> bytes:
    match suffix:
        case ".tex":
            return b" %% %s" % marker
        case ".pdf":
            return b"%% %s\n" % marker
        case ".png":
            payload = b"Comment\0" + marker
            chunk = b"tEXt" + payload
            return len(payload).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)
        case _:
            return b"<!-- %s -->\n" % marker


def _normalize_newlines(data: bytes, suffix: str) -> bytes:
    """Git's conversion of line endings is not an edit."""
    return data.replace(b"\r\n", b"\n") if suffix in _TEXT_SUFFIXES else data
