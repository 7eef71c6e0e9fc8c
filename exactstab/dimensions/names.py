"""Parses the names of numbers, ignoring case and accepting hyphens."""

from collections.abc import Collection, Iterable

from exactstab.errors import InputError
from exactstab.kernel.classes.analysis import NAMES

DEFAULT_NAMES = NAMES[:5]


def parse_name_list[Choice: str](only: str | Iterable[str] | None, choices: Collection[Choice]) -> tuple[Choice, ...]:
    """Parse `only`, such as "vc,hollow-star", and return the names in the order of `choices`."""
    arguments = DEFAULT_NAMES if only is None else [only] if isinstance(only, str) else map(str, only)
    requested = {parse_name(word, choices) for word in " ".join(arguments).replace(",", " ").split()}
    if not requested:
        raise InputError(f"No number is named in {only=}. Choose from {', '.join(choices)}.")
    return tuple(name for name in choices if name in requested)


def parse_name(word: str, choices: Collection[str]) -> str:
    name = word.lower().replace("-", "_")
    if name not in choices:
        raise InputError(f"There is no number called {word!r}. Choose from {', '.join(choices)}.")
    return name
