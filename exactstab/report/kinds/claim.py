"""Reports on one claim, from `prove`."""

from collections.abc import Iterator

lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.logic.claim import ClaimCertificate
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.latex.statements import StatementWriter
lazy from exactstab.report.markdown import write_judgement
lazy from exactstab.report.terminal.statements import render_outcome, render_statement

_ADVICE = "This does not make it false. A step or a case split in a script may prove it."
_TITLES = {"proved": "An inequality", "refuted": "A counterexample", "unknown": "An open claim"}


# Terminal


@render_terminal.register(ClaimCertificate)
def render_claim_terminal(certificate: ClaimCertificate, *, in_full: bool) -> Group:
    judgement = certificate.judgement
    advice = [Text(_ADVICE)] if judgement.status == "unknown" else []
    return Group(*render_statement(judgement.statement, with_functions=True), render_outcome(judgement), *advice)


# LaTeX


@render_latex.register(ClaimCertificate)
def render_claim_latex(certificate: ClaimCertificate) -> str:
    judgement = certificate.judgement
    writer = StatementWriter(judgement.statement)
    title = _TITLES.get(judgement.status, "A faulty claim")
    return render_template(
        "claim",
        title=title,
        statement=writer.write_statement(with_functions=True),
        parts=[("", writer.write_outcome(judgement))],
    )


# Notebook


@render_notebook.register(ClaimCertificate)
def render_claim_notebook(certificate: ClaimCertificate) -> Iterator[str]:
    yield write_judgement(certificate.judgement)
