"""The interface of a format module: its declaration, its reader's options and result, and its errors."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple

from exactstab.classes.incidence import Incidence
from exactstab.classes.operations import Neighbourhoods
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

type ConceptAxis = Literal["rows", "columns"]
OPTION_VALUES = {
    "header": (True, False),
    "concepts": ("rows", "columns"),
    "neighbourhoods": ("out", "in", "undirected"),
}


class AmbiguousFormatError(InputError):
    """The file fits the grammar but has several readings. The message names the option that selects one."""


class FormatEvidence(Enum):
    """Why a reader was called. With weaker evidence it accepts less."""

    MARKER = auto()  # the comment that `save` writes
    OPTION = auto()
    SUFFIX = auto()  # or the format's signature
    SHARED_SUFFIX = auto()
    NONE = auto()


@dataclass(frozen=True)
class ReadOptions:
    """Properties that a file's content does not determine. None means that the option was not given."""

    header: bool | None = None
    concepts: ConceptAxis | None = None
    neighbourhoods: Neighbourhoods | None = None
    evidence: FormatEvidence = FormatEvidence.NONE

    def __post_init__(self) -> None:
        for option, (*values, last) in OPTION_VALUES.items():
            if (value := getattr(self, option)) not in (None, *values, last):
                raise InputError(f"{option} is {value!r}. Use {', '.join(map(str, values))} or {last}.")

    @property
    def is_declared(self) -> bool:
        return self.evidence in (FormatEvidence.MARKER, FormatEvidence.OPTION)


class ParsedFile(NamedTuple):
    incidence: Incidence
    notes: Sequence[str] = ()  # how the file was interpreted and what was skipped, for the report


@dataclass(frozen=True, kw_only=True)
class FileFormat:
    name: str
    description: str
    suffixes: tuple[str, ...]
    read: Callable[[bytes, ReadOptions], ParsedFile]
    write: Callable[[ClassTable], bytes] | None = None
    options: tuple[str, ...] = ()  # the fields of `ReadOptions` that apply
    signature: bytes | None = None  # a regular expression for its first bytes, which overrides any suffix
    shared_suffixes: tuple[str, ...] = ()  # other formats' suffixes, under which it is tried second
    is_inferred: bool = False  # whether it is tried on a file with no known suffix or signature
    is_binary: bool = False
    # The last two fields let `save` recognize its own files.
    normalize: Callable[[bytes], object] = bytes  # drops what may differ between two saves of one class
    list_point_runs: Callable[[bytes], Iterable[list[str]]] | None = None  # subsequences of the saved point order


@contextmanager
def convert_errors(expected: str, remedy: str) -> Iterator[None]:
    """Convert any error of a library's parser, which may be a built-in one, to an `InputError`."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"It is not {expected} ({error}). {remedy}") from None
