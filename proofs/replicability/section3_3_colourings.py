"""Section 3.3: list replicability as a colouring of the realizable distributions."""

from exactstab import Theory
from exactstab.proofs.replicability.preliminaries import hoeffding
from exactstab.proofs.replicability.section2_definitions import pigeonhole

paper = Theory("Chase, Moran and Yehudayoff: colourings (Section 3.3)", integers="n L m N", ranges=["L >= 1", "n >= 1"])

with paper.lemma("Bernoulli's inequality", "(1 - x)^n >= 1 - n*x", given="0 <= x < 1") as bernoulli:
    with bernoulli.case("n = 1"):
        pass
    bernoulli.ge("(1 - x) * (1 - (n-1)*x)", by=bernoulli.induction(n="n - 1"))
    bernoulli.ge("1 - n*x")

RADIUS = {"delta": "1/(3*n*L)"}
with paper.lemma(
    "Section 3.3, samples are close",
    "1 - (1 - delta)^n < 1/(3*L)",
    given="n >= 2",
    where=RADIUS,
    note="The left side bounds the total variation between n draws from two distributions within δ.",
) as close:
    close.le("1 - (1 - delta) * (1 - (n-1)*delta)", by=bernoulli.at(x="delta", n="n - 1"))
    close.lt("1/(3*L)")
paper.erratum(
    "Section 3.3, samples are close for every n",
    "1 - (1 - delta)^n < 1/(3*L)",
    where=RADIUS,
    at={"n": 1, "L": 2},
    severity="boundary",
    repair=close,
    note="At n = 1 the left side is the total variation itself. Take n ≥ 2.",
)
listed = paper.lemma(
    "Section 3.3, the colour is on the list",
    "P_out < P_top",
    given=["P_out < 1/(3*L) + 1/(3*L)", "L * P_top >= 1 - 1/(3*L)"],
    note="""Under the nearby distribution, the outputs off the first list have less than 2/(3L) together. Its
    likeliest output has at least that, by pigeonhole in its own list. There is no slack at L = 1.""",
)

representatives = paper.lemma(
    "Theorem 7, sample size",
    "2^m * exp(-2*n*r^2) <= delta",
    given=["m >= 1", "r > 0", "0 < delta < 1", "n >= (m*ln(2) + ln(1/delta)) / (2*r^2)"],
    note="""Merge the points on which the concepts all behave alike. Finitely many remain, say m; learn there
    and extend the output, which keeps its loss. The left side bounds the probability that the empirical
    distribution is r or more from the true one.""",
)
paper.erratum(
    "Theorem 7, the empirical distribution",
    "1 - n/N <= 1/2",
    given="N >= n",
    at={"n": 10**6, "N": 10**9},
    severity="step",
    repair=representatives,
    note="""A finite class does not make the empirical distribution close in total variation. For one concept
    on the integers and the uniform distribution on N points, the distance is at least 1 − n/N, and no n
    keeps that small for all N.""",
)
paper.assume_in_words(
    "Theorem 7",
    """A finite class has LR ≤ L exactly when, for each ε, the realizable distributions can be coloured by
    hypotheses of loss at most ε so that all balls of some radius hold at most L colours.""",
    source="Section 3.3, for the coupling of samples and the passage between learners and colourings",
    rests_on=[hoeffding, pigeonhole, close, listed, representatives],
)
