"""Rows of labels that are already in memory: lists, strings, numpy arrays and data frames."""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from exactstab.classes import labels
from exactstab.classes.incidence import Incidence, Matrix, check_size
from exactstab.errors import InputError

_SHAPE_REMEDY = "Give a row of labels for each concept, as in [[0, 1], [1, 1]]"


def build_incidence(rows: Any, width: int | None = None) -> Incidence:
    if hasattr(rows, "columns") and hasattr(rows, "to_numpy"):
        return build_incidence(rows.to_numpy()).with_names(rows.columns, getattr(rows, "index", None))
    if hasattr(rows, "toarray"):
        rows = rows.toarray()
    if np.ma.is_masked(rows):
        raise InputError("The array has masked entries. Give every concept a label on every point.")
    if isinstance(rows, np.ndarray) and rows.dtype != object:
        if rows.ndim == 2:
            check_size(*rows.shape)
            return Incidence.from_blocks(_iterate_positives([np.asarray(rows)]), rows.shape[1])
        if rows.ndim != 1 or rows.dtype.kind != "U":
            raise InputError(f"The array has the shape {rows.shape}, not that of a matrix. {_SHAPE_REMEDY}.")
    if isinstance(rows, str | bytes | Mapping) or not isinstance(rows, Iterable):
        raise InputError(f"Cannot take rows from a {type(rows).__name__}. {_SHAPE_REMEDY}.")
    blocks = (_convert_row(row, number) for number, row in enumerate(rows, 1))
    first = next(blocks, np.zeros((0, width or 0)))
    return Incidence.from_blocks(_iterate_positives(chain([first], blocks)), first.shape[1])


def _convert_row(row: object, number: int) -> NDArray[Any]:
    """One row, as a matrix."""
    if isinstance(row, Set | Mapping) or not isinstance(row, Iterable):
        raise InputError(f"Row {number} is not a sequence of labels. {_SHAPE_REMEDY}, or use from_sets.")
    cells = list(row)
    is_numeric = set(map(type, cells)) <= {bool, int, np.bool_, np.int64}
    return np.array([cells if is_numeric else list(map(str, cells))])


def _iterate_positives(blocks: Iterable[NDArray[Any]]) -> Iterator[Matrix]:
    row_count, width, locations = 0, 0, dict[str, str]()
    for block in blocks:
        if row_count and block.shape[1] != width:
            raise InputError(
                f"Row {row_count + 1} has {block.shape[1]} labels, and row 1 has {width}. {_SHAPE_REMEDY}."
            )
        width = block.shape[1]
        if block.dtype != np.bool_:
            values = block if block.dtype.kind in "iuf" else _parse_labels(block)
            zero, minus, positive = values == 0, values == -1, values == 1
            for key, mask in (("0", zero), ("-1", minus), (None, ~(zero | minus | positive))):
                if key not in locations and mask.any():
                    row, column = divmod(int(mask.argmax()), width)
                    locations[key or str(block[row, column])] = f"Row {row_count + row + 1}, column {column + 1}"
                    labels.select_positives(locations, locations.__getitem__)  # refuses a third label
        yield block if block.dtype == np.bool_ else positive
        row_count += len(block)


def _parse_labels(block: NDArray[Any]) -> NDArray[np.float64]:
    """The value of each cell, or NaN."""
    cells = block.ravel().tolist()
    values = {cell: labels.parse_label(cell) for cell in set(cells)}
    return np.array([values[cell] for cell in cells], dtype=np.float64).reshape(block.shape)
