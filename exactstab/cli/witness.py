"""`exactstab witness`."""

import re
from typing import Annotated, Any

import typer

from exactstab.cli.classes import ClassArgument, ClassLoader, OutputsOption, ProperOption, get_source_file
from exactstab.cli.options import TimeLimit
from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.errors import InputError
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab import replicability

_EXAMPLE_SYNTAX = "POINT=LABEL"


def witness(
    spec: ClassArgument,
    proper: ProperOption = False,
    outputs: OutputsOption = None,
    literal: Annotated[
        bool, typer.Option("--literal", help="Leave the anchor out of condition (2), as the paper prints it.")
    ] = False,
    anchor: Annotated[
        str | None, typer.Option(metavar=_EXAMPLE_SYNTAX, help="Check your own witness, which has this anchor.")
    ] = None,
    plus: Annotated[
        list[str] | None, typer.Option(metavar=_EXAMPLE_SYNTAX, help="The plus example; once for each pair.")
    ] = None,
    minus: Annotated[
        list[str] | None, typer.Option(metavar=_EXAMPLE_SYNTAX, help="The minus example; once for each pair.")
    ] = None,
    *,
    loader: ClassLoader,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    writer: OutputWriter,
) -> None:
    """Find a largest instability witness, or check your own.

    A witness of size k shows that rho <= 1/(k+1) and LR >= k+1. By default the outputs are all functions.
    """
    if anchor is None and (plus or minus):
        raise InputError(f"A witness to check needs an anchor. Add --anchor {_EXAMPLE_SYNTAX}.")
    specs = [spec] if outputs is None else [spec, outputs]
    writer.validate_paths(map(get_source_file, specs))
    H, F = loader.load_classes(spec, outputs)
    options: dict[str, Any] = {"proper": proper, "outputs": F, "literal": literal, "time_limit": time_limit}
    if anchor is None:
        with show_progress("Searching for a largest witness"):
            largest = replicability.find_witness(H, **options)
        writer.write_and_exit(largest)
    examples = _parse_example(anchor), map(_parse_example, plus or ()), map(_parse_example, minus or ())
    writer.write_and_exit(replicability.check_witness(H, *examples, **options))


def _parse_example(text: str) -> tuple[str, str]:
    """`x=+`, or `(x, +)` as the reports print it."""
    match = re.fullmatch(r"\((.*),([^,()]*)\)|(.*)[=:,]([^=:,]*)", text.strip())
    if match is None:
        raise InputError(f"Cannot read {text!r} as an example. Write {_EXAMPLE_SYNTAX}, such as 3=+ or 3=-.")
    point, label = (part.strip() for part in match.groups() if part is not None)
    return point, label
