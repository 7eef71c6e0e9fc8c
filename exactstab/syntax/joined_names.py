"""Detection of plain-text names that could be several symbols run together, such as xy, em or nlogn."""

import re
from collections.abc import Collection

from exactstab.syntax.greek import GREEK

LETTER_NAMES = (*GREEK, "ell", "eps")
"""Names that are never a product of their letters."""
COMMON_NAME = re.compile(
    "lr|wd|bs|lo|hi|lb|ub|sd|df|kl|tv|vc|acc|avg|cap|cost|den|dim|dist|err|error|est|gap|lam|len|loss|low|mean|mse"
    "|new|num|obj|old|opt|out|rad|rate|reg|regret|rem|res|risk|sig|size|std|step|test|tol|top|train|true|val|var|vol",
    re.IGNORECASE,
)
"""Abbreviations that are one variable unless each of their letters is a variable too."""

_ITERATE = re.compile("[gvwxyz][tk]")
_FUNCTION_PREFIXES = ("ln", "log", "lg", "sqrt", "exp", "sin", "cos", "tan", "sinh", "cosh", "tanh")
_FUNCTION_OF_ATOM = re.compile(rf"([A-Za-z]?)({'|'.join(_FUNCTION_PREFIXES)})([0-9]+|[A-Za-z])")
_SUBSCRIPT_INDICES = re.compile(r"[0-9]*\w{1,2}|[ijkl]+")
_DIFFERENTIALS = ("dt", "dx", "dy", "dz")
_MAX_SPLIT_LENGTH = 40


def find_joined_reading(name: str, variables: Collection[str], is_declared: bool) -> str | None:
    """Another reading of `name` among the statement's `variables`, as a formula.

    `is_declared` says that a hypothesis introduces `name`. Then only a split into known symbols counts.
    """
    if name in ("xi", "pi") and name[0] in variables and "i" in variables:
        return "*".join(name)
    if name in LETTER_NAMES or not 1 < len(name) <= _MAX_SPLIT_LENGTH:
        return None
    symbols = {*variables} - {name}
    if parts := _split_name(name, symbols):
        return "*".join(parts)
    if COMMON_NAME.fullmatch(name) or (name in _DIFFERENTIALS and "d" not in symbols):
        return None
    if _ITERATE.fullmatch(name) and symbols.isdisjoint(name):
        return None
    if parts := _split_name(name, {*symbols, "e", "pi", *_FUNCTION_PREFIXES}):
        if parts[-1] not in _FUNCTION_PREFIXES:
            return _format_product(parts)
    if (match := _FUNCTION_OF_ATOM.fullmatch(name)) and (match[3].isdigit() or not is_declared):
        return _format_product([part for part in match.groups() if part])
    return None if is_declared else _find_partial_reading(name, symbols)


def _find_partial_reading(name: str, symbols: set[str]) -> str | None:
    """A reading of which only a part occurs elsewhere: ab beside a, x2 beside x, or nC2 beside n."""
    if match := re.fullmatch(r"([A-Za-z]|sigma|eps)([2-9])", name):
        is_numbered = any(re.fullmatch(f"{match[1]}[0-9]", symbol) for symbol in symbols)
        return f"{match[1]}^{match[2]}" if match[1] in symbols and not is_numbered else None
    if (match := re.fullmatch(r"([a-zN])C([a-z]|[0-9]+)", name)) and match[1] in symbols:
        return f"binom({match[1]}, {match[2]})"
    if not name.isalpha():
        return None
    if len(name) <= 3:
        short_names = (s for s in symbols if len(s) <= 3 and s not in LETTER_NAMES and not COMMON_NAME.fullmatch(s))
        letters = {letter for symbol in short_names if symbol.isalpha() for letter in symbol}
        if (name[0] in "eE" and len(name) == 2) or sum(letter in letters for letter in name) >= len(name) - 1:
            return "*".join(name)
    words = {"pi", *(symbol for symbol in symbols if symbol in LETTER_NAMES)}
    if name[1:] in words:
        return f"{name[0]}*{name[1:]}"
    return f"{name[:-1]}*{name[-1]}" if name[:-1] in words else None


def _split_name(name: str, symbols: set[str]) -> list[str] | None:
    """`name` as a sequence of `symbols`, if it is one."""
    splits: dict[int, list[str]] = {0: []}
    for end in range(1, len(name) + 1):
        for start in list(splits):
            if name[start:end] in symbols:
                splits.setdefault(end, [*splits[start], name[start:end]])
    return splits.get(len(name))


def _format_product(parts: list[str]) -> str:
    formula = parts[-1]
    for part in reversed(parts[:-1]):
        formula = f"{part}({formula})" if part in _FUNCTION_PREFIXES else f"{part}*{formula}"
    return formula


def has_subscript_index(name: str, index: str) -> bool:
    """Whether `index` is in the subscript, as i is in x_i, a_ij and x_2i, but not in x_min."""
    subscripts = name.rstrip("'").split("_")[1:]
    return any(mark == index or (index in mark and _SUBSCRIPT_INDICES.fullmatch(mark)) for mark in subscripts)


def has_joined_index(name: str, index: str) -> bool:
    """Whether `index` is run together with another symbol, as i is in xi, ix, aij and alphai."""
    index, stems = re.escape(index), "|".join(("[A-Za-z]", *LETTER_NAMES))
    pattern = rf"(?:(?:{stems})[ijk]?{index}[ijk0-9]?|{index}[A-Za-z])(?:_\w+)?'*"
    return (len(name) == 2 or name not in LETTER_NAMES) and bool(re.fullmatch(pattern, name))
