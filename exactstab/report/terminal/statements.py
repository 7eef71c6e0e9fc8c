"""A statement as the kernel read it, and its status."""

from rich.text import Text

from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.statements import Judgement, Statement
from exactstab.report.statements import (
    describe_judgement,
    format_chain,
    format_conjunct,
    format_quantifiers,
    group_chains,
    list_name_notes,
    split_statement,
)
from exactstab.report.terminal.text import escape_text

_STATUS_COLORS = {"proved": "green", "assumed": "blue", "unknown": "yellow"}


def get_status_style(status: str) -> str:
    return f"bold {_STATUS_COLORS.get(status, 'red')}"


def render_field(label: str, content: str, indent: int = 0) -> Text:
    return Text.assemble((f"{' ' * indent}{label:<7}", "dim"), escape_text(content))


def render_statement(
    statement: Statement, indent: int = 0, free_variable: str = "", *, with_functions: bool = False
) -> list[Text]:
    """`with_functions` is for a statement outside a script, where nothing defines its unknown functions."""
    parts = split_statement(statement, free_variable)
    rows = [
        ("For", format_quantifiers(parts)),
        ("Where", ", ".join(list_name_notes(statement, with_functions=with_functions))),
        ("Given", ", ".join(map(format_chain, group_chains(parts.hypotheses)))),
        (
            "Also",
            parts.restrictions
            and f"{', '.join(map(format_conjunct, parts.restrictions))} (so that the hypotheses have values)",
        ),
        *(("Claim", format_term(conclusion)) for conclusion in statement.conclusions),
    ]
    return [render_field(label, content, indent) for label, content in rows if content]


def render_outcome(judgement: Judgement, subject: str = "", *, with_formula: bool = False) -> Text:
    heading = f"{judgement.status.capitalize()}{subject}:"
    return Text.assemble(
        (heading, get_status_style(judgement.status)),
        escape_text(f" {describe_judgement(judgement, with_formula=with_formula)}."),
    )
