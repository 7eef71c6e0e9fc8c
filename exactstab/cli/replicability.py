"""`exactstab replicability`."""

from typing import Annotated

import typer

from exactstab.cli.classes import ClassArgument, ClassLoader, OutputsOption, ProperOption, get_source_file
from exactstab.cli.options import TimeLimit
from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab.replicability import list_replicability


def replicability(
    spec: ClassArgument,
    proper: ProperOption = False,
    outputs: OutputsOption = None,
    constructive: Annotated[
        bool, typer.Option("--constructive", help="Use only upper bounds that come with a learner.")
    ] = False,
    *,
    loader: ClassLoader,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    writer: OutputWriter,
) -> None:
    """Compute the list replicability number LR, and the global stability rho = 1/LR.

    By default the outputs are all functions. If the bounds do not meet, LR is given as an interval.
    """
    writer.validate_paths(get_source_file(each) for each in (spec, outputs) if each)
    with show_progress("Searching for lists and witnesses"):
        H, F = loader.load_classes(spec, outputs)
        result = list_replicability(H, proper=proper, outputs=F, constructive=constructive, time_limit=time_limit)
    writer.write_and_exit(result)
