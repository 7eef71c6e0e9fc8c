"""Each number by a direct reading of its definition, for a class given as 0/1 rows."""

from functools import cache
from itertools import combinations, product


def generate_subsets(items):
    return (chosen for size in range(len(items) + 1) for chosen in combinations(items, size))


def collect_traces(rows, points):
    return {tuple(row[x] for x in points) for row in rows}


def compute_vc(rows):
    return max(len(s) for s in generate_subsets(range(len(rows[0]))) if len(collect_traces(rows, s)) == 2 ** len(s))


def compute_dual_vc(rows):
    columns = list(set(zip(*rows, strict=True)))
    sizes = range(len(columns).bit_length())
    return max(k for k in sizes for s in combinations(range(len(rows)), k) if len(collect_traces(columns, s)) == 2**k)


def compute_anchored_vc(rows):
    spaces = ([row for row in rows if row[x] == y] for x in range(len(rows[0])) for y in (0, 1))
    return max(compute_vc(space) for space in spaces if space)


@cache
def compute_littlestone(rows):
    sides = ([tuple(row for row in rows if row[x] == y) for y in (0, 1)] for x in range(len(rows[0])))
    return max((1 + min(map(compute_littlestone, pair)) for pair in sides if all(pair)), default=0)


def _generate_star_sizes(rows, realizable):
    for points in generate_subsets(range(len(rows[0]))):
        seen = collect_traces(rows, points)
        for labels in product((0, 1), repeat=len(points)):
            neighbors = ((*labels[:i], 1 - y, *labels[i + 1 :]) for i, y in enumerate(labels))
            if (labels in seen) == realizable and all(neighbor in seen for neighbor in neighbors):
                yield len(points)


def compute_hollow_star(rows):
    return max([min(len(rows), 2), *_generate_star_sizes(rows, False)])


def compute_star(rows):
    return max(_generate_star_sizes(rows, True))


def compute_teaching(rows):
    def is_teaching_set(points, row):
        return all(other == row or any(other[x] != row[x] for x in points) for other in rows)

    return max(next(len(s) for s in generate_subsets(range(len(row))) if is_teaching_set(s, row)) for row in rows)


DEFINITIONS = {
    "vc": compute_vc,
    "littlestone": compute_littlestone,
    "hollow_star": compute_hollow_star,
    "dual_vc": compute_dual_vc,
    "star": compute_star,
    "teaching": compute_teaching,
}
