"""The section for `check`: assumptions, proofs and errata in order, and what rests on what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from unicodedata import normalize

from exactstab.kernel.logic.measures import get_class_table
from exactstab.kernel.logic.scripts import CheckedStatement
from exactstab.kernel.logic.terms import variable
from exactstab.report.kinds.scripts.dependencies import typeset_dependencies
from exactstab.report.kinds.scripts.wording import (
    SEVERITY_DESCRIPTIONS,
    describe_measure,
    describe_repair,
    describe_trial,
    explain_unconfirmed,
    format_status_counts,
    get_status_label,
    group_errata_by_paper,
    has_severities,
    list_class_theorems,
    list_unproved_dependencies,
)
from exactstab.report.latex.classes import typeset_class
from exactstab.report.latex.markup import escape_latex, render_template
from exactstab.report.latex.statements import StatementWriter
from exactstab.report.statements import join_with_and


@dataclass(frozen=True)
class _TypesetStatement:
    name: str
    label: str
    statement: str
    body: str
    note: str
    assumes: str


def typeset_scripts(statements: Sequence[CheckedStatement]) -> str:
    theories = [
        (title, [_typeset_item(checked, statements) for checked in group])
        for title, group in groupby(statements, lambda checked: checked.declaration.title)
    ]
    return render_template(
        "scripts",
        tally=format_status_counts(statements),
        labels=set(map(get_status_label, statements)),
        theories=theories,
        errata={
            paper: [_list_erratum_cells(checked, statements) for checked in errata]
            for paper, errata in group_errata_by_paper(statements).items()
        },
        severities=SEVERITY_DESCRIPTIONS if has_severities(statements) else {},
        diagram=typeset_dependencies(statements),
    )


def _list_erratum_cells(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> tuple[str | None, ...]:
    return checked.entry.severity, checked.entry.name, checked.entry.finding, describe_repair(checked, statements)


def _typeset_item(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> _TypesetStatement:
    declaration, entry = checked.declaration, checked.entry
    scripted = bool(declaration.uses or checked.judgement.cites)
    writer = StatementWriter(
        checked.statement,
        declaration.abbreviations.read_bindings(),
        lambda index: escape_latex(statements[index].entry.name),
        scripted,
    )
    statement = _typeset_declaration(checked, writer)
    return _TypesetStatement(
        entry.name,
        f"erratum: {entry.severity}" if entry.finding and declaration.severity else get_status_label(checked),
        statement,
        _typeset_body(checked, statements, writer),
        "" if declaration.role == "question" else _typeset_prose(declaration.note),
        join_with_and(entry.assumes) if declaration.statement else "",
    )


def _typeset_prose(content: str) -> str:
    """An author's words, in which powers may be typed as in n²."""
    pieces = re.split("([⁰¹²³⁴⁵⁶⁷⁸⁹]+)", content)
    return "".join(
        rf"\textsuperscript{{{normalize('NFKC', piece)}}}" if index % 2 else escape_latex(piece)
        for index, piece in enumerate(pieces)
    )


def _typeset_declaration(checked: CheckedStatement, writer: StatementWriter) -> str:
    if not checked.declaration.statement:
        return _typeset_prose(checked.declaration.words)
    if not checked.evidence.measures:
        return writer.write_statement()
    meanings = [
        f"{writer.write_math(variable(name))} is {escape_latex(describe_measure(m))}"
        for name, m in checked.evidence.measures.items()
    ]
    return render_template(
        "statement",
        scope="every class",
        hypotheses=join_with_and(list(map(writer.write_math, checked.statement.hypotheses))),
        conclusions=[writer.write_math(claim).strip("$") for claim in checked.statement.conclusions],
        restrictions="",
        where=", and ".join(meanings),
    )


def _typeset_informal_body(checked: CheckedStatement, statements: Sequence[CheckedStatement]) -> str:
    declaration, status = checked.declaration, checked.entry.status
    parts = {
        "Answer": (declaration.note or "None is recorded") if declaration.role == "question" else "",
        "Tested, not proved, on" if status == "tested" else "Not established": describe_trial(checked),
        "Source": declaration.source,
        "Rests on": "; ".join(statements[index].entry.name for index in declaration.uses),
    }
    if names := list_unproved_dependencies(checked, statements):
        parts["Not established"] = f"{join_with_and(names)} did not check"
    return " ".join(
        rf"\emph{{{heading}{'' if heading.endswith(' on') else ':'}}} {_typeset_prose(content.rstrip('.'))}."
        for heading, content in parts.items()
        if content
    )


def _typeset_body(checked: CheckedStatement, statements: Sequence[CheckedStatement], writer: StatementWriter) -> str:
    declaration, judgement = checked.declaration, checked.judgement
    if not declaration.statement:
        return _typeset_informal_body(checked, statements)
    if checked.entry.status == "assumed":
        return rf"\emph{{Source:}} {_typeset_prose(declaration.source.rstrip('.'))}."
    if misuse := checked.evidence.misuse:
        cited = escape_latex(statements[misuse.statement].entry.name)
        needs = f"{cited} needs {writer.write_math(judgement.statement.conclusions[0])}"
        counterexample = writer.write_counterexample(judgement, "That")
        body = rf"\emph{{Does not follow.}} Here {needs}. {counterexample}"
    elif checked.obstacle and checked.entry.failure and judgement.status == "unknown":
        inner = StatementWriter(checked.obstacle.statement)
        location = f"Line {checked.entry.failure.line} of {escape_latex(declaration.script)}"
        obligation = f"{inner.write_statement()}\\noindent {inner.write_outcome(checked.obstacle, 'That')}"
        body = rf"\emph{{Not proved.}} {location} needs the following. {obligation}"
    elif requirement := explain_unconfirmed(checked, statements):
        body = rf"\emph{{Not confirmed.}} For an erratum, {escape_latex(requirement)}."
    elif names := list_unproved_dependencies(checked, statements):
        body = rf"\emph{{Not proved.}} It rests on {escape_latex(join_with_and(names))}."
    elif measures := list(checked.evidence.measures.values()):
        outcome = writer.write_outcome(judgement)
        if theorems := list_class_theorems([checked]):
            outcome += f" This rests on {escape_latex(join_with_and(theorems))}, which no machine checked."
        table = typeset_class(get_class_table(measures[0]))
        body = f"{outcome} These are certified numbers of one class. {table}\n\\noindent"
    else:
        body = writer.write_outcome(judgement)
    repair = describe_repair(checked, statements)
    return rf"{body} \emph{{Repair:}} {escape_latex(repair)}." if repair else body
