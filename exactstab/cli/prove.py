"""`exactstab prove`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from exactstab.cli.errors import Command
from exactstab.cli.options import TimeLimit
from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab import prover


class FormulaCommand(Command):
    """Lets a formula begin with a minus sign."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        def is_formula(arg: str) -> bool:
            return arg.startswith("-") and not arg.startswith(("--", "-o=")) and any(c in arg for c in "<>=≤≥≠\\")

        return super().parse_args(ctx, [f" {arg}" if is_formula(arg) else arg for arg in args])


def prove(
    claim: Annotated[str, typer.Argument(help="An inequality or f = O(g), as text or LaTeX.")],
    given: Annotated[list[str] | None, typer.Option(metavar="HYPOTHESIS", help="May be repeated.")] = None,
    integer: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A variable that is an integer.")] = None,
    best: Annotated[str | None, typer.Option(metavar="NAME", help="Find the best value of this constant.")] = None,
    trace: Annotated[
        bool, typer.Option("--trace", help="Log each tactic, its goal and its outcome to standard error.")
    ] = False,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    *,
    writer: OutputWriter,
) -> None:
    """Prove a claim for all values, or find an exact point where it fails."""
    writer.validate_paths()
    options: dict[str, Any] = {"given": given or (), "integers": integer or (), "time_limit": time_limit}
    with _log_search() if trace else show_progress("Searching for a proof or a counterexample"):
        result = prover.prove(claim, **options) if best is None else prover.best_constant(claim, best, **options)
    writer.write_and_exit(result)


@contextmanager
def _log_search() -> Iterator[None]:
    logger, handler = logging.getLogger("exactstab.prover"), logging.StreamHandler()
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(logging.NOTSET)
