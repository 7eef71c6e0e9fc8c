"""The kernel's exhaustive searches for upper bounds. They share no code with the compiled searches that they check.

A set of concepts is a bit mask. `orbits` holds the masks of examples, grouped by symmetry. An object with an
example in some orbit and none in an earlier one has an image that uses the first example of that orbit.
"""

from collections.abc import Iterable, Sequence

from exactstab.kernel.classes.symmetry import check_memory_limit
from exactstab.kernel.deadline import Deadline

Orbits = Sequence[Sequence[int]]


def has_shattered_set(space: int, orbits: Orbits, size: int, deadline: Deadline) -> bool:
    """Return whether `space` shatters `size` >= 1 points, by depth-first search. The symmetries must preserve it.

    The chosen points partition it into cells. To shatter r more, a point needs 2^(r-1) of each cell on each side.
    """
    columns, starts = _flatten_orbits([[_get_canonical_side(space, mask) for mask in orbit] for orbit in orbits])
    stack = [([space], columns, start) for start in reversed(starts)]
    while stack:
        deadline.raise_if_expired()
        cells, candidates, index = stack.pop()
        column, candidates = candidates[index], candidates[index + 1 :]
        cells = [half for cell in cells for half in (cell & column, cell & ~column)]
        missing_count = size + 1 - len(cells).bit_length()
        if missing_count == 0:
            if all(cells):
                return True
            continue
        cells.sort(key=int.bit_count)
        min_count = 1 << (missing_count - 1)
        for cell in cells:
            max_count = cell.bit_count() - min_count
            candidates = [other for other in candidates if min_count <= (cell & other).bit_count() <= max_count]
            if len(candidates) < missing_count:
                break
        else:
            check_memory_limit(2 * len(cells) * space.bit_length())
            stack += [(cells, candidates, index) for index in range(len(candidates) + 1 - missing_count)]
    return False


def has_mistake_tree(space: int, orbits: Orbits, depth: int, deadline: Deadline) -> bool:
    """Return whether some split has a tree of `depth` - 1 >= 0 on both sides, by memoized depth-first search."""
    memo: dict[tuple[int, int], bool] = {}
    columns = {mask for orbit in orbits for mask in orbit}
    stack = [(space, depth, columns, _list_splits(space, [orbit[0] for orbit in orbits], depth))]
    while stack:
        deadline.raise_if_expired()
        subspace, levels, columns, untried = stack[-1]
        while untried and any(memo.get((side, levels - 1)) is False for side in untried[-1]):
            untried.pop()
        unsolved = [side for side in untried[-1] if (side, levels - 1) not in memo] if untried else []
        if unsolved and levels > 1:
            check_memory_limit((len(memo) + depth * len(columns)) * (space.bit_length() + 1024))
            columns = {_get_canonical_side(unsolved[0], column) for column in columns}
            stack.append((unsolved[0], levels - 1, columns, _list_splits(unsolved[0], columns, levels - 1)))
        else:
            memo[subspace, levels] = bool(untried)
            stack.pop()
    return memo[space, depth]


def has_star(space: int, orbits: Orbits, size: int, deadline: Deadline, *, hollow: bool) -> bool:
    """Return whether there is a star, or a hollow star, of at least `size` >= 1 examples.

    Each chosen example needs a private concept, which errs on it alone. Those of later examples are among the
    `remaining` concepts, which agree with all chosen ones. In a hollow star some example excludes each of these.
    Examples that split them equally or oppositely exclude each other, unless they are the last two.
    """
    examples, starts = _flatten_orbits(orbits)
    stack = [(space, list[int](), examples, start) for start in starts]
    while stack:
        deadline.raise_if_expired()
        remaining, private, candidates, index = stack.pop()
        example = candidates[index]
        private = [remaining & ~example, *(concepts & example for concepts in private)]
        remaining &= example
        missing_count = size - len(private)
        if not private[0]:
            continue
        if missing_count <= 0 and hollow == (remaining == 0):
            return True
        if remaining.bit_count() < max(missing_count, 1):
            continue
        candidates = [other for other in candidates[index + 1 :] if other & remaining != remaining]
        for concepts in private:
            candidates = [other for other in candidates if other & concepts]
        if missing_count > 2 and len({_get_canonical_side(remaining, other) for other in candidates}) < missing_count:
            continue
        branches = _select_branch_examples(remaining, candidates) if hollow else candidates
        candidates = [*dict.fromkeys(branches + candidates)]
        check_memory_limit(len(private) ** 2 * space.bit_length() + 1024 * len(stack))
        stack += [(remaining, private, candidates, index) for index in range(len(branches))]
    return False


def has_teaching_set(other_concepts: int, examples: Iterable[int], size: int, deadline: Deadline) -> bool:
    """Return whether at most `size` of `examples` exclude all of `other_concepts`: a hitting set search."""
    stack = [(other_concepts, size, list(examples), 0)]
    while stack:
        deadline.raise_if_expired()
        remaining, max_size, candidates, start = stack.pop()
        if not remaining:
            return True
        if max_size:
            candidates = candidates[start:]
            branches = _select_branch_examples(remaining, candidates)
            candidates = [*dict.fromkeys(branches + candidates)]
            check_memory_limit(len(stack) * (other_concepts.bit_length() + 1024))
            stack += [(remaining & example, max_size - 1, candidates, i + 1) for i, example in enumerate(branches)]
    return False


def _select_branch_examples(concepts: int, examples: list[int]) -> list[int]:
    """Return the `examples` that exclude one concept: of the first 8 `concepts`, the one with the fewest."""
    options = []
    for _ in range(min(concepts.bit_count(), 8)):
        concept = concepts & -concepts
        options.append([example for example in examples if not example & concept])
        concepts ^= concept
    return min(options, key=len)


def _get_canonical_side(space: int, mask: int) -> int:
    """Return one side of the split of `space` by `mask`, the same for `mask` and its complement."""
    return min(space & mask, space & ~mask)


def _flatten_orbits(orbits: Orbits) -> tuple[list[int], list[int]]:
    """Return the distinct masks in orbit order, and the start index of each orbit."""
    masks: dict[int, None] = {}
    starts = []
    for orbit in orbits:
        if orbit[0] not in masks:
            starts.append(len(masks))
        masks |= dict.fromkeys(orbit)
    return [*masks], starts


def _list_splits(space: int, masks: Iterable[int], depth: int) -> list[tuple[int, int]]:
    """Return the splits with at least 2^(depth-1) concepts on each side: smaller side first, most balanced last."""
    size, min_count, pairs = space.bit_count(), 1 << (depth - 1), []
    for mask in masks:
        side = space & mask
        count = side.bit_count()
        if min_count <= count <= size - min_count:
            pairs.append((side, space ^ side) if 2 * count <= size else (space ^ side, side))
    return sorted(pairs, key=lambda pair: pair[0].bit_count())
