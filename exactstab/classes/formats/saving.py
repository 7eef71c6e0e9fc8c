"""Saving a class: the file must read back with no option, and must not replace other data."""

from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from contextlib import suppress
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path

from exactstab.classes import operations
from exactstab.classes.formats import table as table_format
from exactstab.classes.formats.base import FileFormat, FormatEvidence, ReadOptions
from exactstab.classes.formats.reading import MARKER, parse_class
from exactstab.classes.formats.registry import FORMAT_BY_SUFFIX, FORMATS, get_format, get_suffix
from exactstab.classes.incidence import Incidence, are_default_names
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable
from exactstab.runtime.files import MAX_FILE_BYTES, StrPath, read_bytes, write_bytes
from exactstab.runtime.output_paths import validate_output_path

type TableBuilder = Callable[[Incidence], ClassTable]


def save_class(
    incidence: Incidence, build_table: TableBuilder, path: StrPath, format_name: str | None, force: bool
) -> None:
    suffix = get_suffix(path)
    format = get_format(format_name) if format_name else FORMAT_BY_SUFFIX.get(suffix.replace(".txt", ".tsv"))
    if format is None:
        raise InputError(f"Cannot tell what to write to {path}. End its name in .csv or .json, or give a format.")
    try:
        data = _serialize_class(build_table(incidence), format, suffix)
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"it would take more than {MAX_FILE_BYTES >> 20} MB")
        if not _is_round_trip(data, suffix, incidence):
            data = _add_marker(data, format)
            if not _is_round_trip(data, suffix, incidence):
                raise InputError("it would not read back with the same concepts and names")
    except InputError as error:
        remedy = "" if format.name == "json" else " Save it as .json, which holds any names and any points."
        raise InputError(f"Cannot save the class as {path}: {str(error).rstrip('.')}.{remedy}") from None

    def is_generated(existing_path: Path) -> bool:
        existing = read_bytes(existing_path)
        return existing == data or _is_saved_class(existing, suffix, format, build_table)

    validate_output_path(Path(path), force=force, is_generated=is_generated)
    write_bytes(path, data)


def _serialize_class(table: ClassTable, format: FileFormat, suffix: str) -> bytes:
    if format.write is None:
        raise InputError(f"the format {format.name} can only be read")
    if format is table_format.FORMAT and suffix in (".tsv", ".tab", ".txt"):
        return table_format.write_table(table, "\t")
    return format.write(table)


def _add_marker(data: bytes, format: FileFormat) -> bytes:
    return MARKER + format.name.encode() + b"\n" + data.removeprefix(BOM_UTF8)


def _is_round_trip(data: bytes, suffix: str, original: Incidence) -> bool:
    try:
        copy = parse_class(data, suffix, None, ReadOptions())[1].incidence
    except InputError:
        return False
    if not operations.has_same_concepts(original, copy):
        return False
    if are_default_names(original.names):
        return True
    copy = operations.project_points(copy, original.points)
    named_concepts = set(zip(copy.names, copy.iterate_concept_keys(), strict=True))
    return named_concepts.issuperset(zip(original.names, original.iterate_concept_keys(), strict=True))


def _is_saved_class(existing: bytes, suffix: str, new_format: FileFormat, build_table: TableBuilder) -> bool:
    """Whether saving the class that `existing` holds reproduces it."""
    for format in sorted(FORMATS, key=lambda x: x is not new_format):
        # Without this test, any sorted list of words would pass as an edge list.
        is_expected = format is new_format or suffix in format.suffixes or existing.startswith(MARKER)
        if format.write and (is_expected or format.signature):
            with suppress(ValueError):  # invalid input, invalid UTF-8, or no consistent order of the points
                incidence = format.read(existing, ReadOptions(evidence=FormatEvidence.MARKER)).incidence
                if format.list_point_runs:
                    incidence = _restore_point_order(incidence, format.list_point_runs(existing))
                expected = _serialize_class(build_table(incidence), format, suffix)
                if format.normalize(existing) == format.normalize(expected) or existing == _add_marker(
                    expected, format
                ):
                    return True
    return False


def _restore_point_order(incidence: Incidence, runs: Iterable[list[str]]) -> Incidence:
    """Order the points by a topological sort, so that each of `runs` is increasing."""
    sorter = TopologicalSorter[str](dict.fromkeys(incidence.points, ()))
    for earlier, later in {pair for run in runs for pair in pairwise(run)}:
        sorter.add(later, earlier)
    return operations.project_points(incidence, sorter.static_order())
