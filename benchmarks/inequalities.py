"""Run exactstab and the provers on PyPI on a corpus of inequalities, each at the same time limit.

    python benchmarks/inequalities.py [CORPUS.jsonl] [--time-limit 5] [--peers z3 cvc5] [--disguise SEED]

A line of the corpus has `id`, `claim`, `given`, `integers` and `truth`. The peers need the `benchmark` extra.
"""

import argparse
import json
import os
import random
import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from flint import fmpq
from inequality_peers import PEERS

from exactstab import prove, verify
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.logic.notation import format_term
from exactstab.kernel.logic.terms import Term, make_term, number, substitute_variables, variable
from exactstab.runtime import worker
from exactstab.syntax import read_statement

Problem = dict[str, Any]


def disguise_problem(problem: Problem, generator: random.Random) -> Problem:
    """The same problem with its variables renamed, the real ones rescaled, and terms move_terms across."""
    statement = read_statement(problem["claim"], problem["given"], ())
    names = dict(zip(statement.variables, generator.sample("abcdfghjkmpqrstuvwxyz", 20), strict=False))
    values = {}
    for old, new in names.items():
        scale = fmpq(generator.choice(["2", "3", "5", "1/2", "1/3", "3/2"]))
        values[old] = variable(new) if old in problem["integers"] else number(scale) * variable(new)

    def move_terms(formula: Term) -> str:
        formula = substitute_variables(formula, values)
        if formula.op in ("<", "<="):
            left, right = formula.args
            sides = generator.choice([(left, right), (left - right, number(0)), (-right, -left)])
            formula = make_term(formula.op, *sides)
        return format_term(formula)

    return problem | {
        "claim": " and ".join(map(move_terms, statement.conclusions)),
        "given": list(map(move_terms, statement.hypotheses)),
        "integers": [names[name] for name in problem["integers"]],
    }


def classify_status(problem: Problem, status: str) -> str:
    if status == "unknown":
        return status
    return "decided" if status == ("proved" if problem["truth"] else "refuted") else "wrong"


def run_exactstab(problems: list[Problem], time_limit: float) -> Counter[str]:
    prove("log(x) <= x", "x > 0")  # the imports are not timed
    counts: Counter[str] = Counter()
    seconds = []
    for problem in problems:
        start = time.perf_counter()
        result = prove(problem["claim"], problem["given"], integers=problem["integers"], time_limit=time_limit)
        seconds.append(time.perf_counter() - start)
        counts.update([classify_status(problem, result.status), result.status if result else "", *result.trusts])
        counts["verified"] += result.status != "unknown" and bool(verify(result))
        if classify_status(problem, result.status) != "decided":
            print(f"  {problem['id']}: {result.status}")
    print(f"exactstab: {counts['proved']} proofs, {counts['z3']} of them trusting z3")
    print(f"exactstab: {counts['verified']} certificates replayed in full")
    print(f"exactstab: median {statistics.median(seconds):.3f} s, longest {max(seconds):.2f} s")
    return counts


def run_peer(name: str, problems: list[Problem], time_limit: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for problem in problems:
        worker.call_job(Deadline(60), PEERS[name], "1 < 2", [], [])  # the imports are not timed
        try:
            status = worker.call_job(
                Deadline(time_limit), PEERS[name], problem["claim"], problem["given"], problem["integers"]
            )
        except Exception:  # out of time, or the peer failed
            status = "unknown"
        counts[classify_status(problem, status)] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, nargs="?", default=Path(__file__).with_suffix(".jsonl"))
    parser.add_argument("--time-limit", type=float, default=5)
    parser.add_argument("--peers", nargs="*", choices=list(PEERS), default=list(PEERS))
    parser.add_argument("--disguise", type=int, metavar="SEED")
    options = parser.parse_args()
    problems = [json.loads(line) for line in options.corpus.read_text().splitlines()]
    if options.disguise is not None:
        generator = random.Random(options.disguise)
        problems = [disguise_problem(problem, generator) for problem in problems]
    scores = {"exactstab": run_exactstab(problems, options.time_limit)}
    with ThreadPoolExecutor(os.cpu_count()) as pool:  # each peer runs in its own process, on its own core
        runs = {name: pool.submit(run_peer, name, problems, options.time_limit) for name in options.peers}
    scores |= {name: run.result() for name, run in runs.items()}
    for name, counts in scores.items():
        ratio = scores["exactstab"]["decided"] / max(counts["decided"], 1)
        score = f"{counts['decided']} of {len(problems)} decided, {counts['wrong']} wrong"
        print(f"{name:>9}: {score}; ratio {ratio:.1f}")


if __name__ == "__main__":
    main()
