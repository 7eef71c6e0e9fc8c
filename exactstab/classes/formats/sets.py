"""A set per line, as in the FIMI repository's `.dat` files."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain

from exactstab.classes import labels
from exactstab.classes.formats import hmetis, records, text
from exactstab.classes.formats.base import AmbiguousFormatError, FileFormat, FormatEvidence, ParsedFile, ReadOptions
from exactstab.classes.incidence import Incidence, are_default_names, find_duplicate
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

_LABELLED_ROW = re.compile(r"(?i)(?:\D\S* )?[01]{2,}|\D\S*(?: (?:[01]|-1|true|false|yes|no|(?-i:[TF])))++")
_PLAIN_NAME = re.compile(r"[^\W_][^|*?:;=<>→]*(?<![.!])|-\d+|\(.*\)|'.*'")

_REPEATED_ENTRY = (
    "repeats an entry, as binary or multiclass labels do. Write binary labels as 0,1,1, or add --format sets."
)
_PARTIAL_ROW = re.compile(r"[01+−*?-]*[*?][01+−*?-]*")
_ITEMS_AS_NAME = re.compile(r"\d+[\s,]+[\d#].*")  # the part before the colon of `1 2 #SUP: 4`
_DICTIONARY_ITEM = re.compile(r"""('.*'|".*"|\w+) *: *(?:-?[01]|True|False)""")


def read_sets(data: bytes, options: ReadOptions) -> ParsedFile:
    text.check_concept_lines(data)
    lines = records.Records(data)
    if not options.is_declared:
        _check_grammar(lines, data, options)
    has_markup = any(line.bracket or line.name for line in lines.sample)  # then the empty set is `{}`
    blanks = deque(() if has_markup else (n for n, line in enumerate(text.iterate_lines(data), 1) if line == "\n"))
    names: list[str | None] = []
    notes: list[str] = []

    def iterate_sets() -> Iterator[list[str]]:
        for number, fields, name, _ in lines:
            while blanks and blanks[0] < number:
                if (blank := blanks.popleft()) > 1 and not options.is_declared:
                    raise AmbiguousFormatError(
                        f"Line {blank} is blank. Delete it, or add --format sets to read it as the empty set."
                    )
                notes[:] = notes or [f"blank line {blank} taken as the empty set"]
                names.append(None)
                yield []
            names.append(name)
            yield fields

    incidence = Incidence.from_sets(iterate_sets())
    if blanks:
        notes.append("blank lines at the end skipped, since the empty set is written {}")
    if not options.is_declared:
        records.check_spelling(incidence.points, "sets")
    return ParsedFile(incidence.with_names(names=(name or f"h{n}" for n, name in enumerate(names, 1))), notes)


def _check_grammar(lines: records.Records, data: bytes, options: ReadOptions) -> None:
    """Lines outside braces must not be rows of values, edges, counts or prose."""
    _check_matrix(lines.sample)
    for line in lines.sample:
        if _ITEMS_AS_NAME.fullmatch(line.name or "") or any(map(_DICTIONARY_ITEM.fullmatch, line.fields)):
            raise InputError(f"Line {line.number} has values after a colon. List only the points of each set.")
    rows = [line for line in lines.sample if line.bracket in ("", "(", "[")]
    bare = [row.fields for row in rows if not row.bracket and not row.name]
    points, widths = {x for row in rows for x in row.fields}, {len(row.fields) for row in rows}
    records.check_integers(sorted(points), "sets")
    for point in sorted(points):
        if labels.is_missing(point) or not _PLAIN_NAME.fullmatch(point):
            raise InputError(f"{text.quote_text(point)} is not a word or an integer. For a name, add --format sets.")
    if (heading := lines.find_heading()) and not heading[0].bracket:
        raise InputError(f"Line {heading[0].number} has words above numbers. Put # before a title.")
    only_labels, repeating = all(map(labels.is_label, points)), [x for x in rows if find_duplicate(x.fields)]
    if repeating and (len(widths) == 1 or only_labels):
        raise InputError(f"Line {repeating[0].number} {_REPEATED_ENTRY}")
    if only_labels and points and len(widths) == 1:
        raise AmbiguousFormatError("Its entries may be labels or points. Add --format table or sets.")
    is_matrix = len(bare) == len(lines.sample) and len(widths) == 1
    if is_matrix and all(_LABELLED_ROW.fullmatch(" ".join(fields)) for fields in bare):
        raise InputError("Its lines are rows of labels, not sets of points.")
    if options.evidence is FormatEvidence.NONE and rows:
        if not all(map(str.isdecimal, chain(*bare))) or all(re.fullmatch("[01]{2,}", x) for x in points):
            raise InputError("A set without braces or a name must list integers, not words or bit strings.")
        if is_matrix and widths == {2}:
            raise InputError("A list of pairs is an edge list.")
        if is_matrix and widths == {1} and len(points) > 1 and len(set(map(len, points))) == 1:
            if len(min(points)) > 2 or re.fullmatch(r"0\d", min(points)):
                raise AmbiguousFormatError(
                    "Each line may be a string of multiclass labels, which are not supported. "
                    "For sets of one point, add --format sets."
                )
        if len(bare) > 2 and len(widths) > 1 and all(fields[0] == str(len(fields) - 1) for fields in bare):
            raise AmbiguousFormatError("Each line may begin with its size. Delete the sizes, or add --format sets.")
    if hmetis.is_hmetis(data):
        raise AmbiguousFormatError("Its first line may be a set or a header. Add --format sets or --format hmetis.")
    if options.evidence is FormatEvidence.NONE and bare and len(bare[0]) <= 2:
        if str(sum(1 for _ in text.iterate_content(data)) - 1) in bare[0]:
            raise AmbiguousFormatError(
                "Its first line may hold counts. Delete it or, if it is a set, add --format sets."
            )


def _check_matrix(lines: list[records.Record]) -> None:
    """Refuse lines of one length that hold the values of functions, not the points of sets."""
    if len(lines) < 2 or len({len(line.fields) for line in lines}) > 1:
        return
    for line in lines:
        if find_duplicate(line.fields):
            error_type = AmbiguousFormatError if line.bracket == "{" else labels.NonBinaryDataError
            raise error_type(f"Line {line.number} {_REPEATED_ENTRY}")
    rows = [line.fields for line in lines if line.bracket in ("", "(", "[")]
    for value in chain(*rows):
        if labels.is_missing(value) or _PARTIAL_ROW.fullmatch(value) or (labels.is_real(value) and "," not in value):
            raise labels.NonBinaryDataError(
                f"{'Real-valued' if labels.is_real(value) else 'Partial'} data such as {text.quote_text(value)} "
                "is not supported. For a name, add --format sets."
            )
    if records.are_permutations(rows):
        raise labels.NonBinaryDataError(
            "Its lines are permutations of one another. Multiclass data is not supported. For sets, add --format sets."
        )


def _list_point_runs(data: bytes) -> Iterator[list[str]]:
    return (fields for _, fields, _, _ in records.Records(data))


def write_sets(table: ClassTable) -> bytes:
    if unused := [point for point, holders in zip(table.points, table.holders, strict=True) if not holders]:
        raise InputError(f"the point {text.quote_text(unused[0])} is in no set")
    points = list(map(records.quote_name, table.points))
    lines = [" ".join(points[x] for x in concept) for concept in table.concepts]
    is_bare = all(map(str.isdecimal, points)) and not all(map(labels.is_label, points))
    lines = [line if is_bare and line else f"{{{line}}}" for line in lines]
    if not are_default_names(table.names):
        lines = [f"{records.quote_name(name)}: {line}" for name, line in zip(table.names, lines, strict=True)]
    return "\n".join([*lines, ""]).encode()


FORMAT = FileFormat(
    name="sets",
    description="a set per line",
    suffixes=(".dat", ".sets", ".fimi"),
    is_inferred=True,
    read=read_sets,
    write=write_sets,
    list_point_runs=_list_point_runs,
)
