"""Section 6.1: the cube on d points has the list replicability number d."""

from fractions import Fraction

from exactstab import Theory, check_witness, families, find_witness, vc_dimension
from exactstab.proofs.replicability._instances import SMALL, SMALL_IN_WORDS
from exactstab.proofs.replicability.preliminaries import hoeffding
from exactstab.proofs.replicability.section4_mechanism import proposition_9
from exactstab.replicability.learners import CubeLearner, DeterministicCubeLearner, Distribution, exact_law

paper = Theory(
    "Chase, Moran and Yehudayoff: the cube (Section 6.1)",
    integers="d n",
    ranges=["d >= 1", "n >= 1", "0 < eps <= 1", "0 < delta < 1"],
)
paper.define("K", "eps/(2*d)")


@paper.tested(
    "Lemma 12",
    """Of d ≥ 1 shattered points, let one be the anchor and each of the others a pair, with its two labels.
    This is a witness of size d − 1 for all outputs, under Definition 6 as printed.""",
    on={name: H for name, H in SMALL.items() if len(H) > 1},
    over=f"{SMALL_IN_WORDS}, that has two concepts or more",
    note="Lemmas 4 and 12 need d ≥ 1: a single concept would get a witness of size −1.",
)
def lemma_12(H):
    first, *rest = vc_dimension(H).shattered_set
    return check_witness(H, (first, "+"), [(x, "+") for x in rest], [(x, "-") for x in rest], literal=True)


cutoff = paper.lemma(
    "Section 6.1, the cutoff",
    ["kappa < 1/d", "d * kappa <= eps/2"],
    given="0 < kappa <= K",
    note="""The learner draws κ uniformly from (0, K], and keeps the labels of the points of frequency κ or
    more. Some point has a mass of 1/d or more, so one is kept; those below κ cost at most ε/2.""",
)
paper.lemma(
    "Section 6.1, close masses",
    "(delta*eps/(8*d)) / K = delta/4",
    note="So the cutoff falls between two close masses with probability at most δ/4.",
)
union_bound = paper.lemma(
    "Section 6.1, the union bound",
    "delta/2 + d*(d-1)/2 * delta/(2*d^2) <= delta",
    note="Each pair of points is given δ/d² in place of δ.",
)
paper.erratum(
    "Section 6.1, the union bound as printed",
    "delta/2 + d*(d-1)/2 * delta/2 <= delta",
    at={"d": 3, "delta": "1/10"},
    severity="step",
    repair=union_bound,
    note="The loss is given δ/2, and so is each pair of points. The next two lemmas avoid pairs altogether.",
)
one_point = paper.lemma(
    "Section 6.1, one point",
    "sqrt(p*(1-p)/n) / K <= 1/sqrt(n*K)",
    given="0 <= p <= K",
    note="""The left side bounds the probability that κ falls between the mass p of a point and its frequency.
    A mass above K does no worse than K.""",
)
all_points = paper.lemma("Section 6.1, sample size", "d / sqrt(n*K) <= delta", given="n >= 2*d^3 / (eps*delta^2)")
upper_bound = paper.assume_in_words(
    "Lemma 4, upper bound",
    """With 2d³/(εδ²) examples, except with probability δ, the cube learner keeps the j heaviest points for
    some j ≥ 1, and has a loss below ε. So LR ≤ d on d points.""",
    source="the variance of a frequency, and a union bound over the points",
    rests_on=[cutoff, one_point, all_points],
)

gap = paper.lemma(
    "Section 6.1, the widest gap",
    ["p < q", "p < K"],
    given=["b - a >= K/d", "b <= K", "p < a + K/(2*d)", "q > b - K/(2*d)"],
    note="""The deterministic learner cuts at the widest gap (a, b) that the frequencies leave in [0, K]. If
    all are within K/(2d) of their masses, a dropped mass p is small, and below every kept mass q.""",
)
close = paper.lemma(
    "Section 6.1, deterministic sample size",
    "2*d * exp(-2*n*(K/(2*d))^2) <= delta",
    given="n >= 8*d^4 * ln(2*d/delta) / eps^2",
)
paper.assume_in_words(
    "Section 6.1, Remark",
    "With 8d⁴ ln(2d/δ)/ε² examples, a deterministic learner has the same list.",
    source="a union bound over the points",
    rests_on=[hoeffding, gap, close],
)

EPS, DELTA = Fraction(1, 2), Fraction(1, 3)


def _is_within_list(learner, light):
    """Light negative points, whose masses are given as shares of K, and a heavy positive one."""
    d = len(light) + 1
    masses = {(x, "-"): Fraction(share) * EPS / (2 * d) for x, share in enumerate(light, 2)}
    D = Distribution({(1, "+"): 1 - sum(masses.values()), **masses})
    listed, law = learner.list_for(D), exact_law(learner, D, learner.sample_size(DELTA))
    return len(listed) <= d and all(D.loss(h) < EPS for h in listed) and law.probability(listed) >= 1 - DELTA


@paper.tested(
    "Lemma 4",
    """The cube on d points has LR = d. It has a witness of size d − 1; and for ε = 1/2 and δ = 1/3, the exact
    law of the cube learner at its sample size puts 1 − δ on its list of at most d accurate outputs.""",
    on=[(), ("1/2",), ("1",), ("1/2", "1/2"), ("1/4", "3/4"), ("1", "1")],
    over="d = 1, 2, 3, with tied and distinct masses in the range of the cutoff",
    rests_on=proposition_9,
)
def lemma_4(light):
    cube = families.cube(len(light) + 1)
    return find_witness(cube).size == len(light) and _is_within_list(CubeLearner(cube, EPS), light)


@paper.tested(
    "Lemma 4, deterministic learner",
    "The same holds of the deterministic learner, at its own sample size.",
    on=[(), ("1/4",), ("1/2",), ("1",)],
    over="d = 1, 2, with masses in the range of the cutoff",
)
def deterministic_learner(light):
    return _is_within_list(DeterministicCubeLearner(families.cube(len(light) + 1), EPS), light)
