"""Section 4: empirical learners, and the instability that a witness forces.

Proposition 9 is taken with the repair that Theorem 14 needs: the pairs have the masses |t_j|/(k+1), and the
parts F_j need cover only the outputs that agree with the anchor. The printed reading is a special case.
"""

from fractions import Fraction

from exactstab import Theory, families, find_hard_distribution, find_witness
from exactstab.proofs.replicability.preliminaries import hoeffding, poincare_miranda
from exactstab.replicability import learners

paper = Theory(
    "Chase, Moran and Yehudayoff: the instability mechanism (Section 4)",
    integers="k n",
    ranges=["k >= 1", "0 < delta < 1", "eps > 0"],
)

rarely_replaced = paper.lemma(
    "Lemma 8, sample size", "2 * exp(-2*n*delta^2) <= delta", given="n >= ln(2/delta) / (2*delta^2)"
)
kept = paper.lemma(
    "Lemma 8, the stable output is kept", "L_S <= eps + delta", given=["L_D <= eps", "abs(L_S - L_D) < delta"]
)
lemma_8 = paper.assume_in_words(
    "Lemma 8",
    """An (ε, ρ)-globally stable learner can be made (ε + δ)-empirical, at the cost of δ in ρ.""",
    source="the union bound in Section 4.1",
    rests_on=[hoeffding, rarely_replaced, kept],
    note="""The replacement should be a concept, so that the outputs stay in F. Proposition 9 quotes the
    result as ε-empirical; the steps below carry the extra δ.""",
)


@paper.tested(
    "Lemma 8, exact laws",
    """At the sample size above, with ε = δ = 1/5, the wrapper takes less than δ from each accurate output of
    a learner that guesses a function on two points at random.""",
    on=range(11),
    over="the masses 0, 1/10, ..., 1 on a negative point",
)
def empirical_wrapper(i):
    H, fifth = families.cube(2), Fraction(1, 5)
    D = learners.Distribution({(1, "-"): Fraction(i, 10), (2, "+"): 1 - Fraction(i, 10)})
    guess = learners.Lottery((h, "1/4") for h in H)
    wrapped = learners.EmpiricalLearner(lambda _: guess, H, eps=fifth, slack=fifth)
    law = learners.exact_law(wrapped, D, wrapped.sample_size(fifth))
    return all(law[h] > Fraction(1, 4) - fifth for h in H if D.loss(h) <= fifth)


anchor = paper.lemma(
    "Proposition 9, the anchor's mass",
    "1 - s/(k+1) >= 1/(k+1)",
    given="s <= k",
    note="""Here s is the sum of the |t(j)|. With the printed masses |t(j)|/k the anchor has none at the
    corners, and an accurate output could err on it.""",
)
faces = paper.lemma(
    "Proposition 9, losses on a face",
    "abs(L_D - L_S) > delta",
    given=["L_D >= 1/(k+1)", "L_S <= eps + delta", "eps + 2*delta < 1/(k+1)"],
    note="So F(0) has a probability below δ where t(j) = −1, and F(j) has where t(j) = 1.",
)

G = {"g": "P_0 - P_j + delta*t"}
PROBABILITIES = ["P_0 >= 0", "P_j >= 0", "P_0 + P_j <= 1"]
lower_face = paper.lemma("Proposition 9, lower face", "g <= 0", given=["t = -1", "P_0 < delta", "P_j >= 0"], where=G)
upper_face = paper.lemma("Proposition 9, upper face", "g >= 0", given=["t = 1", "P_j < delta", "P_0 >= 0"], where=G)
true_range = paper.lemma(
    "Proposition 9, the range of g", "abs(g) <= 1 + delta", given=[*PROBABILITIES, "-1 <= t <= 1"], where=G
)
paper.erratum(
    "Proposition 9, the range of g as printed",
    "abs(g) <= 1",
    given=[*PROBABILITIES, "-1 <= t <= 1"],
    where=G,
    at={"P_0": 1, "P_j": 0, "t": 1, "delta": "1/100"},
    severity="typo",
    repair=true_range,
    note="Read the range as the real numbers, here and in Theorem 10, which holds with no bound on it.",
)
balance = paper.lemma("Proposition 9, at the zero", "abs(P_0 - P_j) <= delta", given=["g = 0", "-1 <= t <= 1"], where=G)
part_0 = paper.lemma(
    "Proposition 9, the part F(0)",
    "P_0 <= 1/(k+1) + k*delta",
    given=["P_0 + R <= 1", "R >= k * (P_0 - delta)"],
    note="R is the probability of the other k parts.",
)
with paper.lemma(
    "Proposition 9, the part F(j)",
    "P_j <= 1/(k+1) + k*delta",
    given=["P_0 + P_j + R <= 1", "R >= (k-1) * (P_0 - delta)", "P_j <= P_0 + delta"],
    note="R is the probability of the other k − 1 parts. The middle term is the best possible.",
) as part_j:
    part_j.le("(1 + (2*k - 1)*delta) / (k+1)")
    part_j.le("1/(k+1) + k*delta")
limit = paper.lemma(
    "Proposition 9, a small enough δ", "rho - delta > 1/(k+1) + k*delta", given="delta < (rho - 1/(k+1)) / (k+1)"
)
proposition_9 = paper.assume_in_words(
    "Proposition 9",
    """If H has an instability witness of size k for the outputs F, then learners with these outputs have a
    global stability of at most 1/(k+1). This holds for Definition 6 as printed, and also for the repaired
    definition, whose parts need cover only the outputs that agree with the anchor.""",
    source="Section 4.2, for the continuity of the probabilities in t and their convergence on the faces",
    rests_on=[poincare_miranda, lemma_8, anchor, faces, lower_face, upper_face, balance, part_0, part_j, limit],
)

EPS = Fraction(1, 10)
CUBE, THRESHOLDS, SINGLETONS = families.cube(3), families.thresholds(4), families.singletons(4)


@paper.tested(
    "Proposition 9, exact laws",
    """For ε = 1/10 and n = 60, the search for the common zero finds a distribution on which the learner is
    accurate with probability 99/100, yet no accurate output has a probability above 1/(k+1) + 1/100.""",
    on={
        "the cube learner": (learners.CubeLearner(CUBE, EPS), find_witness(CUBE)),
        "the threshold learner": (learners.ThresholdLearner(THRESHOLDS, EPS), find_witness(THRESHOLDS)),
        "ERM": (learners.ERM(SINGLETONS), find_witness(SINGLETONS, proper=True)),
    },
    over="the cube learner on 3 points, the learner for 4 thresholds, and ERM for 4 singletons",
)
def hard_distributions(instance):
    learner, witness = instance
    return find_hard_distribution(learner, witness, n=60, eps=EPS).outcome == "unstable"
