"""Reports on a witness that a user proposes."""

from collections.abc import Callable, Iterator

lazy from rich.console import Group
lazy from rich.text import Text

from exactstab.kernel.classes.witness import WitnessSetting
from exactstab.kernel.classes.witness_check import WitnessCheckCertificate
from exactstab.report.kinds import render_latex, render_notebook, render_terminal
lazy from exactstab.report.formatting import MAX_ROWS, format_example
lazy from exactstab.report.kinds.witness import (
    describe_consequence,
    render_pairs,
    render_witness_header,
    typeset_consequence,
    typeset_outputs,
    typeset_pairs,
    typeset_witness_header,
    typeset_witness_proof,
)
lazy from exactstab.report.latex.classes import typeset_example
lazy from exactstab.report.latex.markup import render_template
lazy from exactstab.report.markdown import escape_markdown
lazy from exactstab.report.terminal.statements import get_status_style
lazy from exactstab.report.terminal.text import escape_text


def _describe_status(
    certificate: WitnessCheckCertificate, write_consequence: Callable[[WitnessSetting, int], str]
) -> str:
    setting, size = certificate.setting, certificate.size
    if certificate.status == "proved":
        return f"a {setting.noun} of size {size}, so {write_consequence(setting, size)}."
    return f"this {'is no' if certificate.failed else 'may be a'} {setting.noun}."


# Terminal


@render_terminal.register(WitnessCheckCertificate)
def render_witness_check_terminal(certificate: WitnessCheckCertificate, *, in_full: bool) -> Group:
    setting, status = certificate.setting, certificate.status
    outcome = Text(
        f"{status.capitalize()}: {_describe_status(certificate, describe_consequence)}", get_status_style(status)
    )
    repeated = certificate.anchor in certificate.plus + certificate.minus
    return Group(
        render_witness_header(certificate, in_full=in_full),
        outcome,
        *([Text("The anchor is also an example of a pair, which the definition forbids.")] if repeated else []),
        escape_text(f"Condition (1) {_describe_first_condition(certificate)}."),
        escape_text(f"Condition (2) {_describe_second_condition(certificate)}."),
        Text(),
        render_pairs(
            setting, certificate.anchor, certificate.plus, certificate.minus, with_partition=status == "proved"
        ),
    )


def _describe_first_condition(certificate: WitnessCheckCertificate) -> str:
    if certificate.unrealizable_pick is None:
        return "is left open; raise the time limit" if certificate.evidence.tree is None else "holds"
    if not certificate.size:
        return "fails: no concept agrees with the anchor"
    more = " ..." if certificate.size > MAX_ROWS else ""
    signs = " ".join(certificate.unrealizable_pick[:MAX_ROWS]) + more
    examples = ", ".join(map(format_example, certificate.picked[:MAX_ROWS])) + more
    return f"fails for the pick [{signs}]: no concept agrees with the anchor and {examples}"


def _describe_second_condition(certificate: WitnessCheckCertificate) -> str:
    stray = certificate.stray
    if stray is None:
        return "holds"
    output = "some function" if stray.hypothesis is None else f"the hypothesis {stray.hypothesis}"
    required = "every plus" if certificate.literal else "the anchor, every plus"
    return f"fails: {output} agrees with {required} and minus {stray.pair}, so it lies in no F_j"


# LaTeX


@render_latex.register(WitnessCheckCertificate)
def render_witness_check_latex(certificate: WitnessCheckCertificate) -> str:
    setting, tree = certificate.setting, certificate.evidence.tree
    proved = certificate.status == "proved"
    return render_template(
        "witness_check",
        certificate=certificate.summary(),
        noun=setting.noun,
        has_tree=bool(tree),
        opening=typeset_witness_header(certificate),
        outputs=typeset_outputs(setting),
        consequence=typeset_consequence(setting, certificate.size),
        proof=typeset_witness_proof(setting, certificate.build_witness(tree)) if proved and tree else None,
        anchor=typeset_example(certificate.anchor),
        pairs=typeset_pairs(certificate.plus, certificate.minus, "pick", [*map(typeset_example, certificate.picked)]),
    )


# Notebook


@render_notebook.register(WitnessCheckCertificate)
def render_witness_check_notebook(certificate: WitnessCheckCertificate) -> Iterator[str]:
    yield f"**{certificate.status.capitalize()}:** {_describe_status(certificate, typeset_consequence)}"
    first, second = _describe_first_condition(certificate), _describe_second_condition(certificate)
    yield f"With $k = {certificate.size}$, condition (1) {escape_markdown(first)}; (2) {escape_markdown(second)}."
