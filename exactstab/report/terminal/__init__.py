"""Reports for the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from exactstab.kernel.certificate import Certificate, Verdict
from exactstab.report.terminal.text import escape_text, export_text
lazy from exactstab.kernel.classes.theorems import ClassCertificate
lazy from exactstab.report.formatting import describe_theorems
lazy from exactstab.report.kinds import get_replay_advice
lazy from exactstab.report.registry import render_terminal

__all__ = ["export_text", "render_digest", "render_report", "render_verification"]


def render_report(verdict: Verdict[Certificate], *, in_full: bool = False) -> RenderableType:
    certificate = verdict.certificate
    body = render_terminal(certificate, in_full=in_full)
    if not isinstance(certificate, ClassCertificate):
        return body
    footer = _render_list("Rests on, with no machine check:", "bold", describe_theorems(certificate.theorems))
    if verdict.not_replayed and not in_full:  # `verify` prints its own list
        footer += _render_list(
            "Not replayed by the kernel:", "bold", [*verdict.not_replayed, get_replay_advice(certificate)]
        )
    return Group(body, Text(), *footer) if footer else body


def _render_list(title: str, style: str, items: Sequence[str]) -> list[Text]:
    return [Text(title, style), *(escape_text(f"  {item}") for item in items)] if items else []


def render_verification(verdict: Verdict[Certificate]) -> RenderableType:
    """The report, then how much of it the kernel replayed."""
    if verdict.not_replayed:
        outcome = _render_list("Not replayed:", "bold yellow", verdict.not_replayed)
    else:
        condition = ", given what it rests on" if verdict.certificate.is_conditional else ""
        message = f"Verified: the kernel replayed everything that the certificate states{condition}."
        outcome = [Text(message, "bold green")]
    return Group(render_report(verdict, in_full=True), Text(), *outcome, render_digest(verdict))


def render_digest(verdict: Verdict[Certificate]) -> Text:
    return Text(f"Digest: {verdict.digest}")
