"""JSON: `{"points": [...], "sets": {name: [point, ...]}}`, the same with `rows` of labels, or a bare list."""

import json
from sys import intern
from typing import Any

from exactstab.classes import arrays, labels
from exactstab.classes.formats.base import AmbiguousFormatError, FileFormat, ParsedFile, ReadOptions, convert_errors
from exactstab.classes.formats.records import are_permutations
from exactstab.classes.formats.text import quote_text
from exactstab.classes.incidence import Incidence, check_size, find_duplicate
from exactstab.errors import InputError
from exactstab.kernel.classes.table import ClassTable

_CONTENTS = ("sets", "rows", "concepts")
_EXAMPLE = 'Write {"points": ["a", "b"], "sets": [[], ["a"]]} or {"rows": [[0, 0], [1, 0]]}.'


def read_json(data: bytes, options: ReadOptions) -> ParsedFile:
    check_size(concepts=data.count(b"[") + data.count(b"{") - 4)
    document = parse_json(data, parse_int=intern, parse_float=intern)  # numbers are only names and labels
    if not isinstance(document, dict) or document.keys().isdisjoint((*_CONTENTS, "points")):
        document = {"concepts": document}
    for key, value in document.items():
        if key not in (*_CONTENTS, "points", "names") and isinstance(value, list | dict):
            raise InputError(f"The key {quote_text(key)} has no meaning in a class. {_EXAMPLE}")
    kinds = [key for key in _CONTENTS if key in document]
    if len(kinds) != 1:
        raise InputError(f'It needs exactly one of the keys "sets", "rows" and "concepts". {_EXAMPLE}')
    kind, concepts = kinds[0], document[kinds[0]]
    points, names = (
        _check_names(document[key], f'"{key}"') if key in document else None for key in ("points", "names")
    )
    if isinstance(concepts, dict):
        concepts, names = list(concepts.values()), names or list(concepts)
    if not isinstance(concepts, list):
        raise InputError(f"The concepts are not in a list. {_EXAMPLE}")
    if kind == "concepts":
        kind = "rows" if _are_rows(concepts, points) else "sets"
    if kind == "rows":
        return ParsedFile(
            arrays.build_incidence(concepts).with_names(points, names), ["a row of labels for each concept"]
        )
    sets = (_check_names(concept, f"Concept {number}") for number, concept in enumerate(concepts, 1))
    return ParsedFile(Incidence.from_sets(sets, points).with_names(names=names), ["a set of points for each concept"])


def parse_json(data: bytes, **hooks: Any) -> Any:
    with convert_errors("JSON", "Correct it."):
        return json.loads(data, object_pairs_hook=_build_object, **hooks)


def _build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if (key := find_duplicate([key for key, _ in pairs])) is not None:
        raise InputError(f"The key {quote_text(key)} occurs twice. Rename or delete one.")
    return dict(pairs)


def _check_names(value: Any, subject: str) -> list[str]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise InputError(f"{subject} is not a list of names or numbers. {_EXAMPLE}")
    return value


def _are_rows(concepts: list[Any], points: list[str] | None) -> bool:
    """Whether lists that do not say what they are hold labels, not points."""
    if not all(isinstance(concept, list) and bool not in map(type, concept) for concept in concepts):
        return all(isinstance(concept, list | str) for concept in concepts)
    cells = [list(map(str, concept)) for concept in concepts]
    used, widths = set().union(*cells), set(map(len, cells))
    repeats = [*filter(None, map(find_duplicate, cells))]  # no set has an element twice
    is_partial = any(map(labels.is_missing, used)) and any(map(labels.is_label, used))
    has_values = not points and (is_partial or any(map(labels.is_real, used)) or are_permutations(cells))
    if any(map(labels.is_label, repeats)) or (len(widths) == 1 and (repeats or has_values)):
        return True
    if not used or widths != {len(points or cells[0])} or not all(map(labels.is_label, used)):
        return False
    if used & {"+", "-"} or (points and not used <= set(points)):
        return True
    raise AmbiguousFormatError(f"The lists may be sets of points or rows of labels. {_EXAMPLE}")


def write_json(table: ClassTable) -> bytes:
    """A line for each concept."""
    points = [json.dumps(point, ensure_ascii=False) for point in table.points]
    sets = ",\n".join(
        f"    {json.dumps(name, ensure_ascii=False)}: [{', '.join(points[point] for point in positives)}]"
        for name, positives in zip(table.names, table.concepts, strict=True)
    )
    return f'{{\n  "points": [{", ".join(points)}],\n  "sets": {{\n{sets}\n  }}\n}}\n'.encode()


FORMAT = FileFormat(
    name="json",
    description="JSON",
    suffixes=(".json",),
    signature=rb'\s*(?:\[\s*\[[^,]*+,|\{\s*"[^"]*"\s*:)',  # numpy prints a matrix without commas
    read=read_json,
    write=write_json,
)
