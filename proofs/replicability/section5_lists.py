"""Section 5: the booster, with explicit constants, and Theorem 2."""

from fractions import Fraction

from exactstab import Theory, families
from exactstab.proofs.replicability.preliminaries import dkw, hoeffding
from exactstab.proofs.replicability.section2_definitions import pigeonhole
from exactstab.replicability.learners import ERM, Booster, Distribution, exact_law

paper = Theory(
    "Chase, Moran and Yehudayoff: list numbers (Section 5)",
    integers="L T n_2 m",
    ranges=["0 < rho <= 1", "0 < delta < 1", "eps > 0", "L >= 1", "alpha > 0"],
)

list_size = paper.lemma(
    "Proposition 11, the list size",
    "1/(floor(1/rho) + 1) < rho <= 1/floor(1/rho)",
    note="So L = floor(1/ρ) is at most 1/ρ, and α = ρ − 1/(L+1) is positive.",
)
runs = paper.lemma(
    "Proposition 11, the number of runs",
    "2 * exp(-2*T*(alpha/4)^2) <= delta/2",
    given="T >= 8 * ln(4/delta) / alpha^2",
    note="""With the outputs in any order, a probability is the difference of two values of the distribution
    function. So the DKW inequality at α/4 puts every frequency F within α/2 of its probability P.""",
)
heavy = paper.lemma(
    "Proposition 11, (4)", "P > 1/(L+1)", given=["alpha = rho - 1/(L+1)", "F >= rho - alpha/2", "abs(F - P) < alpha/2"]
)
few = paper.lemma(
    "Proposition 11, few outputs are heavy",
    "m <= L",
    given=["m * P <= 1", "P > 1/(L+1)"],
    note="P is the least probability among m heavy outputs.",
)
with paper.lemma(
    "Proposition 11, (5)", "2*L * exp(-2*n_2*(eps/2)^2) <= delta/2", given="n_2 >= 2 * ln(4*L/delta) / eps^2"
) as holdout:
    holdout.have("2*n_2*(eps/2)^2 >= ln(4*L/delta)")
    holdout.le("2*L * exp(-ln(4*L/delta))")
passes = paper.lemma(
    "Proposition 11, the stable output passes",
    ["F >= rho - alpha/2", "L_Q <= 3*eps/2"],
    given=["P >= rho", "abs(F - P) < alpha/2", "L_D < eps", "abs(L_D - L_Q) < eps/2"],
)
accurate = paper.lemma(
    "Proposition 11, what passes is accurate", "L_D <= 2*eps", given=["L_Q <= 3*eps/2", "abs(L_D - L_Q) < eps/2"]
)
proposition_11 = paper.assume_in_words(
    "Proposition 11",
    "An (ε, ρ)-globally stable learner yields a (2ε, L)-list replicable one with L ≤ 1/ρ.",
    source="the union bound in Section 5",
    rests_on=[dkw, hoeffding, list_size, runs, heavy, few, holdout, passes, accurate],
)


@paper.tested(
    "Proposition 11, exact laws",
    """Boosting ERM for 3 thresholds on batches of 2, with ε = 1/3, ρ = 1/2 and δ = 1/10, gives a list of at
    most 2 outputs of loss at most 2ε that holds 1 − δ.""",
    on=range(1, 8),
    over="the masses 1/8, ..., 7/8 on a negative point",
)
def booster_list(i):
    D = Distribution({(1, "-"): Fraction(i, 8), (2, "+"): 1 - Fraction(i, 8)})
    boosted = Booster(ERM(families.thresholds(3)), batch=2, eps="1/3", rho="1/2", delta="1/10")
    listed, law = boosted.list_for(D), exact_law(boosted, D, boosted.sample_size())
    return len(listed) <= 2 and law.probability(listed) >= Fraction(9, 10)


paper.lemma("Theorem 2, the example", "1/L >= 1/3", given="1/L >= 0.31")
shorter = paper.lemma(
    "Theorem 2, more stability gives a shorter list",
    "floor(1/rho) <= L - 1",
    given="rho > 1/L",
    note="So a stability above 1/LR would contradict the minimality of LR.",
)
theorem_2 = paper.assume_in_words(
    "Theorem 2",
    "The global stability ρ of a class is 1/LR. The same holds for any set of outputs.",
    source="Section 5, passing to the supremum in Definition 2",
    rests_on=[pigeonhole, proposition_11, shorter],
)
