"""Sections 3.1 and 3.2: the main results, which rest on Sections 4 to 6."""

from fractions import Fraction
from math import ceil, log

from exactstab import Theory, families, find_witness, hollow_star_number, littlestone_dimension, vc_dimension
from exactstab.proofs.replicability import section4_mechanism as mechanism
from exactstab.proofs.replicability import section5_lists as lists
from exactstab.proofs.replicability import section6_1_cube as cube
from exactstab.proofs.replicability import section6_2_thresholds as thresholds
from exactstab.proofs.replicability import section6_3_hollow_stars as stars
from exactstab.proofs.replicability._instances import SMALL, SMALL_IN_WORDS
from exactstab.replicability.learners import ERM, Distribution, exact_law

paper = Theory("Chase, Moran and Yehudayoff: main results (Sections 3.1 and 3.2)", integers="s")
FROM_A_WITNESS = [mechanism.proposition_9, lists.theorem_2]

paper.lemma("Theorem 1, the size of the cube", "1/(floor(1/rho_0) + 1) < rho_0", given="rho_0 > 0")


@paper.tested(
    "Theorem 1",
    """Globally stable classes can have an arbitrarily small stability: the cube on m + 1 points has a witness
    of size m, so 0 < ρ < 1/m.""",
    on=range(1, 10),
    over="m = 1, ..., 9",
    rests_on=[*FROM_A_WITNESS, cube.upper_bound],
)
def theorem_1(m):
    return find_witness(families.cube(m + 1)).size == m


@paper.tested(
    "Theorem 3",
    "LR is at least the VC dimension d: there is a witness of size d − 1 or more.",
    on=SMALL,
    over=SMALL_IN_WORDS,
    rests_on=FROM_A_WITNESS,
)
def theorem_3(H):
    return find_witness(H).size + 1 >= vc_dimension(H).value


@paper.tested(
    "Theorem 5",
    """For d ≥ 2, the thresholds over N points, where log N = d in base 2, have the Littlestone dimension d
    and a witness of size 1. So LR = 2.""",
    on=range(2, 5),
    over="d = 2, 3, 4",
    rests_on=[*FROM_A_WITNESS, thresholds.upper_bound],
)
def theorem_5(d):
    H = families.thresholds(2**d + 1)
    return littlestone_dimension(H, engine="z3").value == d and find_witness(H).size == 1


@paper.tested(
    "Theorem 6",
    """Proper LR is at least s − 1, for the hollow star number s: there is a proper witness of size s − 2 or
    more, under the repaired definition.""",
    on=stars.STARS,
    over=SMALL_IN_WORDS,
    rests_on=FROM_A_WITNESS,
)
def theorem_6(instance):
    H, star = instance
    return find_witness(H, proper=True).size >= len(star) - 2


def _compute_list_sizes(learner, s, eps, n):
    """The shortest lists that hold 9/10, as the positive point of s goes from absent to all there is."""
    for share in (0, eps / 2, eps, Fraction(1, s), 1):
        D = Distribution.labelled({1}, {1: share} | dict.fromkeys(range(2, s + 1), Fraction(1 - share, s - 1)))
        listed = exact_law(learner, D, n).shortest_list("1/10", eps)
        yield len(listed) if listed else s + 1


@paper.tested(
    "Singletons, proper",
    """For s singletons on s points, the hollow star number is s and proper LR is s − 1. There is a proper
    witness of size s − 2; and for ε = 1/(s+1) and δ = 1/10, the exact law of ERM on ln(s/δ)/ε examples puts
    1 − δ on s − 1 accurate outputs.""",
    on=range(2, 5),
    over="s = 2, 3, 4, each on five distributions",
    rests_on=FROM_A_WITNESS,
    note="The domain matters: one more point, negative for all, raises proper LR to s.",
)
def singletons_proper(s):
    H = families.singletons(s)
    lists_found = _compute_list_sizes(ERM(H), s, Fraction(1, s + 1), n=ceil((s + 1) * log(10 * s)))
    return hollow_star_number(H).value == s and find_witness(H, proper=True).size == s - 2 and max(lists_found) < s


@paper.tested(
    "Singletons, improper",
    """For s ≥ 3 singletons, LR = 2. There is a witness of size 1; and for ε = 1/2 and δ = 1/10, a learner
    that says + only on a positive example of frequency above ε/2 has an exact law that puts 1 − δ on 2
    accurate outputs, at 2 ln(1/δ)/ε² examples.""",
    on=range(3, 5),
    over="s = 3, 4, each on five distributions",
    rests_on=FROM_A_WITNESS,
)
def singletons_improper(s):
    def learn_singleton(sample):
        return {x for (x, y), frequency in sample.frequencies().items() if y == "+" and 4 * frequency > 1}

    lists_found = _compute_list_sizes(learn_singleton, s, Fraction(1, 2), n=ceil(8 * log(10)))
    return find_witness(families.singletons(s)).size == 1 and max(lists_found) <= 2


paper.erratum(
    "Singletons, LR = 2",
    "2 <= s - 1",
    given="s > 1",
    severity="boundary",
    repair=singletons_improper,
    note="""LR is at most proper LR, which is s − 1, so it cannot be 2 for every s > 1. One example identifies
    either of two singletons.""",
)
paper.lemma(
    "Singletons, the separation",
    "2 < s - 1",
    given="s >= 4",
    note="So LR is below proper LR from 4 singletons on. For 2 and 3 they are equal.",
)

paper.assume_in_words(
    "Equation (3)",
    """LR is finite exactly when the Littlestone dimension d is, and log LR is then at most of the order
    d².""",
    source="the paper's references 2, 5 and 8",
)
