"""`exactstab check`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from exactstab.cli.options import TimeLimit
from exactstab.cli.output import OutputWriter, print_report
from exactstab.cli.progress import show_progress
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab import lemmas
lazy from exactstab.report.kinds.scripts.terminal import MAX_LISTED_STATEMENTS, list_statements


def check(
    scripts: Annotated[
        list[Path] | None, typer.Argument(help="Scripts or directories; by default, the papers.")
    ] = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    *,
    writer: OutputWriter,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Print every statement and erratum in full.")
    ] = False,
) -> None:
    """Run proof scripts, and check every statement in them."""
    writer.validate_paths(scripts or ())
    with (
        show_progress("Checking") as update_progress,
        redirect_stdout(sys.stderr),
    ):  # what a script prints is not the report
        result = lemmas.check(*scripts or (), time_limit=time_limit, progress=update_progress)
    statements = result.certificate.checked
    report_lists_statements = len(statements) <= MAX_LISTED_STATEMENTS and not writer.as_json
    if verbose and not report_lists_statements:
        print_report(list_statements(statements, in_full=True), to_stderr=writer.as_json)
    writer.write_and_exit(result, in_full=verbose and report_lists_statements)
