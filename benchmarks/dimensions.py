"""Time `exactstab analyze` beside the baselines on one thread, and exit 1 if a value differs.

    python benchmarks/dimensions.py [--seeds 1 2 3]

The native VC baseline needs g++.
"""

import argparse
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
from timing import print_header, print_row, run_command, run_exactstab
from workloads import Workload, generate_workloads

BENCHMARK_DIRECTORY = Path(__file__).parent
MIN_BASELINE_SECONDS = 0.2  # quicker tasks stay out of the summary


def compare_with_baseline(workload: Workload, directory: Path) -> tuple[float, float] | None:
    """How many times as fast exactstab is: in the search alone, and as a whole process."""
    number, path = workload.number, directory / "class.txt"
    np.savetxt(path, workload.matrix, fmt="%d", delimiter="")
    np.savetxt(table_path := directory / "class.csv", workload.matrix, fmt="%d", delimiter=",")
    command = (
        [directory / "vc_baseline"]
        if number == "vc"
        else [sys.executable, BENCHMARK_DIRECTORY / "baselines.py", number]
    )
    baseline = run_command(*command, path)
    expected, baseline_seconds = map(float, baseline.output.split())
    run = run_exactstab("analyze", table_path, "--only", number, "--time-limit", 600, "--json", NUMBA_NUM_THREADS="1")
    result = run.summary["results"][number]
    if not result["lower"] == result["upper"] == expected:
        sys.exit(f"{number} of {workload.name}: exactstab gives {result}, and the baseline {expected}")
    ratios = baseline_seconds / result["seconds"], baseline.seconds / run.seconds
    print_row(number, workload.name, result["lower"], baseline_seconds, result["seconds"], *ratios)
    return ratios if baseline_seconds >= MIN_BASELINE_SECONDS else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    seeds, ratios = parser.parse_args().seeds, defaultdict(list)
    run_exactstab("analyze", "sparse:6,2")  # so that nothing is left to compile
    print_header("Tasks", "Number", "Class", "Value", "Baseline, s", "exactstab, s", "Search ratio", "Process ratio")
    with TemporaryDirectory() as name:
        directory = Path(name)
        source = BENCHMARK_DIRECTORY / "vc_baseline.cpp"
        subprocess.run(["g++", "-O3", "-march=native", "-o", directory / "vc_baseline", source], check=True)
        for workload in (workload for seed in seeds for workload in generate_workloads(seed)):
            if pair := compare_with_baseline(workload, directory):
                ratios[workload.number].append(pair)
    print_header("Times as fast: median (range)", "Number", "Tasks", "Search alone", "Whole process")
    for number, pairs in ratios.items():
        columns = zip(*pairs, strict=True)
        print_row(number, len(pairs), *(f"{median(c):.1f} ({min(c):.1f} to {max(c):.1f})" for c in columns))


if __name__ == "__main__":
    main()
