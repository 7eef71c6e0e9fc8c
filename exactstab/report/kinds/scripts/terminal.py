"""The report of `check`: the statements or a summary of them, and the details of each failure."""

from collections.abc import Iterator
from itertools import groupby

from rich.console import Group
from rich.text import Text

from exactstab.kernel.logic.notation import format_name
from exactstab.kernel.logic.scripts import COMMENTARY_ROLES, CheckedStatement
from exactstab.report.formatting import group_consecutive
from exactstab.report.kinds.scripts.summary import summarize_papers
from exactstab.report.kinds.scripts.wording import (
    SEVERITY_DESCRIPTIONS,
    describe_erratum,
    describe_measure,
    describe_trial,
    explain_unconfirmed,
    format_status_counts,
    get_status_label,
    group_errata_by_paper,
    has_severities,
    list_unproved_dependencies,
)
from exactstab.report.statements import describe_judgement, join_with_and
from exactstab.report.terminal.statements import get_status_style, render_field, render_outcome, render_statement
from exactstab.report.terminal.text import escape_text

MAX_LISTED_STATEMENTS = 40
_INDENT = 6
_STYLES = {"erratum": "bold magenta", "tested": "bold cyan"} | dict.fromkeys(COMMENTARY_ROLES, "bold")


def render_scripts(statements: list[CheckedStatement], *, in_full: bool) -> Group:
    """Every statement if `in_full` or the script is short; otherwise the failures, then a summary."""
    is_summary = not in_full and len(statements) > MAX_LISTED_STATEMENTS
    return Group(
        list_statements(statements, in_full=in_full, only_failures=is_summary),
        *(summarize_papers(statements) if is_summary else ()),
        Text(format_status_counts(statements), "bold"),
    )


def list_statements(statements: list[CheckedStatement], *, in_full: bool = False, only_failures: bool = False) -> Group:
    """A line for each statement, then the errata. `in_full`, each is printed as the kernel read it."""
    assumed = [index for index, checked in enumerate(statements) if checked.entry.status == "assumed"]
    marks = {index: number for number, index in enumerate(assumed, 1)}
    numbered = [item for item in enumerate(statements) if not only_failures or _is_failure(item[1])]
    lines: list[Text] = []
    for (script, title), group in groupby(
        numbered, lambda item: (item[1].declaration.script, item[1].declaration.title)
    ):
        lines.append(Text.assemble(escape_text(title, "bold"), escape_text(f"  {script}", "dim")))
        for index, checked in group:
            lines.append(_render_status_line(checked, index, {} if only_failures else marks))
            if in_full or _is_failure(checked) or checked.declaration.role == "question":
                lines += _render_declaration(checked)
            lines += _render_failure(checked, statements)
        lines.append(Text())
    return Group(*lines, *([] if only_failures else _list_errata(statements, in_full)))


def _is_failure(checked: CheckedStatement) -> bool:
    return checked.entry.failed or get_status_label(checked) == "unknown"


def _list_errata(statements: list[CheckedStatement], with_notes: bool) -> Iterator[Text]:
    for paper, errata in group_errata_by_paper(statements).items():
        yield escape_text(f"Errata: {paper}", "bold")
        for severity, group in groupby(errata, lambda checked: checked.entry.severity):
            if severity and has_severities(errata):
                yield escape_text(f" Severity {severity} ({SEVERITY_DESCRIPTIONS[severity]}):", "bold")
            for checked in group:
                yield escape_text(f"  {checked.entry.name}: {describe_erratum(checked, statements)}")
                if with_notes and checked.declaration.note:
                    yield render_field("Note", checked.declaration.note, _INDENT)
        yield Text()


def _render_declaration(checked: CheckedStatement) -> list[Text]:
    declaration = checked.declaration
    if declaration.statement:
        measures = checked.evidence.measures.items()
        meanings = [
            render_field("Where", f"in any class, {name} is {describe_measure(m)}", _INDENT) for name, m in measures
        ]
        return render_statement(checked.statement, _INDENT) + meanings
    if declaration.role == "question":
        answer = f"{declaration.note} ({declaration.source})" if declaration.note else "None is recorded."
        return [render_field("Asked", declaration.words, _INDENT), render_field("Answer", answer, _INDENT)]
    return [render_field("Words", declaration.words, _INDENT)]


def _render_status_line(checked: CheckedStatement, index: int, marks: dict[int, int]) -> Text:
    entry = checked.entry
    if entry.status == "assumed":
        remarks = [f"[A{marks[index]}] {checked.declaration.source}"]
    else:
        remarks = [describe_trial(checked)] * (entry.status == "tested")
        if checked.assumes:
            assumptions = (
                _format_assumption_ranges([marks[other] for other in checked.assumes])
                if marks
                else join_with_and(entry.assumes)
            )
            remarks.append(f"assumes {assumptions}")
        remarks += [f"trusts {solver}" for solver in entry.trusts]
    label_style = _STYLES.get(get_status_label(checked)) or get_status_style("failed" if entry.failed else entry.status)
    return Text.assemble(
        (f"  {get_status_label(checked):<9}", label_style),
        escape_text(f" {entry.name}"),
        escape_text("  " + "; ".join(remarks), "dim"),
    )


def _format_assumption_ranges(numbers: list[int]) -> str:
    """Such as "A1-A9, A11, A12"."""
    runs = ([f"A{n}" for n in run] for run in group_consecutive(numbers))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 3 else ", ".join(run) for run in runs)


def _render_failure(checked: CheckedStatement, statements: list[CheckedStatement]) -> Iterator[Text]:
    entry, declaration, margin = checked.entry, checked.declaration, " " * _INDENT
    location = f"{margin}{declaration.script}, line {entry.failure.line if entry.failure else declaration.line}:"
    if checked.obstacle:
        yield escape_text(f"{location} this obligation is not met.")
        yield from render_statement(checked.obstacle.statement, _INDENT + 2)
        yield Text.assemble(f"{margin}  ", render_outcome(checked.obstacle))
        if names := [x for x in checked.obstacle.statement.variables if x not in checked.statement.variables]:
            unknowns = join_with_and(list(map(format_name, names)))
            yield escape_text(f"{margin}  Of {unknowns}, a step knows only what is given, cited or shown before.")
        if checked.judgement.point:
            yield Text.assemble(margin, render_outcome(checked.judgement, " as a whole"))
    elif requirement := explain_unconfirmed(checked, statements):
        yield escape_text(f"{location} the erratum is not confirmed: {requirement}.")
    elif names := list_unproved_dependencies(checked, statements):
        yield escape_text(f"{location} it rests on {join_with_and(names)}, which did not check.")
    elif entry.erratum and entry.failed:
        yield escape_text(f"{location} declared as an erratum, but it is {entry.status}.")
    elif _is_failure(checked):
        yield escape_text(f"{location} {describe_trial(checked) or describe_judgement(checked.judgement)}.")
