"""Hypothesis strategies for finite classes, as sorted tuples of distinct 0/1 rows."""

from hypothesis import strategies as st


@st.composite
def class_rows(draw, *, min_points=1, max_points=8, max_concepts=40):
    """A class of any density. Its last point may be constant, or equal or opposite to the first.

    The cells come from a PRNG that Hypothesis seeds. Drawn directly, most classes would have one concept.
    """
    rng = draw(st.randoms(use_true_random=True))
    point_count, row_count = rng.randint(min_points, max_points), rng.randint(1, max_concepts)
    density = draw(st.sampled_from([0.5, 0.3, 0.1, 0.8]))
    rows = [[int(rng.random() < density) for _ in range(point_count)] for _ in range(row_count)]
    last_point = draw(st.sampled_from(3 * ["independent"] + ["equal", "opposite", "constant"]))

    def get_last_label(row):
        return {"independent": row[-1], "equal": row[0], "opposite": 1 - row[0], "constant": 1}[last_point]

    return tuple(sorted({(*row[:-1], get_last_label(row)) for row in rows}))


@st.composite
def symmetric_class_rows(draw, *, max_points=7):
    """The closure of a few rows under one or two maps that permute points and flip labels."""
    rows = list(draw(class_rows(min_points=3, max_points=max_points, max_concepts=4)))
    points = range(len(rows[0]))
    flipped_points = st.just(()) | st.sets(st.sampled_from(points))
    symmetries = draw(st.lists(st.tuples(st.permutations(points), flipped_points), min_size=1, max_size=2))
    for row in rows:  # a work queue
        images = {tuple(row[x] ^ (x in flipped) for x in permutation) for permutation, flipped in symmetries}
        rows += images - set(rows)
    return tuple(sorted(rows))
