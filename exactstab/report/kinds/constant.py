"""Reports on a best constant, from `prove --best`."""

from collections.abc import Iterator

lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.logic.claim import ConstantCertificate
from exactstab.kernel.logic.notation import format_name, orient_comparison
from exactstab.kernel.logic.statements import Judgement
from exactstab.kernel.logic.terms import Op, eq, substitute_variables, variable
from exactstab.kernel.logic.theorems import parse_numeral
from exactstab.kernel.logic.vacuity import evaluate_formula
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.latex.markup import escape_latex, render_template
lazy from exactstab.report.latex.statements import StatementWriter
lazy from exactstab.report.markdown import escape_markdown, write_judgement, write_statement
lazy from exactstab.report.statements import format_with_decimal
lazy from exactstab.report.terminal.statements import get_status_style, render_outcome, render_statement
lazy from exactstab.report.terminal.text import escape_text


def _describe_dependent_hypotheses(certificate: ConstantCertificate) -> str:
    """The refuted value shows that the hypotheses can be met, unless they depend on the value."""
    if certificate.proved is None:
        return ""
    name = certificate.constant
    value = {name: parse_numeral(certificate.proved)}
    dependent = (formula for formula in certificate.input.read_statement().given if name in formula.variables)
    if all(evaluate_formula(substitute_variables(formula, value)) for formula in dependent):
        return ""
    return (
        f"The hypotheses depend on {format_name(name)}. The certificate does not show that they can be met at "
        "the proved value."
    )


def _is_reoriented(certificate: ConstantCertificate, judgement: Judgement) -> bool:
    """Whether a value for the constant swaps the printed sides: `c <= x` becomes `x >= 1`."""
    pairs = zip(certificate.input.read_statement().conclusions, judgement.statement.conclusions, strict=True)
    return any(
        claim.op in (Op.LT, Op.LE) and orient_comparison(claim)[1] != orient_comparison(instance)[1]
        for claim, instance in pairs
    )


# Terminal


@render_terminal.register(ConstantCertificate)
def render_constant_terminal(certificate: ConstantCertificate, *, in_full: bool) -> Group:
    lines = render_statement(
        certificate.input.read_statement(), free_variable=certificate.constant, with_functions=True
    )
    ends = {"proved": certificate.proved, "refuted": certificate.refuted}
    for (status, value), judgement in zip(ends.items(), certificate.judgements, strict=True):
        if value and judgement:
            subject = f" for {format_name(certificate.constant)} = {format_with_decimal(value)}"
            lines.append(render_outcome(judgement, subject, with_formula=_is_reoriented(certificate, judgement)))
        else:
            lines.append(Text(f"No value was {status}.", get_status_style("unknown")))
    if caveat := _describe_dependent_hypotheses(certificate):
        lines.append(escape_text(caveat))
    return Group(*lines)


# LaTeX


@render_latex.register(ConstantCertificate)
def render_constant_latex(certificate: ConstantCertificate) -> str:
    writer, parts = StatementWriter(certificate.input.read_statement()), []
    statement = writer.write_statement(free_variable=certificate.constant, with_functions=True)
    ends = {"holds": certificate.proved, "fails": certificate.refuted}
    for (verb, value), judgement in zip(ends.items(), certificate.judgements, strict=True):
        if value and judgement:
            setting = writer.write_math(eq(variable(certificate.constant), parse_numeral(value)))
            with_formula = _is_reoriented(certificate, judgement)
            outcome = StatementWriter(judgement.statement).write_outcome(judgement, with_formula=with_formula)
            parts.append((f"It {verb} for {setting}.", outcome))
        else:
            parts.append((f"No value was found at which it {verb}.", ""))
    if caveat := _describe_dependent_hypotheses(certificate):
        parts.append(("", escape_latex(caveat)))
    return render_template("claim", title="A best constant", statement=statement, parts=parts)


# Notebook


@render_notebook.register(ConstantCertificate)
def render_constant_notebook(certificate: ConstantCertificate) -> Iterator[str]:
    if not any(certificate.judgements):
        yield f"**Unknown:** {write_statement(certificate.input.read_statement())}."
    yield from map(write_judgement, filter(None, certificate.judgements))
    if caveat := _describe_dependent_hypotheses(certificate):
        yield f"Note: {escape_markdown(caveat)}"
