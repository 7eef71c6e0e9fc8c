"""Results in Jupyter: the mathematics, then the terminal report."""

from exactstab.kernel.certificate import Certificate, Verdict
from exactstab.kernel.classes.theorems import ClassCertificate
from exactstab.report import terminal
from exactstab.report.markdown import add_fence
from exactstab.report.registry import render_notebook


def render_markdown(verdict: Verdict[Certificate]) -> str:
    certificate = verdict.certificate
    paragraphs = [*render_notebook(certificate)]
    if isinstance(certificate, ClassCertificate) and certificate.rests_on:
        paragraphs.append(f"This rests on, with no machine check: {'; '.join(certificate.rests_on)}.")
    return "\n\n".join([*paragraphs, add_fence(terminal.export_text(terminal.render_report(verdict)), "\n")])
