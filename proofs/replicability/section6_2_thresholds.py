"""Section 6.2: thresholds are learned properly with lists of two."""

from fractions import Fraction

from exactstab import Theory, families, find_witness
from exactstab.proofs.replicability.preliminaries import dkw
from exactstab.proofs.replicability.section4_mechanism import proposition_9
from exactstab.replicability.learners import Distribution, ThresholdLearner, exact_law

paper = Theory(
    "Chase, Moran and Yehudayoff: thresholds (Section 6.2)",
    integers="t i j n",
    ranges=["t >= 3", "eps > 0", "0 < delta < 1", "0 < g <= eps/(4*t*(t-1))"],
)
paper.define("sigma(i)", "eps/(2*(t - i + 1))")

paper.lemma(
    "Theorem 13, the margin",
    "eps/(20*t^2) <= eps/(4*t*(t-1))",
    note="""The learner outputs the first threshold i whose empirical loss is at most σ(i) = ε/(2(t − i + 1)).
    What follows holds for any margin g up to the right side, so for the printed one on the left. The index i
    is the first whose true loss meets its level; a, b and c are the true losses at i − 1, i and i + 1; and
    the loss on S is the empirical loss of the threshold in question. These levels were chosen to fit
    the paper's analysis.""",
)
gaps = paper.lemma("Theorem 13, the levels rise", "sigma(j) + 2*g <= sigma(i)", given="1 <= j < i <= t")
small = paper.lemma("Theorem 13, the levels are small", "sigma(i) + g <= eps", given="1 <= i <= t")
sample_size = paper.lemma(
    "Theorem 13, sample size",
    "2 * exp(-2*n*g^2) <= delta",
    given=["g > 0", "n >= ln(2/delta) / (2*g^2)"],
    note="Up to the target the losses are tails of one distribution, so one DKW bound puts all within g.",
)
with paper.lemma(
    "Theorem 13, no earlier output",
    "L_S > sigma(j)",
    given=["1 <= j <= i - 2", "i <= t", "L_D >= a", "a > sigma(i-1)", "L_S > L_D - g"],
    note="The true loss of threshold j is at least a, as the losses fall up to the target.",
) as early:
    early.gt("a - g")
    early.gt("sigma(i-1) - 2*g")
    early.ge("sigma(j)", by=gaps.at(i="i - 1"))

with paper.lemma(
    "Theorem 13, Case 1",
    ["L_S <= sigma(i)", "a <= eps"],
    given=["2 <= i <= t", "b <= a <= sigma(i-1) + g", "L_S < b + g"],
    note="So the output is threshold i − 1 or i, and both are accurate.",
) as case_1:
    case_1.start("a")
    case_1.le("sigma(i-1) + g")
    case_1.le("eps", by=small.at(i="i - 1"))
    case_1.start("L_S")
    case_1.le("a + g")
    case_1.le("sigma(i-1) + 2*g")
    case_1.le("sigma(i)", by=gaps.at(j="i - 1"))
paper.erratum(
    "Theorem 13, Case 1 as printed",
    "a < sigma(i-1) + g",
    given=["2 <= i <= t", "sigma(i-1) < a <= sigma(i-1) + g"],
    at={"t": 3, "i": 2, "eps": 1, "g": "1/180", "a": "1/6 + 1/180"},
    severity="typo",
    repair=case_1,
    note="The case gives ≤ only, which is enough. Its conclusion should also speak of i*, where it has i.",
)
not_before = paper.lemma(
    "Theorem 13, Cases 2 and 3",
    "L_S > sigma(i-1)",
    given=["2 <= i <= t", "a > sigma(i-1) + g", "L_S > a - g"],
    note="So threshold i − 1 is not output.",
)
case_2 = paper.lemma(
    "Theorem 13, Case 2",
    "L_S <= sigma(i)",
    given=["1 <= i <= t", "L_S = 0"],
    note="A threshold of true loss 0 has the empirical loss 0, so the output is threshold i.",
)
with paper.lemma(
    "Theorem 13, Case 3",
    ["L_S <= sigma(i+1)", "c <= eps"],
    given=["1 <= i <= t - 1", "c <= b <= sigma(i)", "L_S < c + g"],
    note="So the output is threshold i or i + 1, and both are accurate. Cases 2 and 3 allow i = 1.",
) as case_3:
    case_3.start("c")
    case_3.le("sigma(i) + g")
    case_3.le("eps", by=small)
    case_3.start("L_S")
    case_3.le("b + g")
    case_3.le("sigma(i) + 2*g")
    case_3.le("sigma(i+1)", by=gaps.at(j="i", i="i + 1"))
paper.erratum(
    "Theorem 13, the case i* = 1",
    "sigma(i-1) + 2*g <= sigma(i)",
    given="1 <= i <= t",
    by=gaps.at(j="i - 1"),
    at={"t": 3, "i": 1, "eps": 1, "g": "1/180"},
    severity="boundary",
    repair=case_3,
    note="""All three cases speak of threshold i* − 1, and there is none when the mass is all on (1, +). Send
    i* = 1 to Case 2 or 3.""",
)
upper_bound = paper.assume_in_words(
    "Theorem 13, upper bound",
    """With 8t²(t − 1)² ln(2/δ)/ε² examples, except with probability δ, the threshold learner outputs one of
    the at most two accurate thresholds that its case names.""",
    source="Section 6.2, for the order of the losses",
    rests_on=[dkw, sample_size, early, case_1, not_before, case_2, case_3],
)

EPS, DELTA = Fraction(1), Fraction(1, 10)


@paper.tested(
    "Theorem 13",
    """For t ≥ 3, the t thresholds have the list replicability number 2, proper or not. They have a witness of
    size 1; and for ε = 1 and δ = 1/10, the exact law of the learner at its sample size puts 1 − δ on its
    list.""",
    on=[(t, i, shift) for t in (3, 4, 5) for i in range(1, t - 1) for shift in (-2, -1, 0, 1, 2)],
    over="t = 3, 4, 5, with a loss at each level but the last two, or one or two margins from it",
    rests_on=proposition_9,
)
def theorem_13(instance):
    t, i, shift = instance
    learner = ThresholdLearner(H := families.thresholds(t), EPS)
    loss = learner.levels[i - 1] + shift * learner.margin
    D = Distribution({(i, "-"): loss, (t - 1, "+"): 1 - loss})
    listed, law = learner.list_for(D), exact_law(learner, D, learner.sample_size(DELTA))
    return find_witness(H).size == 1 and len(listed) <= 2 and law.probability(listed) >= 1 - DELTA
