"""Reports on a hard distribution for a learner."""

import re
from collections.abc import Iterator

lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.classes.hard import HardCertificate, parse_fraction
from exactstab.report.kinds import get_replay_advice, render_latex, render_notebook, render_terminal
from exactstab.runtime.rationals import to_fraction
lazy from exactstab.report.formatting import abridge_rows, format_example, format_pairs
lazy from exactstab.report.kinds.witness import typeset_pairs
lazy from exactstab.report.latex.classes import typeset_class, typeset_example, typeset_name
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.laws import format_positive_points, format_rounded, render_law_table
lazy from exactstab.report.markdown import quote_text
lazy from exactstab.report.terminal.classes import render_class_header
lazy from exactstab.report.terminal.text import escape_text

_HEADINGS = {
    "unstable": ("Hard distribution", "bold green"),
    "inaccurate": ("The learner errs", "bold magenta"),
    "unknown": ("Left open", "bold yellow"),
}
_MAX_SET_LENGTH = 60  # characters


def _format_rounded(fraction: str) -> str:
    """A checked fraction, rounded."""
    return format_rounded(to_fraction(parse_fraction(fraction)))


def _format_bound(certificate: HardCertificate) -> str:
    return f"1/{certificate.size + 1} + {certificate.tolerance}"


def _describe_law_source(certificate: HardCertificate) -> str:
    """Whether the kernel recomputed the law of the output."""
    if certificate.evidence is None:
        return "The law is recorded as that of the learner's closed form; the kernel did not recompute it."
    count = len(certificate.evidence.chosen)
    return (
        f"The law is exact: the kernel summed it over all {count:,} vectors of counts, "
        "from the learner's answers as the certificate records them."
    )


# Terminal


@render_terminal.register(HardCertificate)
def render_hard_terminal(certificate: HardCertificate, *, in_full: bool) -> Group:
    task = certificate.input
    title, style = _HEADINGS[certificate.outcome]
    relation = "at most" if certificate.settled else "not yet within"
    findings = [
        f"the likeliest output of loss <= {certificate.eps} has probability {_format_rounded(certificate.top)}, "
        f"which is {relation} {_format_bound(certificate)}.",
        f"the loss is above {certificate.eps} with probability {_format_rounded(certificate.error)}.",
    ]
    first, second = reversed(findings) if certificate.outcome == "inaccurate" else findings
    pairs = format_pairs(task.plus, task.minus)
    masses = (f"{format_example((point, label))}: {mass}" for point, label, mass in certificate.distribution)
    learner_label = "Learner (name recorded, not checked): " if in_full else "Learner: "
    return Group(
        render_class_header(task.concepts, in_full=in_full),
        Text.assemble((learner_label, "bold"), escape_text(f"{task.learner}, on {certificate.n:,} examples.")),
        escape_text(f"Anchor {format_example(task.anchor)}; pairs {', '.join(pairs)}."),
        Text(),
        Text.assemble((f"{title}: ", style), first),
        Text(second.capitalize()),
        Text(),
        Text(f"At t = ({', '.join(certificate.t)}), the distribution is"),
        escape_text(f"  {'   '.join(masses)}"),
        Text("and the outputs are, rounded,"),
        render_law_table(
            [(row.positive, _format_rounded(row.probability), _format_rounded(row.loss)) for row in certificate.law]
        ),
        Text(_describe_law_source(certificate)),
    )


@get_replay_advice.register(HardCertificate)
def get_hard_replay_advice(certificate: HardCertificate) -> str:
    return "For a law that the kernel recomputes, lower n."


# LaTeX


@render_latex.register(HardCertificate)
def render_hard_latex(certificate: HardCertificate) -> str:
    task = certificate.input
    law = [
        (
            typeset_name(format_positive_points(row.positive), _MAX_SET_LENGTH),
            _typeset_rounded(row.probability),
            _typeset_rounded(row.loss),
        )
        for row in certificate.law
    ]
    return render_template(
        "hard",
        certificate=certificate.summary(),
        learner=task.learner,
        settled=certificate.settled,
        description=typeset_class(task.concepts),
        anchor=typeset_example(task.anchor),
        pairs=typeset_pairs(task.plus, task.minus, "$t_j$", [f"${coordinate}$" for coordinate in certificate.t]),
        masses=[(typeset_example((point, label)), mass) for point, label, mass in certificate.distribution],
        law=abridge_rows(law),
        bound=_format_bound(certificate),
        top=_typeset_rounded(certificate.top),
        error=_typeset_rounded(certificate.error),
        basis=_describe_law_source(certificate),
    )


def _typeset_rounded(fraction: str) -> str:
    return re.sub(r"e-0*(\d+)", r" \\times 10^{-\1}", _format_rounded(fraction))


# Notebook


@render_notebook.register(HardCertificate)
def render_hard_notebook(certificate: HardCertificate) -> Iterator[str]:
    title, top = _HEADINGS[certificate.outcome][0], _typeset_rounded(certificate.top)
    relation = rf"\le {_format_bound(certificate)}" if certificate.settled else rf"\lesssim {top}"
    masses = (f"${mass}$ on {quote_text(format_example(example))}" for example, mass in certificate.masses.items())
    yield (
        rf"**{title}:** $\Pr_{{S \sim \mathcal{{D}}^{{{certificate.n}}}}}[\mathcal{{A}}(S) = h] {relation}$ "
        rf"for every $h$ with $L_{{\mathcal{{D}}}}(h) \le {certificate.eps}$. "
        f"The loss exceeds ${certificate.eps}$ with probability about ${_typeset_rounded(certificate.error)}$. "
        rf"The learner $\mathcal{{A}}$ is {quote_text(certificate.input.learner)}, "
        rf"and $\mathcal{{D}}$ has the masses {', '.join(masses)}."
    )
