"""Pruned searches on Python integers as bit sets, the baselines for the dimensions.

    python benchmarks/baselines.py vc|littlestone|hollow_star FILE

FILE has one string of 0 and 1 for each concept. The output is the value and the seconds of the search.
"""

import sys
from functools import cache
from pathlib import Path
from time import perf_counter


def compute_vc(all_concepts: int, columns: list[int]) -> int:
    """Depth-first search over shattered sets. A point must split each cell into parts that can still be shattered."""

    def can_extend(cells: list[int], candidates: list[int], missing: int) -> bool:
        if not missing:
            return True
        min_size = 1 << (missing - 1)
        for cell in cells:
            max_size = cell.bit_count() - min_size
            candidates = [column for column in candidates if min_size <= (cell & column).bit_count() <= max_size]
        for index, column in enumerate(candidates[: max(0, len(candidates) - missing + 1)]):
            refined = [cell & side for cell in cells for side in (column, ~column)]
            if can_extend(refined, candidates[index + 1 :], missing - 1):
                return True
        return False

    return next(size for size in range(len(columns) + 1) if not can_extend([all_concepts], columns, size + 1))


def compute_littlestone(all_concepts: int, columns: list[int]) -> int:
    """Memoized search over version spaces, which tries the smaller side of each split first."""

    @cache
    def has_tree(space: int, depth: int) -> bool:
        if not depth:
            return True
        size, min_size = space.bit_count(), 1 << (depth - 1)
        for column in columns:
            part = space & column
            if min_size <= (part_size := part.bit_count()) <= size - min_size:
                smaller = part if 2 * part_size <= size else space ^ part
                if has_tree(smaller, depth - 1) and has_tree(space ^ smaller, depth - 1):
                    return True
        return False

    return next(depth for depth in range(len(columns) + 1) if not has_tree(all_concepts, depth + 1))


def compute_hollow_star(all_concepts: int, columns: list[int]) -> int:
    """Branch and bound for a largest minimal hitting set, after MMCS (Murakami and Uno 2014).

    An example hits the concepts that it contradicts, and its critical concepts are hit by no other.
    """
    examples = [(point, hit) for point, column in enumerate(columns) for hit in (column, all_concepts ^ column)]
    best = min(all_concepts.bit_count(), 2)

    def extend_sample(unhit: int, critical: list[int], candidates: list[tuple[int, int]]) -> None:
        nonlocal best
        if not unhit:
            best = max(best, len(critical))
            return
        lowest, branches, allowed = unhit & -unhit, [], []
        for example in candidates:
            hit = example[1]
            if hit & unhit and all(concepts & ~hit for concepts in critical):
                (branches if hit & lowest else allowed).append(example)
        for point, hit in branches:
            others = [example for example in allowed if example[0] != point]
            if len(critical) + min(unhit.bit_count(), 1 + len(dict(others))) > best:
                extend_sample(unhit & ~hit, [*(concepts & ~hit for concepts in critical), unhit & hit], others)
            allowed.append((point, hit))

    extend_sample(all_concepts, [], examples)
    return best


SEARCHES = {"vc": compute_vc, "littlestone": compute_littlestone, "hollow_star": compute_hollow_star}

if __name__ == "__main__":
    rows = sorted(set(Path(sys.argv[2]).read_text().split()))
    start = perf_counter()
    value = SEARCHES[sys.argv[1]]((1 << len(rows)) - 1, [int("".join(c)[::-1], 2) for c in zip(*rows, strict=True)])
    print(value, perf_counter() - start)
