"""The definition of a witness, read by brute force. A class is a list of 0/1 rows, an example (x, label)."""

from functools import cache
from itertools import combinations_with_replacement, product

from exactstab import HypothesisClass


def is_consistent(row, examples):
    return all(row[x] == label for x, label in examples)


def realizes_every_pick(rows, anchor, plus, minus):
    return all(any(is_consistent(h, (anchor, *pick)) for h in rows) for pick in product(*zip(plus, minus, strict=True)))


def has_partition(outputs, anchor, plus, minus, literal):
    """Each output that counts fits into F_0 or into some F_j, in the paper's words."""
    return all(
        not any(is_consistent(f, [e]) for e in minus) or any(not is_consistent(f, [e]) for e in plus)
        for f in outputs
        if literal or is_consistent(f, [anchor])
    )


def find_witness_sizes(rows, outputs, literal=False):
    """The sizes of all witnesses, up to one more than any can have.

    For each anchor and plus examples it tries every choice of minus examples, but for those that break
    condition (2) by themselves or fail in the pick that has them as its only minus.
    """
    points = len(rows[0])
    examples = list(product(range(points), (0, 1)))
    fitting = {e: frozenset(h for h in rows if is_consistent(h, [e])) for e in examples}
    allowed = {e: frozenset(f for f in outputs if is_consistent(f, [e])) for e in examples}

    @cache
    def get_version_space(held):
        return frozenset(rows).intersection(*map(fitting.get, held))

    @cache
    def list_refuted_examples(held):
        rivals = frozenset(outputs).intersection(*map(allowed.get, held))
        return [e for e in examples if rivals.isdisjoint(allowed[e])]

    @cache
    def list_minus_options(anchor, held, others):
        usable = list_refuted_examples(held if literal else held | {anchor})
        return [e for e in usable if e != anchor and get_version_space(others | {anchor, e})]

    def has_witness(anchor, plus):
        held, options = frozenset(plus), []
        if not get_version_space(held | {anchor}):
            return False
        for j in range(len(plus)):
            options.append(list_minus_options(anchor, held, frozenset(plus[:j] + plus[j + 1 :])))
            if not options[j]:
                return False
        picks = (product(*zip(plus, minus, strict=True)) for minus in product(*options))
        return any(all(get_version_space(frozenset((*pick, anchor))) for pick in each) for each in picks)

    return {
        size
        for size in range(points + 1)
        if any(
            has_witness(anchor, plus)
            for anchor in examples
            for plus in combinations_with_replacement([e for e in examples if e != anchor], size)
        )
    }


def list_cube_rows(points):
    return list(product((0, 1), repeat=points))


def as_class(rows):
    return HypothesisClass.from_rows(rows, points=range(len(rows[0])))


def to_numeric_examples(examples):
    """Examples of a class made by `as_class`, as this module writes them."""
    return [(int(name), int(label == "+")) for name, label in examples]
