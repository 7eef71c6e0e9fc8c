"""Selecting the format of a file and reading it. No format is a fallback."""

import os
import re
from codecs import BOM_UTF8
from dataclasses import replace
from pathlib import Path

from exactstab.classes import operations
from exactstab.classes.formats import text
from exactstab.classes.formats.base import (
    OPTION_VALUES,
    AmbiguousFormatError,
    FileFormat,
    FormatEvidence,
    ParsedFile,
    ReadOptions,
)
from exactstab.classes.formats.registry import FORMAT_BY_SUFFIX, FORMATS, get_format, get_suffix
from exactstab.classes.incidence import Incidence, build_default_names, build_default_points, check_class
from exactstab.classes.labels import NonBinaryDataError
from exactstab.errors import InputError
from exactstab.runtime.files import StrPath, read_bytes

MARKER = b"# saved by exactstab as "
"""With a format's name, the first line of a saved file that would otherwise have another reading."""

_UNSUPPORTED_SUFFIX = re.compile(
    r"\.(xls|ods|npz|zip|bz2|xz|mat|adjlist|metis|net|dot|gv|gexf|s6|d6|cnf|libsvm|svm|svmlight)"
)
_UNSUPPORTED_CONTENT = {
    rb"(?m)^[+-]?[\d.,]+(?:[ \t]+(?:\d+|qid):[\d.eE+-]+)++[ \t]*(?:#|\r|$)": "It is in libsvm format, which holds "
    "labelled examples with real-valued features, not a class. Give a table of binary labels.",
    rb"\A#.*\n# GMT ": "It is a networkx adjacency list. Save the graph as GraphML, or use HypothesisClass.from_graph.",
}


def read_class(path: StrPath, format_name: str | None, options: ReadOptions) -> tuple[Incidence, str]:
    """The concepts in a file, and a phrase that says how it was read."""
    declared_format = None if format_name is None else get_format(format_name)
    data = read_bytes(path)
    try:
        format, (incidence, notes) = parse_class(data, get_suffix(path), declared_format, options)
    except InputError as error:
        raise type(error)(f"{path}: {error}") from None
    name = os.fsencode(Path(path).name).decode(errors="replace")
    remarks = f" ({'; '.join(notes)})" if notes else ""
    return incidence, f"{name}, read as {format.description}{remarks}"


def parse_class(
    data: bytes, suffix: str, declared_format: FileFormat | None, options: ReadOptions
) -> tuple[FileFormat, ParsedFile]:
    candidates = _list_candidates(data, suffix, declared_format)
    if not candidates[0][0].is_binary:
        text.check_text(data)
    readings: dict[FileFormat, ParsedFile | AmbiguousFormatError] = {}
    errors: dict[FileFormat, InputError] = {}
    for format, evidence in candidates:
        try:
            readings[format] = format.read(data, replace(options, evidence=evidence))
            if evidence is FormatEvidence.SUFFIX:
                break
        except AmbiguousFormatError as error:
            readings[format] = error
        except InputError as error:
            errors[format] = error
    if not readings:
        raise InputError(_explain_mismatch(errors, candidates[0][1]))
    if len(readings) > 1:
        choices = " or ".join(f"--format {format.name} for {format.description}" for format in readings)
        doubts = [f"As {format.name}: {error}" for format, error in readings.items() if isinstance(error, InputError)]
        raise AmbiguousFormatError("\n".join([f"It fits {len(readings)} formats. Add {choices}.", *doubts]))
    format, reading = readings.popitem()
    for option in OPTION_VALUES:
        if getattr(options, option) is not None and option not in format.options:
            raise InputError(f"--{option} does not apply to the format {format.name}. Remove the option.")
    if isinstance(reading, AmbiguousFormatError):
        raise reading
    incidence, notes = reading
    if options.concepts == "columns":
        incidence, notes = _transpose_matrix(incidence), [*notes, "then transposed: the concepts are the columns"]
    check_class(incidence)
    return format, ParsedFile(incidence, notes)


def _list_candidates(data: bytes, suffix: str, declared: FileFormat | None) -> list[tuple[FileFormat, FormatEvidence]]:
    content = data.removeprefix(BOM_UTF8)
    marker = re.match(MARKER + rb"(\w+)\s", content)
    if marker and declared in (None, marked_format := get_format(marker[1].decode())):
        return [(marked_format, FormatEvidence.MARKER)]
    if declared:
        return [(declared, FormatEvidence.OPTION)]
    for format in FORMATS:
        if format.signature and re.match(format.signature, content):
            return [(format, FormatEvidence.SUFFIX)]
    for pattern, message in _UNSUPPORTED_CONTENT.items():
        if re.search(pattern, content[:10_000]):
            raise InputError(message)
    if suffix in FORMAT_BY_SUFFIX:
        shared = [(format, FormatEvidence.SHARED_SUFFIX) for format in FORMATS if suffix in format.shared_suffixes]
        return [(FORMAT_BY_SUFFIX[suffix], FormatEvidence.SUFFIX), *shared]
    if _UNSUPPORTED_SUFFIX.fullmatch(suffix):
        raise InputError(f"{suffix} files cannot be read. Save the class as .csv, .xlsx or an edge list.")
    return [(format, FormatEvidence.NONE) for format in FORMATS if format.is_inferred]


def _explain_mismatch(errors: dict[FileFormat, InputError], evidence: FormatEvidence) -> str:
    """Why no candidate fits. If the suffix names a format, that one comes first."""
    causes = {format: f"As {format.name}: {error}" for format, error in errors.items()}
    options = "--format table, --format sets or --format edges"
    non_binary = [format for format in FORMATS if isinstance(errors.get(format), NonBinaryDataError)]
    if len(non_binary) > 1:  # the readers agree on what the data is
        format, causes = non_binary[0], {}
    elif evidence is FormatEvidence.NONE:
        return "\n".join([f"It fits no format. Correct it, or add {options}.", *causes.values()])
    else:
        format = next(iter(errors))
        del causes[format]
    lines = [str(errors[format])]
    if format.is_inferred and evidence in (FormatEvidence.SUFFIX, FormatEvidence.NONE):
        lines.append(f"It was read as {format.description}. To state its format, add {options}.")
    return "\n".join([*lines, *causes.values()])


def _transpose_matrix(incidence: Incidence) -> Incidence:
    """The dual, in which an axis that the file did not name gets its default names."""
    row_count, column_count = len(incidence.names), len(incidence.points)
    return operations.build_dual(incidence).with_names(
        build_default_points(row_count) if incidence.names == build_default_names(row_count) else None,
        build_default_names(column_count) if incidence.points == build_default_points(column_count) else None,
    )
