"""`exactstab verify` and `exactstab render`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from exactstab.cli.options import Force, Fragment, Json, TimeLimit
from exactstab.cli.output import ExitStatus, print_line, print_report
from exactstab.cli.progress import show_progress
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab import results
lazy from exactstab.report import terminal
lazy from exactstab.report.terminal.text import escape_text


def verify(
    certificate: Annotated[Path, typer.Argument(help="A .json file written with -o.")],
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """Replay a certificate in the kernel, with no solver."""
    with show_progress("Replaying"):
        outcome = results.verify(certificate, time_limit=time_limit)
    if as_json:
        replay = {"verified": bool(outcome), "not_replayed": outcome.not_replayed, "digest": outcome.digest}
        print_line(json.dumps(outcome.certificate.summary() | replay))
    else:
        print_report(terminal.render_verification(outcome.verdict))
    raise typer.Exit(ExitStatus.ESTABLISHED if outcome else ExitStatus.OPEN)


def render(
    certificates: Annotated[list[Path], typer.Argument(help=".json files written with -o.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A .tex or .pdf file.")],
    fragment: Fragment = False,
    force: Force = False,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
) -> None:
    """Verify certificates, and typeset them as one document."""
    with show_progress("Replaying and typesetting"):
        outcomes = results.render(certificates, output, fragment=fragment, force=force, time_limit=time_limit)
    print_report(f"Wrote {output}.")
    for outcome in outcomes:
        print_report(terminal.render_digest(outcome.verdict))
        for search in outcome.not_replayed:
            print_report(escape_text(f"Not replayed: {search}", "yellow"))
    raise typer.Exit(ExitStatus.ESTABLISHED if all(outcomes) else ExitStatus.OPEN)
