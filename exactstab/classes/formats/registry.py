"""The list of formats. To add one, write a module that defines `FORMAT` and name it here."""

from importlib import import_module
from pathlib import Path

from exactstab.classes.formats.base import FileFormat
from exactstab.errors import InputError
from exactstab.runtime.files import StrPath

_MODULES = (
    "table",
    "sets",
    "edges",
    "hif",  # before json, whose signature it also matches
    "json",
    "cxt",
    "npy",
    "xlsx",
    "hmetis",  # before dimacs, for the same reason
    "dimacs",
    "graph6",
    "graphml",
    "gml",
    "mtx",
    "arff",
)
FORMATS: list[FileFormat] = [import_module(f"{__package__}.{name}").FORMAT for name in _MODULES]
FORMAT_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def get_format(name: str) -> FileFormat:
    """The format with this name or suffix, such as `table` or `csv`."""
    key = name.lower().lstrip(".")
    format = next((format for format in FORMATS if format.name == key), FORMAT_BY_SUFFIX.get(f".{key}"))
    if format is None:
        names = ", ".join(format.name for format in FORMATS)
        raise InputError(f"There is no format {name!r}. Use one of {names}.")
    return format


def get_suffix(path: StrPath) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix
