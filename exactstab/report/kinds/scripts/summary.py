"""One screen on many statements: what is proved, what it rests on, and the most severe errata."""

from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import wrap

from rich.text import Text

from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.report.kinds.scripts.wording import (
    get_status_label,
    group_by_paper,
    has_severities,
    list_class_theorems,
    rank_errata,
)
from exactstab.report.terminal.text import escape_text

_WIDTH, _LABEL_WIDTH = 80, 11  # columns
_MAX_DETAILED_ERRATA = 4  # of severity "result", for each paper


def summarize_papers(all_statements: Sequence[CheckedStatement]) -> Iterator[Text]:
    for paper, statements in group_by_paper(all_statements).items():
        yield escape_text(paper, "bold")
        yield from _summarize_statuses(statements)
        yield from _summarize_errata(rank_errata(statements))
        yield Text()
    yield Text("Hypotheses may differ from a paper's: check --verbose prints every statement.", "dim")


def _summarize_statuses(statements: Sequence[CheckedStatement]) -> Iterator[Text]:
    def select_by_status(status: str) -> list[CheckedStatement]:
        return [checked for checked in statements if get_status_label(checked) == status]

    yield from _format_names("Proved", "", _rank_results(select_by_status("proved")), line_count=3)
    yield from _format_names("Tested", " on instances only", _rank_results(select_by_status("tested")), 2)
    assumptions = [checked.entry.name for checked in select_by_status("assumed")]
    assumptions += dict.fromkeys(
        name for checked in statements for name in checked.entry.assumes if name not in assumptions
    )
    yield from _format_names("Assumed", ", which no machine checked", assumptions, line_count=6)
    yield from _format_names("Classes", " unchecked theorems", list_class_theorems(statements), line_count=2)
    for solver in sorted({solver for checked in statements for solver in checked.entry.trusts}):
        names = [checked.entry.name for checked in statements if solver in checked.entry.trusts]
        yield from _format_names("Trusted", f" on the word of {solver}", names, line_count=2)


def _rank_results(results: Sequence[CheckedStatement]) -> list[str]:
    """Main results first: a name such as "Lemma 2, base case" is a part, and a result assumes the most."""
    ranked = sorted(results, key=lambda checked: ("," in checked.entry.name, -len(checked.assumes)))
    return [checked.entry.name for checked in ranked]


def _summarize_errata(errata: Sequence[CheckedStatement]) -> Iterator[Text]:
    if not has_severities(errata):
        yield from _format_names("Errata", " confirmed", [checked.entry.name for checked in errata], 3)
        return
    counts = Counter(checked.entry.severity for checked in errata)
    yield from _format_row("Errata", "by severity: " + ", ".join(f"{count} {key}" for key, count in counts.items()))
    for checked in errata[: min(counts["result"], _MAX_DETAILED_ERRATA)]:
        yield from _format_row("  result", f"{checked.entry.name}: {checked.entry.finding}. {checked.declaration.note}")


def _format_names(heading: str, qualifier: str, names: Sequence[str], line_count: int) -> list[Text]:
    """The number of `names`, and as many of them as fit in `line_count` lines."""
    lines: list[Text] = []
    for shown_count in range(1, len(names) + 1):
        remainder = f"; and {len(names) - shown_count} more" if shown_count < len(names) else ""
        longer = _format_row(heading, f"{len(names)}{qualifier}: {'; '.join(names[:shown_count])}{remainder}")
        if lines and len(longer) > line_count:
            break
        lines = longer
    return lines


def _format_row(heading: str, content: str) -> list[Text]:
    lines = wrap(escape_text(content).plain, _WIDTH - _LABEL_WIDTH, break_on_hyphens=False)
    return [
        Text.assemble((f"  {'' if index else heading}".ljust(_LABEL_WIDTH), "bold"), line)
        for index, line in enumerate(lines)
    ]
