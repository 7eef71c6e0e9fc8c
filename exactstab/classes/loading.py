"""The CLASS argument of the commands: a file, a family, or a name in a Python file."""

import inspect
import os
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from exactstab.classes import families
from exactstab.classes.hypothesis_class import HypothesisClass
from exactstab.errors import InputError
from exactstab.runtime import user_code
from exactstab.runtime.files import StrPath

_FAMILY = re.compile(r"\s*([A-Za-z][\w -]+?)\s*(?::([^/\\]*)|\((.*)\))?")


def load_class(spec: StrPath, format: str | None = None, **options: Any) -> HypothesisClass:
    """The class that `concepts.csv`, `sparse:10,3` or `file.py:name` denotes. The last runs the file.

    `format` and `options` are those of `HypothesisClass.read`, and apply to a data file only.
    """
    file, name = split_spec(os.fspath(spec))
    if name is None and (family := _FAMILY.fullmatch(file)) and not _is_file(file):
        H = _load_family(family[1], family[2] or family[3] or "")
    elif name is None:
        return HypothesisClass.read(file, format, **options)
    else:
        H = _load_from_script(file, name)
    if given := [key for key, value in {"format": format, **options}.items() if value is not None]:
        raise InputError(f"--{given[0]} does not apply to {spec}, which is not a data file. Remove the option.")
    return H


def is_data_file(spec: str) -> bool:
    file, name = split_spec(spec)
    return name is None and _is_file(file)


def split_spec(spec: str) -> tuple[str, str | None]:
    """`file.py:name` as the file and the name; any other `spec` unchanged, with None."""
    script = re.fullmatch(r"(.*\.py)(?::(\w*))?", spec, re.IGNORECASE)
    return (script[1], script[2] or "") if script else (spec, None)


def _is_file(name: str) -> bool:
    return os.path.exists(name) and not os.path.isdir(name)  # noqa: PTH110, PTH112 (Path raises on long names)


def _load_family(name: str, arguments: str) -> HypothesisClass:
    key = re.sub("[_ ]", "-", name.lower())
    if key not in families.FAMILY_BY_NAME:
        close = get_close_matches(key, families.FAMILY_BY_NAME, n=1)
        remedy = f"Did you mean {_format_usage(close[0])}?" if close else "Check the name."
        known = ", ".join(map(_format_usage, families.FAMILY_BY_NAME))
        raise InputError(f"There is no file or family {name!r}. {remedy}\nThe families are {known}.")
    family = families.FAMILY_BY_NAME[key]
    try:
        numbers = [int(number) for number in re.split("[,x×]", arguments)] if arguments.strip() else []
        inspect.signature(family).bind(*numbers)
    except TypeError, ValueError:
        raise InputError(f"Cannot read {name}:{arguments}. Write {_format_usage(key)}, in whole numbers.") from None
    try:
        return family(*numbers)
    except InputError as error:
        raise InputError(f"{name}:{arguments}: {error}") from None


def _format_usage(key: str) -> str:
    """Such as `rectangles:WIDTH[,HEIGHT]`."""
    usage = key
    for index, parameter in enumerate(inspect.signature(families.FAMILY_BY_NAME[key]).parameters.values()):
        word = ("," if index else ":") + parameter.name.upper()
        usage += word if parameter.default is parameter.empty else f"[{word}]"
    return usage


def _load_from_script(file: str, name: str) -> HypothesisClass:
    with user_code.guard_user_code(file):
        defined = user_code.load_definitions(file)
        definition = defined.get(name)
        if callable(definition):
            definition = definition()
    if isinstance(definition, HypothesisClass):
        return definition.with_source(f"{name} in {Path(file).name}")
    choices = " or ".join(f"{file}:{key}" for key, value in defined.items() if isinstance(value, HypothesisClass))
    remedy = f"Write {choices}." if choices else f"Define one, or a function that returns one, and write {file}:NAME."
    raise InputError(f"{file} has no HypothesisClass called {name!r}. {remedy}")
