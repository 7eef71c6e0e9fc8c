"""The regret of Hedge with an unknown horizon, by the doubling trick.

exactstab check examples/hedge_doubling.py -o appendix.pdf
"""

from exactstab import Theory
from exactstab.proofs.library.series import geometric

paper = Theory("Hedge with the doubling trick", integers="N T m j", ranges="N >= 2")
paper.function("R(N, T)", "Period(N, j, eta)")
paper.define("rate(j)", "sqrt(8*log(N)/2^j)")

one_period = paper.assume(
    "One period",
    "Period(N, j, eta) <= log(N)/eta + eta*2^j/8",
    given=["eta > 0", "j >= 0"],
    source="Cesa-Bianchi and Lugosi (2006), chapter 2",
    note="""Period is the worst regret of Hedge at the rate eta, against N experts with losses in [0, 1], in
    at most 2^j rounds.""",
)
restarts = paper.assume(
    "Restarts",
    "R(N, T) <= sum(Period(N, j, rate(j)), j, 0, m)",
    given=["m >= 0", "1 <= T < 2^(m + 1)"],
    source="the algorithm, which starts afresh at each power of two",
    note="R is the worst regret after T rounds. The best expert of each period beats the best one overall.",
)

tuned = paper.lemma(
    "Lemma 1", "Period(N, j, rate(j)) <= sqrt(log(N)/2) * sqrt(2)^j", given="j >= 0", by=one_period.at(eta="rate(j)")
)

with paper.lemma(
    "Lemma 2", "sum(Period(N, j, rate(j)), j, 0, m) <= sqrt(log(N)/2) * sum(sqrt(2)^j, j, 0, m)", given="m >= 0"
) as proof:
    proof.use(tuned.at(j="m"))
    with proof.case("m >= 1"):
        proof.use(proof.induction(m="m - 1"))
periods = proof

with paper.lemma("Theorem 3", "R(N, T) <= (1 + sqrt(2)) * sqrt(T*log(N))", given="T >= 1") as proof:
    proof.let("m", "floor(log2(T))")
    proof.le("sum(Period(N, j, rate(j)), j, 0, m)", by=restarts.at(m="m"))
    proof.le("sqrt(log(N)/2) * sum(sqrt(2)^j, j, 0, m)", by=periods.at(m="m"))
    proof.le("sqrt(log(N)/2) * (2 + sqrt(2)) * sqrt(2)^m", by=geometric.at(r="sqrt(2)", n="m"))
    proof.le("(1 + sqrt(2)) * sqrt(T*log(N))")
