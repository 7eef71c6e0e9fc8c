"""`exactstab census`."""

import json
import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path
from time import monotonic
from typing import Annotated

import typer

from exactstab.cli.options import Force, Json, TimeLimit
from exactstab.cli.output import ExitStatus, print_line, print_report
from exactstab.cli.progress import ProgressUpdater, show_progress
from exactstab.errors import InputError
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
lazy from exactstab.census import Census, run_census
lazy from exactstab.runtime.files import report_write_errors, resolve_target
lazy from exactstab.runtime.output_paths import FORCE_REMEDY, lock_outputs, validate_output_path

_MATCH_PATTERN = "match-*.csv"


def census(
    points: Annotated[int, typer.Argument(metavar="POINTS", help="1 to 5, or 6 and 7 with --max-concepts.")],
    only: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME,...",
            help="Any number of analyze, or list_replicability, proper_list_replicability, concepts, extremal, "
            "maximum and intersection_closed.",
        ),
    ] = None,
    where: Annotated[
        str | None, typer.Option(metavar="CONDITION", help='Such as "littlestone > vc + 1 and not extremal".')
    ] = None,
    max_concepts: Annotated[int | None, typer.Option(metavar="M", help="Leave out larger classes.")] = None,
    keep_labels: Annotated[
        bool, typer.Option("--keep-labels", help="Identify classes by renaming points alone.")
    ] = False,
    show: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the smallest matches.")] = 3,
    save_matches: Annotated[
        Path | None, typer.Option(metavar="DIRECTORY", help="Write the matches shown, a class to a file.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.csv", help="Write a row for each class.")
    ] = None,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="PATH", help="The file or directory for its progress, if not ~/.cache/exactstab."),
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use this Dask cluster.")] = None,
    time_limit: TimeLimit = DEFAULT_TIME_LIMIT,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Count the values of some numbers over all classes on a few points, or test a conjecture on them.

    Classes that differ by renaming points and flipping labels count once. If it is stopped, the same
    command resumes it.
    """
    if save_matches:
        if where is None:
            raise InputError("--save-matches needs a condition. Add --where CONDITION.")
        _prepare_match_directory(save_matches, [path for path in (output, checkpoint) if path], force)
    try:
        with show_progress("Listing the classes") as update_progress:
            result = run_census(
                points,
                only,
                where=where,
                max_concepts=max_concepts,
                keep_labels=keep_labels,
                show=show,
                output=output,
                checkpoint=checkpoint or _get_cache_directory(),
                force=force,
                scheduler=scheduler,
                time_limit=time_limit,
                progress=_create_progress_callback(update_progress),
            )
    except KeyboardInterrupt:
        print_line("Stopped. Run the same command to resume.", to_stderr=True)
        raise typer.Exit(ExitStatus.OPEN) from None
    if as_json:
        print_line(json.dumps(result.summary()))
    else:
        print_report(result.build_report())
    if output:
        print_report(f"Wrote {output}.", to_stderr=as_json)
    if save_matches and (files := _save_matches(result, save_matches, force)):
        advice = f"exactstab analyze {shlex.quote(files[0])} -o certificate.pdf"
        print_report(f"Wrote {', '.join(files)}. Certify one with: {advice}", to_stderr=as_json)
    raise typer.Exit(ExitStatus.ESTABLISHED if result.settled else ExitStatus.OPEN)


def _prepare_match_directory(directory: Path, other_outputs: list[Path], force: bool) -> None:
    with report_write_errors(directory):
        directory.mkdir(exist_ok=True)
    for path in map(resolve_target, filterfalse(Path.is_dir, other_outputs)):
        if path.parent == directory.resolve() and path.match(_MATCH_PATTERN):
            raise InputError(f"--save-matches may write {path} too. Choose another name.")
    _validate_match_directory(directory, force)


def _validate_match_directory(directory: Path, force: bool) -> None:
    """A match is a plain class file, indistinguishable from a user's, so only `force` replaces one."""
    for path in (directory / "match-1.csv", *directory.glob(_MATCH_PATTERN)):
        if path.exists() and not force:
            raise InputError(f"{path} exists, and may be a match of another census. {FORCE_REMEDY}")
        validate_output_path(path, force=force)


def _save_matches(result: Census, directory: Path, force: bool) -> list[str]:
    matches = {directory / f"match-{number}.csv": H for number, H in enumerate(result.smallest, 1)}
    with lock_outputs([directory / "match-1.csv"]):
        _validate_match_directory(directory, force)
        for path, H in matches.items():
            H.save(path, force=force)
    return [*map(str, matches)]


def _get_cache_directory() -> Path | None:
    with suppress(OSError, RuntimeError):
        directory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "exactstab")
        directory.mkdir(parents=True, exist_ok=True)
        if os.access(directory, os.W_OK):
            return directory
    print_line("The cache directory cannot be written. To be able to resume, add --checkpoint FILE.", to_stderr=True)
    return None


def _create_progress_callback(update_progress: ProgressUpdater) -> Callable[[int, int], None]:
    start_time, initial_count = 0.0, None

    def report_progress(done: int, total: int) -> None:
        nonlocal start_time, initial_count
        if initial_count is None:
            start_time, initial_count = monotonic(), done
            if done:
                print_line(f"Resuming after {done:,} of {total:,} classes.", to_stderr=True)
        elif done > initial_count:
            seconds = (monotonic() - start_time) * (total - done) / (done - initial_count)
            update_progress(f"{done:,} of {total:,} classes, about {seconds:,.0f} s left")

    return report_progress
