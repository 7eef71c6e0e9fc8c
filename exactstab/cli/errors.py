"""The conversion of exceptions to a message and an exit status."""

from typing import Any, NoReturn
lazy import traceback

import typer
from typer.core import TyperCommand

from exactstab.cli.output import ExitStatus, print_line
from exactstab.errors import InputError, Rejected
from exactstab.kernel.errors import DeadlineExceededError
lazy from exactstab.report.terminal.text import escape_text


class Command(TyperCommand):
    """Converts exactstab's own exceptions to a message and an exit status."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            _exit_with_message(f"Error: {error}", ExitStatus.BAD_INPUT)
        except Rejected as error:
            _exit_with_message(f"Rejected: {error}", ExitStatus.FAILED)
        except MemoryError:
            _exit_with_message(
                "Stopped: the memory ran out. Use a smaller input, or allow more memory.", ExitStatus.OPEN
            )
        except DeadlineExceededError:
            _exit_with_message("Stopped: the time limit passed, or a worker process died.", ExitStatus.OPEN)
        except (EOFError, BrokenPipeError, SystemExit) as error:  # typer would exit with status 1
            _exit_with_message(describe_unexpected_error(error), ExitStatus.BAD_INPUT)


def describe_unexpected_error(error: BaseException) -> str:
    """One line with the exception and where it was raised, for a bug report."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"Error: unexpected {error!r} at {frame.filename}, line {frame.lineno}. This is not a verdict."


def _exit_with_message(message: str, status: ExitStatus) -> NoReturn:
    for line in message.split("\n"):
        print_line(escape_text(line).plain, to_stderr=True)
    raise typer.Exit(status)
