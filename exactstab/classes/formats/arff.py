"""Weka's ARFF with two-valued attributes. The instances are the concepts, and the attributes the points."""

import re
from collections.abc import Iterator

import numpy as np

from exactstab.classes import labels
from exactstab.classes.formats import grid, text
from exactstab.classes.formats.base import FileFormat, ParsedFile, ReadOptions
from exactstab.classes.incidence import Incidence, Matrix
from exactstab.errors import InputError

_TOKEN = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|[^,\s{}%]+|[{}]|%.*""")


def read_arff(data: bytes, options: ReadOptions) -> ParsedFile:
    """scipy's reader is not used: it rejects sparse instances, and drops surplus values without an error."""
    text.check_concept_lines(data)
    names, domains, lines = list[str](), list[list[str]](), _iterate_tokens(data)
    for number, (keyword, *rest) in lines:
        match keyword.lower(), rest:
            case "@attribute", [name, *kind] if re.fullmatch(r"(?i)\{ .+ \}|numeric|integer|real", " ".join(kind)):
                names.append(name)
                domains.append(kind[1:-1])
            case "@data", []:
                grid.check_cell_count((text.count_lines(data) - number) * len(names))
                break
            case other, _ if other != "@relation":
                raise InputError(f"Line {number} is not @relation, @data, or a nominal or numeric @attribute.")
    defaults = {str(index): domain[0] if domain else "0" for index, domain in enumerate(domains)}
    rows = [_parse_instance(number, tokens, defaults) for number, tokens in lines]
    if not rows:
        raise InputError("It has no instances after @data, so the class has no concepts.")
    columns = list(map(_parse_column, names, domains, zip(*rows, strict=True), strict=True))
    has_nominal = not all(labels.is_label(value) for domain in domains for value in domain)
    notes = ["of two values that are not labels, the second declared is positive"] * has_nominal
    return ParsedFile(Incidence.from_matrix(np.column_stack(columns)).with_names(names), notes)


def _iterate_tokens(data: bytes) -> Iterator[tuple[int, list[str]]]:
    for number, line in text.iterate_content(data, ("%", "```")):
        if tokens := [token.strip("'\"") for token in _TOKEN.findall(line) if token[0] != "%"]:
            yield number, tokens


def _parse_instance(number: int, tokens: list[str], defaults: dict[str, str]) -> list[str]:
    """A value for each attribute. In a sparse instance, an omitted value is 0 or the first declared one."""
    if tokens[0] == "{":
        entries = dict(zip(tokens[1:-1:2], tokens[2:-1:2], strict=False))
        if tokens[-1] != "}" or 2 * len(entries) + 2 != len(tokens):
            raise InputError(f"Line {number} is not a sparse instance with distinct indices.")
        tokens = list((defaults | entries).values())
    if len(tokens) != len(defaults):
        raise InputError(f"Line {number} has {len(tokens)} values for {len(defaults)} attributes.")
    return tokens


def _parse_column(name: str, domain: list[str], cells: tuple[str, ...]) -> Matrix:
    """Labels have their usual meaning. Of two other nominal values, the second declared is positive."""
    subject = f"The attribute {text.quote_text(name)}"
    if len(domain) > 2:
        raise InputError(f"{subject} has {len(domain)} values. Multiclass data is not supported; binarize it.")
    if domain and (undeclared := {*cells} - {*domain, "?"}):
        raise InputError(f"{subject} has the undeclared value {text.quote_text(min(undeclared))}.")
    values = [*domain, *cells]
    is_signed = sorted(labels.parse_label(value) == 1 for value in domain if labels.is_label(value)) == [False, True]
    if len(domain) == 2 and not is_signed and not any(map(labels.is_missing, {*values})):
        return np.isin(cells, domain[1:])
    return np.isin(cells, [*labels.select_positives(values, lambda _: subject)])


FORMAT = FileFormat(
    name="arff",
    description="ARFF with a concept in each row",
    suffixes=(".arff",),
    signature=rb"(?i)\s*+(?:%[^\r\n]*+\s*+)*+@relation\s[^@]*+@attribute\s",
    options=("concepts",),
    read=read_arff,
)
