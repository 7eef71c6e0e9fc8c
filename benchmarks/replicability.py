"""Check the figures for list replicability and the census in docs/benchmarks.md, and exit 1 if one is missed.

    python benchmarks/replicability.py [families] [census] [sweep] [soundness] [--classes N] [--seed S]

With no part named it runs all four, in about five minutes.
"""

import argparse
import json
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from timing import run_exactstab

from exactstab import HypothesisClass, Rejected, find_witness
from exactstab.classes import load_class
from exactstab.kernel.classes.version_spaces import ListTask, StepBudget, build_poset_levels
from exactstab.kernel.deadline import Deadline
from exactstab.replicability.lists.lower import find_filling, find_sphere
from exactstab.replicability.lists.sat_encodings import ColoringFormula, SuperclassFormula
from exactstab.replicability.lists.upper import generate_candidates

FAMILIES = [
    ("thresholds:64", [], 2),
    ("cube:5", [], 5),
    ("singletons:6", [], 2),
    ("singletons:6", ["--proper"], 5),
    ("intervals:8", [], 3),
    ("universal:6", [], 4),
]
ON_FIVE_POINTS = {
    "vc": {0: 1, 1: 53, 2: 50354, 3: 1123059, 4: 54689, 5: 1},
    "littlestone": {0: 1, 1: 25, 2: 4681, 3: 726120, 4: 497329, 5: 1},
    "hollow_star": {1: 1, 2: 194, 3: 26315, 4: 768490, 5: 433157},
    "witness": {0: 2, 1: 157, 2: 304182, 3: 923414, 4: 402},
}


def run_with_json(*arguments: str) -> tuple[dict, float, float]:
    run = run_exactstab(*arguments, "--json")
    return run.summary, run.seconds, run.gigabytes


def report_check(met: bool, line: str) -> bool:
    print(f"{'ok    ' if met else 'MISSED'} {line}", flush=True)
    return met


def check_families(options: argparse.Namespace) -> bool:
    random, met = Random(options.seed), []
    run_with_json("replicability", "warmuth", "--proper")  # so that nothing is left to compile
    with TemporaryDirectory() as directory:
        for spec, flags, value in FAMILIES:
            matrix, file = load_class(spec).matrix(), Path(directory, "shuffled.csv")
            rows, columns = (random.sample(range(size), size) for size in matrix.shape)
            HypothesisClass.from_rows(matrix[rows][:, columns] ^ [random.random() < 0.5 for _ in columns]).save(file)
            for source, name in ((spec, spec), (str(file), f"{spec} shuffled and flipped")):
                found, seconds, _ = run_with_json("replicability", source, *flags)
                line = f"{' '.join([name, *flags])}: {found['lower']}..{found['upper']} in {seconds:.1f} s"
                met.append(report_check(found["lower"] == found["upper"] == value and seconds < 10, line))
    return all(met)


def check_census(_: argparse.Namespace) -> bool:
    with TemporaryDirectory() as directory:
        found, seconds, memory = run_with_json(
            "census", "5", "--only", ",".join(ON_FIVE_POINTS), "--checkpoint", directory
        )
    is_correct = found["classes"] == 1_228_157 and found["counts"] == json.loads(json.dumps(ON_FIVE_POINTS))
    line = f"census 5: the counts are {'correct' if is_correct else 'wrong'}, in {seconds:.1f} s and {memory:.2f} GB"
    return report_check(is_correct and seconds < 90 and memory < 1, line)


def check_sweep(_: argparse.Namespace) -> bool:
    with TemporaryDirectory() as directory:
        names = "list_replicability,proper_list_replicability"
        found, seconds, _ = run_with_json("census", "4", "--only", names, "--checkpoint", directory)
    settled = all("open" not in counts for counts in found["counts"].values())
    return report_check(settled and seconds < 180, f"LR on 4 points: {found['counts']} in {seconds:.0f} s")


def check_soundness(options: argparse.Namespace) -> bool:
    """Every bound is sought, not just until two meet, and the solver is asked to beat the lower bound."""
    random, counts = Random(options.seed), Counter()
    for _ in range(options.classes):
        points = random.choice((5, 6))
        concepts = random.sample(range(1 << points), round(2 ** random.uniform(1, points - 0.5)))
        H = HypothesisClass.from_rows([[c >> x & 1 for x in range(points)] for c in concepts])
        for proper in (False, True):
            lower, upper = compute_interval(H, proper)
            counts["crossed" if lower > upper else "met" if lower == upper else "apart"] += 1
            if lower > upper:
                print(f"{lower} > {upper} for {concepts} on {points} points, proper={proper}")
    return report_check(
        not counts["crossed"], f"bounds on {options.classes:,} classes, any outputs and proper: {dict(counts)}"
    )


def compute_interval(H: HypothesisClass, proper: bool) -> tuple[int, int]:
    task, deadline = ListTask(H.table(), H.table() if proper else None), Deadline(60)
    lower = find_witness(H, proper=proper).lower + 1
    for found in (find_sphere(H, lower, deadline), find_filling(task, lower, deadline)):
        lower = max(lower, found.compute_value(task, StepBudget()) if found else 0)
    bounds = [*generate_candidates(task, deadline)]
    if lower > 1:
        formulas = [ColoringFormula(task, "outputs", 0, build_poset_levels(task, 0, StepBudget())[0], lower - 1)]
        formulas += [SuperclassFormula(task, lower - 1)] if task.unrestricted else []
        bounds += [found for formula in formulas if not isinstance(found := formula.run_solver(500), bool)]
    uppers = []
    for bound in bounds:
        with suppress(Rejected):
            uppers.append(bound.compute_value(task, StepBudget()))
    return lower, min(uppers)


if __name__ == "__main__":
    parts = {"families": check_families, "census": check_census, "sweep": check_sweep, "soundness": check_soundness}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART")
    parser.add_argument("--classes", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()!r}")
    outcomes = [parts[name](options) for name in options.parts or parts]
    sys.exit(not all(outcomes))
