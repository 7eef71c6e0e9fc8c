"""The outcome of a census, and its report."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from exactstab.census.counts import OPEN, Counts
from exactstab.census.names import THEOREMS, TITLES
from exactstab.classes import HypothesisClass
from exactstab.classes.enumeration import Orbits, build_class
from exactstab.kernel.classes.theorems import UncheckedTheorem
from exactstab.report.formatting import format_count
from exactstab.report.terminal import export_text
from exactstab.report.terminal.text import escape_text

_NOT_REPLAYED = "The kernel has not replayed these searches. `exactstab analyze` certifies any one class."
_MAX_COLUMNS = 9  # values in a row of the report


@dataclass(frozen=True, repr=False)
class Census:
    """Counts from the searches. They carry no certificate; `analyze` certifies any one class."""

    orbits: Orbits
    condition: str | None
    _counts: Counts
    _measured_names: tuple[str, ...]

    @property
    def classes(self) -> int:
        return self._counts.classes

    @property
    def counts(self) -> dict[str, dict[int | str, int]]:
        """For each number, how many classes have each value, or "open" for an interval."""
        return {
            name: {"open" if v == OPEN else v: counts[v] for v in sorted(counts, key=lambda v: (v == OPEN, v))}
            for name, counts in self._counts.counts.items()
        }

    @property
    def matching(self) -> int:
        return self._counts.verdicts.get(1, 0)

    @property
    def not_matching(self) -> int:
        return self._counts.verdicts.get(0, 0)

    @property
    def undecided(self) -> int:
        return self._counts.verdicts.get(OPEN, 0)

    @property
    def smallest(self) -> list[HypothesisClass]:
        """The matches with the fewest concepts."""
        cube = np.arange(1 << self.orbits.points)
        return [build_class(np.isin(cube, concepts)) for concepts in self._counts.smallest]

    @property
    def settled(self) -> bool:
        return not self.undecided and not any(OPEN in counts for counts in self._counts.counts.values())

    @property
    def theorems(self) -> tuple[UncheckedTheorem, ...]:
        """The theorems that no machine checked and that the counts or the condition can rest on.

        Those that a Python predicate uses are not included.
        """
        return tuple(dict.fromkeys(theorem for name in self._measured_names for theorem in THEOREMS.get(name, ())))

    @property
    def rests_on(self) -> tuple[str, ...]:
        """The names of `theorems`."""
        return tuple(theorem.name for theorem in self.theorems)

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        where = {
            "condition": self.condition,
            "matching": self.matching,
            "not_matching": self.not_matching,
            "undecided": self.undecided,
            "smallest": [*map(_format_concepts, self.smallest)],
        }
        return {
            "points": self.orbits.points,
            "max_concepts": self.orbits.max_concepts,
            "keep_labels": self.orbits.keep_labels,
            "classes": self.classes,
            "counts": {name: {str(v): n for v, n in counts.items()} for name, counts in self.counts.items()},
            "where": None if self.condition is None else where,
            "rests_on": [*self.rests_on],
            "theorems": [theorem._asdict() for theorem in self.theorems],
            "not_replayed": ["every search of the census, which has no certificate"],
        }

    def build_report(self) -> RenderableType:
        orbits = self.orbits
        limit = f" with at most {format_count(orbits.concept_limit, 'concept')}" if orbits.max_concepts else ""
        equivalence = "renaming points" if orbits.keep_labels else "renaming points and flipping labels"
        classes = f"{self.classes:,} class{'' if self.classes == 1 else 'es'}"
        title = Text(f"{classes} on {format_count(orbits.points, 'point')}{limit}, up to {equivalence}.", "bold")
        caveats = [Text(_NOT_REPLAYED)]
        if self.rests_on:
            caveats.append(
                Text(f"The counts can rest on theorems that no machine checked: {'; '.join(self.rests_on)}.")
            )
        return Group(title, *self._build_tables(), *self._describe_matches(), Text(), *caveats)

    def _build_tables(self) -> list[RenderableType]:
        counts = self.counts
        values = sorted({v for each in counts.values() for v in each}, key=lambda v: (v == "open", v))
        tables: list[RenderableType] = []
        for start in range(0, len(values), _MAX_COLUMNS):
            shown, table = values[start : start + _MAX_COLUMNS], Table(box=None, pad_edge=False)
            table.add_column("Classes with the value", overflow="fold")
            for value in shown:
                table.add_column(str(value), justify="right", no_wrap=True)
            for name, each in counts.items():
                if each.keys() & shown:
                    table.add_row(TITLES[name], *(f"{each[v]:,}" if v in each else "" for v in shown))
            tables += [Text(), table]
        return tables

    def _describe_matches(self) -> list[RenderableType]:
        if self.condition is None:
            return []
        totals = f"Matching: {self.matching:,}. Not matching: {self.not_matching:,}."
        totals += f" Undecided: {self.undecided:,}."
        listed = [Text(f"  {' '.join(_format_concepts(H))}") for H in self.smallest]
        caption = [Text("The smallest matches, each as its concepts:")] if listed else []
        return [Text(), escape_text(f"Where {self.condition}", "bold"), Text(totals), *caption, *listed]

    def __repr__(self) -> str:
        return export_text(self.build_report())


def _format_concepts(H: HypothesisClass) -> list[str]:
    return ["".join("-+"[label] for label in row) for row in H.matrix().tolist()]
