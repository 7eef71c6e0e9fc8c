"""From bytes to lines of text, within limits."""

import unicodedata
from collections.abc import Callable, Iterator
from io import BytesIO, TextIOWrapper

from exactstab.classes.incidence import check_size
from exactstab.errors import InputError

MAX_LINES = 10_000_000
MAX_LINE_LENGTH = 20_000_000
MAX_SEPARATORS = 60_000_000
COMMENTS = ("#", "```")  # the second is the fence of a table that was copied from Markdown
SAMPLE_SIZE = 1000  # the delimiter and the heading are inferred from this many lines


def check_text(data: bytes) -> None:
    """Refuse what is not UTF-8 text, or would take long to split."""
    for count, limit, unit in (
        (count_lines(data), MAX_LINES, "lines"),
        (len(data) - len(data.translate(None, b",;\t |")), MAX_SEPARATORS, "separators"),
    ):
        if count > limit:
            raise InputError(f"It has more than {limit:,} {unit}, the limit. Use a smaller class.")
    try:
        data.decode()
        offset = data.find(b"\0")
    except UnicodeDecodeError as error:
        offset = error.start
    if offset >= 0:
        line = data.count(b"\n", 0, offset) + 1
        raise InputError(f"Line {line} is not plain UTF-8 text. Save it as UTF-8 (in Excel: CSV UTF-8).")


def check_concept_lines(data: bytes) -> None:
    """For a format with a line for each concept: refuse too many before reading any."""
    check_size(concepts=count_lines(data) - SAMPLE_SIZE)  # with room for a heading


def count_lines(data: bytes) -> int:
    return max(data.count(b"\n"), data.count(b"\r"))


def iterate_lines(data: bytes) -> Iterator[str]:
    """The lines of checked text, each with `\\n` for whichever line end it had."""
    for line in TextIOWrapper(BytesIO(data), encoding="utf-8-sig"):
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(f"A line has more than {MAX_LINE_LENGTH:,} characters, the limit. Split it.")
        yield line if line.isascii() else unicodedata.normalize("NFC", line)


def iterate_content(data: bytes, comments: tuple[str, ...] = COMMENTS) -> Iterator[tuple[int, str]]:
    """The number and the stripped text of each line that is neither blank nor a comment."""
    numbered = enumerate(map(str.strip, iterate_lines(data)), 1)
    return ((number, line) for number, line in numbered if line and not line.startswith(comments))


def infer_delimiter(lines: list[str], delimiters: str, score_fields: Callable[[list[str]], float]) -> str:
    """The first of the delimiters whose fields score highest. A space stands for any whitespace."""
    return max(delimiters, key=lambda d: sum(score_fields(x.split(d.strip(" ") or None)) for x in lines))


def quote_text(text: str) -> str:
    """Users' text, truncated for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


def describe_heading(unit: str, numbers: list[int]) -> list[str]:
    """A note on the lines or rows above the data, if there are any."""
    if len(numbers) > 1:
        return [f"{unit}s {numbers[0]} to {numbers[-1]} skipped as a heading"]
    return [f"{unit} {number} skipped as a heading" for number in numbers]
