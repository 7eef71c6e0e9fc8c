"""Reports on proof scripts, from `check`. This kind has a module for each form."""

from collections.abc import Iterator

lazy from rich.console import Group

from exactstab.kernel.logic.scripts import ScriptsCertificate
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.kinds.scripts.latex import typeset_scripts
lazy from exactstab.report.kinds.scripts.notebook import write_paragraph
lazy from exactstab.report.kinds.scripts.terminal import render_scripts


@render_terminal.register(ScriptsCertificate)
def render_scripts_terminal(certificate: ScriptsCertificate, *, in_full: bool) -> Group:
    return render_scripts(certificate.checked, in_full=in_full)


@render_latex.register(ScriptsCertificate)
def render_scripts_latex(certificate: ScriptsCertificate) -> str:
    return typeset_scripts(certificate.checked)


@render_notebook.register(ScriptsCertificate)
def render_scripts_notebook(certificate: ScriptsCertificate) -> Iterator[str]:
    return (write_paragraph(checked) for checked in certificate.checked if checked.statement.conclusions)
