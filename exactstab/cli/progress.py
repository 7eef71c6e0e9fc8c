"""The progress line of a command. It is drawn on a terminal only, and erased at the end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

lazy from rich.console import Console
lazy from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

lazy from exactstab.report.terminal.text import escape_text

type ProgressUpdater = Callable[[str], None]


@contextmanager
def show_progress(description: str) -> Iterator[ProgressUpdater]:
    """Show `description` and the time taken on standard error. The function yielded replaces the text."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    columns = SpinnerColumn("line"), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4) as line:
        task = line.add_task(description)
        yield lambda text: line.update(task, description=escape_text(text).plain)
