"""What a command prints, the files that it writes, and its exit status."""

import json
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Annotated, NoReturn
lazy from importlib.metadata import version

import typer
lazy from rich.console import Console, RenderableType

from exactstab.cli.options import Force, Fragment, Json
from exactstab.cli.progress import show_progress
from exactstab.errors import InputError
lazy from exactstab.kernel.certificate import Certificate
lazy from exactstab.report import terminal
lazy from exactstab.report.figures import validate_figure_path
lazy from exactstab.report.terminal.text import escape_text
lazy from exactstab.results import Result, validate_save_paths
lazy from exactstab.runtime.files import StrPath
lazy from exactstab.runtime.output_paths import reject_duplicate_outputs, reject_input_overwrite


class ExitStatus(IntEnum):
    ESTABLISHED = 0
    FAILED = 1
    BAD_INPUT = 2
    OPEN = 3


def format_version() -> str:
    return f"exactstab {version('exactstab')}"


def print_line(text: str, *, to_stderr: bool = False) -> None:
    print(text, file=sys.stderr if to_stderr else sys.stdout, flush=True)


def print_report(report: RenderableType, *, to_stderr: bool = False) -> None:
    """Print with styles on a terminal, and otherwise as unwrapped text. A `str` is never read as markup."""
    console = Console(stderr=to_stderr, highlight=False)
    report = escape_text(report) if isinstance(report, str) else report
    if console.is_terminal:
        console.print(report)
    else:
        print_line(terminal.export_text(report), to_stderr=to_stderr)


@dataclass(frozen=True)
class OutputWriter:
    """The option group of every command that produces a certificate."""

    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the certificate as .json, .tex or .pdf."),
    ] = None
    fragment: Fragment = False
    force: Force = False
    as_json: Json = False

    def validate_paths(self, input_paths: Iterable[StrPath] = (), plot_path: Path | None = None) -> None:
        """Call this before the work starts, so that a bad `-o` or `--plot` costs no search."""
        input_paths, paths = [*input_paths], []
        if self.output:
            paths = validate_save_paths(self.output, fragment=self.fragment, force=self.force, input_paths=input_paths)
        elif self.fragment:
            raise InputError("--fragment needs a file to write. Add -o FILE.tex.")
        if plot_path:
            reject_input_overwrite([plot_path], input_paths)
            reject_duplicate_outputs([*(("-o", path) for path in paths), ("--plot", plot_path)])
            validate_figure_path(plot_path, force=self.force)

    def write_and_exit(
        self,
        result: Result[Certificate],
        plot_path: Path | None = None,
        draw_plot: Callable[..., object] | None = None,
        *,
        in_full: bool = False,
    ) -> NoReturn:
        """Print and save `result`, call `draw_plot(plot_path, force=...)`, and exit with the result's status."""
        if self.as_json:
            print_line(json.dumps(result.summary()))
        else:
            print_report(terminal.render_report(result.verdict, in_full=in_full))
            if result.advice:
                print_report(result.advice)
        if self.output:
            with show_progress("Writing the certificate"):
                paths = result.save(self.output, fragment=self.fragment, force=self.force)
            for line in (
                f"Wrote {' and '.join(map(str, paths))} with {format_version()}.",
                terminal.render_digest(result.verdict),
                f"Recheck: exactstab verify {shlex.quote(str(paths[0]))}",
            ):
                print_report(line, to_stderr=self.as_json)
        if plot_path and draw_plot:
            with show_progress("Drawing"):
                draw_plot(plot_path.absolute(), force=self.force)  # a user's learner may change the directory
            print_report(f"Wrote {plot_path}.", to_stderr=self.as_json)
        if result.certificate.failed:
            raise typer.Exit(ExitStatus.FAILED)
        raise typer.Exit(ExitStatus.ESTABLISHED if result.certificate.settled else ExitStatus.OPEN)
