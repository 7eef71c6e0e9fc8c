"""The spellings of the two labels, and of a value that is missing."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from exactstab.errors import InputError

_WORDS = {"+": 1, "-": -1, "true": 1, "false": 0, "yes": 1, "no": 0, "t": 1, "f": 0, "y": 1, "n": 0}
_WORDS |= {"wahr": 1, "falsch": 0, "vrai": 1, "faux": 0, "verdadero": 1, "falso": 0}  # localized Excel
_NUMERAL = re.compile(r"([+-]?[01])(?:[.,]0*)?(?:e[+-]?0+)?")
_DASHES = str.maketrans("−–—‐‑", "-----")
_MISSING = re.compile(r"|[?.*∗⋆★⊥]|n/?a|<na>|nan|null|none|-?inf(inity)?|#n/a|#[a-z/0]+[!?]", re.IGNORECASE)
_NUMBER = re.compile(r"[+−-]?(\d+([.,]\d*)?|\.\d+)([eE][+-]?\d+)?")
_FRACTION = re.compile(r"-?\d+/\d+")

SPELLINGS = "0/1, +/-, -1/+1 or true/false"


class NonBinaryDataError(InputError):
    """The data is partial, multiclass or real-valued."""


def select_positives(cells: Iterable[str], locate_cell: Callable[[str], str]) -> set[str]:
    """The positive labels among `cells`, which must all be labels.

    They may have only one of 0, -1 and -, since a second may mean "missing". `locate_cell` gives the location
    of a cell for the error message.
    """
    positives, negatives = set(), set()
    for cell in dict.fromkeys(cells):
        if (label := parse_label(cell)) is None:
            content = f"holds {cell[:40]!r}" if cell else "is empty"
            error_type = NonBinaryDataError if is_missing(cell) or is_number(cell) else InputError
            raise error_type(f"{locate_cell(cell)} {content}. {_explain_invalid(cell)}")
        if label == 1:
            positives.add(cell)
        else:
            negatives.add("-" if label and len(cell) == 1 else str(label))
        if len(negatives) > 1:
            raise NonBinaryDataError(
                f"{locate_cell(cell)}: {' and '.join(sorted(negatives, reverse=True))} both occur, which makes "
                "three labels. Partial and multiclass data are not supported: write the negative label in one way."
            )
    return positives


def parse_label(cell: object) -> int | None:
    """1 for a positive label, 0 or -1 for a negative one, and None for anything else.

    Beside -1, a 0 usually means "undefined" or "missing", so callers keep the two apart and refuse a mix.
    """
    return _parse_label_text(str(cell))


def is_label(cell: object) -> bool:
    return parse_label(cell) is not None


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds what R, pandas or a spreadsheet writes for no value."""
    return _MISSING.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_fraction(cell: str) -> bool:
    return _FRACTION.fullmatch(cell) is not None


def parse_number(cell: str) -> float:
    return float(cell.replace(",", ".").translate(_DASHES))


def is_real(cell: str) -> bool:
    """Whether a cell is a number that is not an integer."""
    return is_number(cell) and not parse_number(cell).is_integer()


def _explain_invalid(cell: str) -> str:
    """The kind of data that a cell which is not a label indicates, and the remedy."""
    if is_missing(cell):
        return "Partial concepts (missing labels) are not supported. Give a label for every point."
    if is_real(cell) or is_fraction(cell):
        return f"Real-valued data is not supported. Use {SPELLINGS}."
    return (
        f"{'' if is_number(cell) else 'It is not a binary label. '}Multiclass data is not supported. Use {SPELLINGS}."
    )


@lru_cache(maxsize=256)
def _parse_label_text(text: str) -> int | None:
    text = unicodedata.normalize("NFKC", text).strip().lower().translate(_DASHES)
    numeral = _NUMERAL.fullmatch(text)
    return int(numeral[1]) if numeral else _WORDS.get(text)
