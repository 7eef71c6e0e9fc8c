"""The CSV table of a census, with a row for each class."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from exactstab.census.counts import OPEN, Verdicts
from exactstab.census.measuring import Values
from exactstab.census.names import TITLES
from exactstab.classes.enumeration import Batch, Orbits
from exactstab.errors import InputError
from exactstab.report.formatting import format_interval

_VERDICTS = {1: "yes", 0: "no", OPEN: "undecided"}
_MAX_LINE_LENGTH = 4096


def format_header(names: Sequence[str], has_condition: bool) -> str:
    return ",".join(["class", *names, *["match"] * has_condition]) + "\n"


def format_rows(batch: Batch, values: Values, verdicts: Verdicts | None) -> Iterable[str]:
    """A class is its concepts, each as its labels in 0 and 1. An open number is its interval."""
    point_count = batch.shape[1].bit_length() - 1
    labels = np.array([f"{concept:0{point_count}b}"[::-1] for concept in range(batch.shape[1])], object)
    for index, (members, bounds) in enumerate(zip(batch, values.tolist(), strict=True)):
        numbers = (format_interval(lower, upper) for lower, upper in bounds)
        verdict = [] if verdicts is None else [_VERDICTS[verdicts[index]]]
        yield ",".join([" ".join(labels[members]), *numbers, *verdict]) + "\n"


def is_census_table(path: Path) -> bool:
    """Whether `path` has the header and the row syntax of a census, and exactly its number of rows.

    CSV has no comment that could hold a checksum.
    """
    with path.open(encoding="latin-1") as file:
        lines = iter(lambda: file.readline(_MAX_LINE_LENGTH), "")
        header = next(lines, "")
        columns = header.rstrip("\n").split(",")
        has_condition = columns[-1] == "match"
        names = [column for column in columns if column in TITLES]
        if header != format_header(names, has_condition):
            return False
        verdict_pattern = f",(?:{'|'.join(_VERDICTS.values())})" * has_condition
        row_pattern = re.compile(rf"([01]++)[01 ]*+(?:,[\d./]++){{{len(names)}}}{verdict_pattern}\n")
        row_count = point_count = max_concepts = 0
        for line in lines:
            if not (match := row_pattern.fullmatch(line)):
                return False
            row_count, point_count = row_count + 1, match.end(1)
            max_concepts = max(max_concepts, line.count(" ") + 1)
    with suppress(InputError):  # no census has these parameters
        return any(Orbits(point_count, max_concepts, keep).count == row_count for keep in (False, True))
    return False
