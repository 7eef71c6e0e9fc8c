"""Reports on a claim with O(.)."""

from collections.abc import Callable, Iterator

lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.logic.big_o import OrderCertificate
from exactstab.kernel.logic.notation import format_name, format_term
from exactstab.kernel.logic.terms import Term, eq, le, variable
from exactstab.kernel.logic.theorems import parse_numeral
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.latex.statements import StatementWriter
lazy from exactstab.report.markdown import write_formula, write_statement, write_trusted_solvers
lazy from exactstab.report.statements import describe_judgement, format_statement, format_with_decimal, join_with_and
lazy from exactstab.report.terminal.statements import get_status_style, render_field, render_statement
lazy from exactstab.report.terminal.text import escape_text


def describe_big_o(certificate: OrderCertificate) -> str:
    c = format_name(certificate.symbol)
    if certificate.constant is not None:
        return f"{c} = {format_with_decimal(certificate.constant)} works; {describe_judgement(certificate.judgement)}"
    if certificate.status == "refuted":
        path = ", ".join(
            f"{format_name(x)} = {format_term(at)}" for x, at in certificate.evidence.path.read_bindings().items()
        )
        on_trust = " (with a polynomial step on the word of z3)" * bool(certificate.trusts)
        return (
            f"no constant works, as for every integer {c} >= {certificate.fails_from} "
            f"it fails{path and ' at '}{path}{on_trust}"
        )
    if certificate.status == "unknown":
        return "no constant was proved to work, nor was a path found on which none does"
    return describe_judgement(certificate.judgement)


def summarize_big_o(certificate: OrderCertificate) -> str:
    return (
        f"{certificate.status}: {format_statement(certificate.input.read_statement())}; {describe_big_o(certificate)}"
    )


def _write_finding(certificate: OrderCertificate, write_math: Callable[[Term], str]) -> tuple[str, str]:
    """A heading, and for a refutation the path along which every constant fails. Both may be empty."""
    constant = variable(certificate.symbol)
    if certificate.constant is not None:
        return f"It holds for {write_math(eq(constant, parse_numeral(certificate.constant)))}.", ""
    if certificate.fails_from is None:
        return "", ""
    path = join_with_and(
        [write_math(eq(variable(name), value)) for name, value in certificate.evidence.path.read_bindings().items()]
    )
    return "No constant works.", (
        f"For every integer {write_math(le(parse_numeral(certificate.fails_from), constant))}, "
        f"the hypotheses hold and the inequality fails{path and ' at '}{path}. "
        "It then fails there for every smaller constant too."
    )


# Terminal


@render_terminal.register(OrderCertificate)
def render_big_o_terminal(certificate: OrderCertificate, *, in_full: bool) -> Group:
    status = f"{certificate.status.capitalize()}:", get_status_style(certificate.status)
    return Group(
        render_field("With", f"one constant {format_name(certificate.symbol)}"),
        *render_statement(certificate.input.read_statement(), free_variable=certificate.symbol, with_functions=True),
        Text.assemble(status, escape_text(f" {describe_big_o(certificate)}.")),
    )


# LaTeX


@render_latex.register(OrderCertificate)
def render_big_o_latex(certificate: OrderCertificate) -> str:
    writer, judgement = StatementWriter(certificate.input.read_statement()), certificate.judgement
    statement = f"There is a constant {writer.write_math(variable(certificate.symbol))} for which the following holds. "
    statement += writer.write_statement(free_variable=certificate.symbol, with_functions=True)
    heading, failure = _write_finding(certificate, writer.write_math)
    body = (failure and f"{failure}\n\n\\noindent ") + StatementWriter(judgement.statement).write_outcome(judgement)
    return render_template("claim", title="An order of growth", statement=statement, parts=[(heading, body)])


# Notebook


@render_notebook.register(OrderCertificate)
def render_big_o_notebook(certificate: OrderCertificate) -> Iterator[str]:
    constant, statement = (
        write_formula(variable(certificate.symbol)),
        write_statement(certificate.input.read_statement()),
    )
    finding = " ".join(_write_finding(certificate, write_formula))
    claim = f"**{certificate.status.capitalize()}:** there is one constant {constant} for which {statement}."
    yield f"{claim} {finding}".strip() + write_trusted_solvers(certificate.trusts)
