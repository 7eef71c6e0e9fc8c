"""Running a command, and printing Markdown tables."""

import json
import os
import subprocess
import sys
from time import perf_counter
from typing import Any, NamedTuple


class CommandRun(NamedTuple):
    output: str
    seconds: float
    gigabytes: float
    """The peak memory of its largest process."""

    @property
    def summary(self) -> dict[str, Any]:
        return json.loads(self.output)


def run_command(*command: object, **environment: str) -> CommandRun:
    start = perf_counter()
    with subprocess.Popen(
        [*map(str, command)], stdout=subprocess.PIPE, text=True, env=os.environ | environment
    ) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    return CommandRun(output, perf_counter() - start, usage.ru_maxrss / (2**30 if sys.platform == "darwin" else 2**20))


def run_exactstab(*arguments: object, **environment: str) -> CommandRun:
    return run_command(sys.executable, "-m", "exactstab", *arguments, **environment)


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def print_header(title: str, *headers: str) -> None:
    print(f"\n## {title}\n")
    print_row(*headers)
    print_row(*["---"] * len(headers))
