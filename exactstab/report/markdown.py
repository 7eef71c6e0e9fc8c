"""Statements as Markdown with MathJax. Users' text appears only in code spans."""

import re

from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.kernel.logic.terms import Term, eq, variable
from exactstab.report.latex.formulas import Typesetter
from exactstab.report.statements import format_conjunct, list_name_notes, split_statement
from exactstab.report.terminal.text import escape_text
from exactstab.report.trivial_conditions import drop_trivial_conditions

_ESCAPED_NAME = re.compile(r"\\texttt|U\+|\\text\{[^}]*\\")  # text-mode LaTeX, which MathJax does not support


def add_fence(content: str, padding: str) -> str:
    """`content` between runs of backticks that it cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", content))])
    return f"{fence}{padding}{content}{padding}{fence}"


def quote_text(content: str) -> str:
    """Users' text as a code span."""
    return add_fence(escape_text(content).plain, " ")


def escape_markdown(content: str) -> str:
    """Prose that may contain users' text: a code span unless no character of it can be markup."""
    return content if re.fullmatch(r"([^\W_]|[ ,.])*", content) else quote_text(content)


def write_trusted_solvers(solvers: tuple[str, ...]) -> str:
    return "".join(f" A polynomial step is on the word of {solver}." for solver in solvers)


def write_formula(formula: Term, typesetter: Typesetter | None = None) -> str:
    """A formula in full: as mathematics or, if that would lose a part of it, in the formula syntax."""
    written = (typesetter or Typesetter([formula])).write_conjunct(formula)
    return quote_text(format_conjunct(formula)) if _ESCAPED_NAME.search(written) else f"${written.strip()}$"


def write_statement(statement: Statement, *, with_functions: bool = True) -> str:
    typesetter = Typesetter([*statement.formulas])
    conditions = [
        *statement.hypotheses,
        *drop_trivial_conditions(split_statement(statement).restrictions, statement.hypotheses),
    ]
    claims, given = (
        ", ".join(write_formula(formula, typesetter) for formula in part)
        for part in (statement.conclusions, conditions)
    )
    notes = "".join(f" ({escape_markdown(note)})" for note in list_name_notes(statement, with_functions=with_functions))
    return (f"{claims}, given {given}" if given else claims) + notes


def write_judgement(judgement: Judgement) -> str:
    point = ", ".join(write_formula(eq(variable(name), value)) for name, value in judgement.point.items())
    counterexample = point and f" Counterexample: {point}."
    claim = f"**{judgement.status.capitalize()}:** {write_statement(judgement.statement)}."
    return claim + counterexample + write_trusted_solvers(judgement.trusts)
