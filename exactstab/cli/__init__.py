"""The `exactstab` command: thin functions over the Python API, which each imports only when it runs."""

import gc
import sys
from contextlib import suppress
from typing import Annotated, NoReturn

import typer

from exactstab.cli import analyze, bound, census, certificates, check, hard, prove, replicability, witness
from exactstab.cli.errors import Command, describe_unexpected_error
from exactstab.cli.options import expand_option_groups
from exactstab.cli.output import ExitStatus, format_version, print_line
from exactstab.runtime.standard_streams import guard_standard_stream

_GC_THRESHOLD = 50_000  # imports and proofs create many long-lived objects, which the default would scan repeatedly

app = typer.Typer(
    help="Exact verification for stability in learning theory.",
    epilog="Exit status: 0 established; 1 refuted, undefined, vacuous or rejected; 2 bad input; 3 left open.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(requested: bool) -> None:
    if requested:
        print_line(format_version())
        raise typer.Exit


@app.callback()
def _declare_version_option(
    _: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


for command in (
    analyze.analyze,
    witness.witness,
    replicability.replicability,
    census.census,
    hard.hard,
    prove.prove,
    check.check,
    bound.bound,
    certificates.verify,
    certificates.render,
):
    command_class = prove.FormulaCommand if command is prove.prove else Command
    summary = (command.__doc__ or "").partition("\n")[0]  # click would truncate it
    app.command(cls=command_class, short_help=summary)(expand_option_groups(command))


def main() -> NoReturn:
    """Run the command. Exit status 1 is a verdict, so a write error or an unexpected exception gives 2."""
    gc.set_threshold(_GC_THRESHOLD)
    stdout, stderr = guard_standard_stream("stdout", 1), guard_standard_stream("stderr", 2)
    status: str | int | None = ExitStatus.BAD_INPUT
    try:
        app(prog_name="exactstab")
    except SystemExit as request:
        status = request.code
    except BaseException as error:
        with suppress(OSError, ValueError):
            print_line(describe_unexpected_error(error), to_stderr=True)
    with suppress(OSError, ValueError):  # a user's script may have closed the stream
        sys.stdout.flush()
        if stdout.error:
            print_line(f"Error: Cannot write to standard output: {stdout.error.strerror}.", to_stderr=True)
        sys.stderr.flush()
    gc.freeze()  # skips the collections at shutdown, which take up to a fifth of a short command's time
    sys.exit(ExitStatus.BAD_INPUT if stdout.error or stderr.error else status)
