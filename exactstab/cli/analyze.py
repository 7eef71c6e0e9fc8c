"""`exactstab analyze`."""

from typing import Annotated

import typer

from exactstab.cli.classes import ClassArgument, ClassLoader, get_source_file
from exactstab.cli.options import TimeLimit
from exactstab.cli.output import OutputWriter
from exactstab.cli.progress import show_progress
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab import analysis
lazy from exactstab.kernel.classes.analysis import Name
lazy from exactstab.report.formatting import format_interval
lazy from exactstab.report.kinds.analysis import TITLES


def analyze(
    spec: ClassArgument,
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="From vc, littlestone, hollow_star, witness, proper_witness (the default five), dual_vc, "
            "star and teaching.",
        ),
    ] = None,
    engine: Annotated[
        str, typer.Option(metavar="native|z3", help="z3: an independent check of the first three, for small classes.")
    ] = "native",
    *,
    loader: ClassLoader,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    writer: OutputWriter,
) -> None:
    """Compute the VC, Littlestone and hollow star numbers of a class, and its largest witnesses.

    At the time limit or Ctrl-C, a number is given as the interval reached.
    """
    names = analysis.parse_names(only)
    writer.validate_paths([get_source_file(spec)])
    with show_progress("Reading the class") as update_progress:
        H, _ = loader.load_classes(spec)

        def show_interval(name: Name, bounds: tuple[int, int] | None) -> None:
            update_progress(f"{TITLES[name]}: {format_interval(*bounds) if bounds else 'searching'}")

        result = analysis.analyze(H, names, engine=engine.lower(), time_limit=time_limit, progress=show_interval)
    writer.write_and_exit(result)
