"""Lines that list names, as in set files and edge lists."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple

from exactstab.classes import labels
from exactstab.classes.formats.text import SAMPLE_SIZE, infer_delimiter, iterate_lines, quote_text
from exactstab.errors import InputError

_STRING = r'"(?:[^"]|"")*+"'
_GROUP = re.compile(rf"{_STRING}|\([^()]*+\)")
_MARKUP = re.compile(r'["(\[{}\]#%:=∅`]')
# An error value of a spreadsheet, such as #N/A, does not begin a comment.
_COMMENT = re.compile(rf"^(?!#N/A\b|#[A-Z/0]+[!?])(?:[#%]|```).*|({_STRING})|\s#(?:\s.*|$)")
_NAME = re.compile(rf'({_STRING}|[^":={{]++)(?::(?=[\s{{\[]|$)|=(?=[\s{{\[]))\s*')
_BRACKETED = re.compile(r"(?:\{(.*)\}|\[(.*)\]|frozenset\(\{(.*)\}\)|(?:set|frozenset)?\(([^()]*)\)|∅)[,;]?")
_ATTRIBUTES = re.compile(r"(?<=\S)[\s,;]\{(?:['\"].*)?\}$")
_STRAY = re.compile(rf'(?!{_STRING}$)(?:["{{\[]|[^{{\[]*["}}\]]$)')
_NUMBERS = re.compile(r"[\d\s,;.-]*")
_DECIMAL_COMMA = re.compile(r"\d,\d++[ \t;]++\d|\d[ \t;]++\d++,\d")  # a comma beside another delimiter
_ELLIPSIS = re.compile(r"\.\.|[…⋯]|\\[lc]?dots")
_BARE = re.compile(r"[^\s,;\"()\[\]{}#%:=∅`]+")


type RecordParts = tuple[int, list[str], str | None, str]  # a `Record` as a plain tuple, for speed


class Record(NamedTuple):
    number: int
    fields: list[str]
    name: str | None  # what precedes a colon or an equals sign
    bracket: str  # the first character of a line in brackets


class Records:
    """The lines of a file, split at its delimiter, without comments and blank lines."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        contents = filter(None, (_unwrap_line(line.strip())[0] for line in iterate_lines(data)))
        sample = [_GROUP.sub("0", content) for content in islice(contents, SAMPLE_SIZE)]
        if all(map(_NUMBERS.fullmatch, sample[len(sample) // 2 :])):
            delimiter = r"\s;" if b"," in data and _DECIMAL_COMMA.search("\n".join(sample)) else ""
        else:
            delimiter = infer_delimiter(sample, "\t;, ", _is_clean_split).strip(" ")
        fields = [x.strip() for row in sample if delimiter and delimiter in row for x in row.split(delimiter)]
        self._delimiter = delimiter if fields or len(delimiter) > 1 else ""  # empty: any of them delimits
        self._forbids_spaces = bool(self._delimiter) and " " not in "".join(fields)
        self._field = re.compile(rf"(?:{_GROUP.pattern}|[^{self._delimiter or r'\s,;'}])++")
        self.sample = [Record(*record) for record in islice(self, SAMPLE_SIZE)]

    def __iter__(self) -> Iterator[RecordParts]:
        delimiter, has_markup = self._delimiter, _MARKUP.search
        has_commas = b"," in self._data or b";" in self._data
        for number, line in enumerate(iterate_lines(self._data), 1):
            if delimiter or has_markup(line):
                content, name, bracket = _unwrap_line(line.strip())
                fields = self._split_fields(number, content)
                if fields or name or bracket:
                    yield number, fields, name, bracket
            elif fields := (line.replace(",", " ").replace(";", " ") if has_commas else line).split():
                yield number, fields, None, ""

    def _split_fields(self, number: int, content: str) -> list[str]:
        fields = list(filter(None, map(str.strip, self._field.findall(content))))
        if stray := next(filter(_STRAY.match, fields), None):
            raise InputError(
                f"Line {number} has a stray quote or bracket in {quote_text(stray)}. "
                "Give one set or edge on each line, and put such a name in double quotes."
            )
        if self._forbids_spaces and len(fields) == 1 and " " in _GROUP.sub("", fields[0]):
            raise InputError(f"Line {number} has spaces, not {self._delimiter!r}. Use one delimiter.")
        return list(map(_unquote_name, fields))

    def find_heading(self, field_count: int | None = None) -> list[Record]:
        """The lines of words above lines of numbers, judged by the first `field_count` fields of each."""
        top = [*takewhile(lambda x: x.fields and not any(map(labels.is_number, x.fields[:2])), self.sample)]
        below = {field for record in self.sample[len(top) :] for field in record.fields[:field_count]}
        words = [field for record in top for field in record.fields[:2]]
        return top if below and all(map(labels.is_number, below)) and len(set(words)) == len(words) else []


def _is_clean_split(fields: list[str]) -> bool:
    return len(fields) > 1 and not re.search("[\t;,]", "".join(fields))


def _unwrap_line(line: str) -> tuple[str, str | None, str]:
    """`h: {1, 2}  # note` as its content `1, 2`, its name, and its opening bracket."""
    if not _MARKUP.search(line):
        return line, None, ""
    line, name = _COMMENT.sub(lambda match: match[1] or "", line).strip(), None
    if line[:1] not in "{[(" and (named := _NAME.match(line)):
        line, name = line[named.end() :], _unquote_name(named[1].strip())
    if bracketed := _BRACKETED.fullmatch(line):
        return "".join(bracketed.groups("")), name, line[0]
    return _ATTRIBUTES.sub("", line) if line.endswith("}") else line, name, ""


def _unquote_name(field: str) -> str:
    return field[1:-1].replace('""', '"') if field.startswith('"') else field


def quote_name(name: str) -> str:
    return name if _BARE.fullmatch(name) else '"' + name.replace('"', '""') + '"'


def are_permutations(rows: Sequence[Sequence[str]]) -> bool:
    """Whether `rows` list the same three or more values in different orders, and so would all be one set."""
    return len(set(map(frozenset, rows))) == 1 < len(set(map(tuple, rows))) and len(rows[0]) > 2


def check_integers(names: Iterable[str], format_name: str) -> None:
    """Refuse a real number in the position of a name."""
    if name := next(filter(labels.is_real, names), None):
        raise InputError(f"Real-valued data such as {name} is not supported. For a name, add --format {format_name}.")


def check_spelling(points: Sequence[str], format_name: str) -> None:
    """Refuse a name that is more likely a typing error than a separate point."""
    remedy = f"Correct it, or add --format {format_name} to take every name literally."
    spellings = {point: point for point in points if point.isdecimal() and point.isascii()}
    words = [point for point in points if point not in spellings]
    is_numbered = bool(spellings) and all(labels.is_missing(word) or word.lower() == "total" for word in words)
    for word in words:
        if is_numbered or (word.startswith("#") and labels.is_missing(word)):
            raise InputError(f"{quote_text(word)} stands among numbered points, or is an error value. {remedy}")
        if _ELLIPSIS.search(word):
            raise InputError(f"{quote_text(word)} stands for names that are omitted. {remedy}")
        key = unicodedata.normalize("NFKC", word).casefold()
        key = (
            f"{labels.parse_number(word):.17g}"
            if labels.is_number(word) and not labels.is_real(word)
            else key.removesuffix(".")
        )
        if (len(word) > 1 or word.isdecimal()) and (other := spellings.setdefault(key, word)) != word:
            raise InputError(f"Both {quote_text(other)} and {quote_text(word)} occur. {remedy}")
