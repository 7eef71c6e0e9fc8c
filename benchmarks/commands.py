"""Time whole commands: start-up, the papers, a bound, and reading large files.

python benchmarks/commands.py
"""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from timing import print_header, print_row, run_exactstab

REPETITION_COUNT = 3
COMMANDS = [
    ["--help"],
    ["prove", "log(1 + x) <= x", "--given", "x > -1"],
    ["analyze", "thresholds:8"],
    ["bound", "--n", "1000000", "--gamma", "1/n", "--delta", "1e-6"],
    ["check"],
]


def time_command(title: str, *arguments: object, repetition_count: int = REPETITION_COUNT, **environment: str) -> None:
    runs = [run_exactstab(*arguments, **environment) for _ in range(repetition_count)]
    print_row(title, median(run.seconds for run in runs), max(run.gigabytes for run in runs))


def main() -> None:
    print_header("Commands", "Command", "Seconds", "GB")
    for arguments in COMMANDS:
        time_command(f"`{' '.join(arguments)}`", *arguments)
    with TemporaryDirectory() as directory:
        random, table_path, graph_path = (
            np.random.default_rng(0),
            Path(directory, "table.csv"),
            Path(directory, "graph.edges"),
        )
        for factor in (1, 10):
            concept_count, vertex_count = 8_000 * factor, 20_000 * factor
            np.savetxt(table_path, random.random((concept_count, 100)) < 0.1, fmt="%d", delimiter=",")
            np.savetxt(graph_path, random.integers(vertex_count, size=(3 * vertex_count, 2)), fmt="%d")
            for title, path in (
                (f"a table of {concept_count:,} by 100", table_path),
                (f"a graph on {vertex_count:,} vertices", graph_path),
            ):
                time_command(f"Littlestone dimension of {title}", "analyze", path, "--only", "littlestone")
        time_command(
            "the first `analyze`, which compiles",
            "analyze",
            "sparse:6,2",
            repetition_count=1,
            NUMBA_CACHE_DIR=directory,
        )


if __name__ == "__main__":
    main()
