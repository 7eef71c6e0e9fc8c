"""From D to the estimation error: the bound that closes section 3, and Theorem 1.1."""

from exactstab import Theory
from exactstab.proofs.uniform_stability import recursion
from exactstab.proofs.uniform_stability.recursion import theorem_3_6, theorem_3_7
from exactstab.proofs.uniform_stability.rules import at_most_one, leave_one_out, mcdiarmid, range_reduction, scaling

paper = Theory("Feldman and Vondrák: the estimation error", extends=recursion.paper)
paper.define("B", "32*gamma * ln(5*n^3/delta) * log2(n) + 2/sqrt(n) * sqrt(ln(4/delta))")
paper.define("B'", "32*gamma * ln(5*n^3/delta) * log2(n) + sqrt(2*ln(4/delta)/n)")

with paper.lemma(
    "Equation (1)",
    "Tail(n, gamma, x) <= delta",
    given="delta <= 1/e",
    where={"x": "4 * (gamma*sqrt(n) + 1/sqrt(n)) * sqrt(ln(1/delta))"},
    note="The earlier bound of Bousquet and Elisseeff, which needs no recursion.",
) as proof:
    proof.choose("s", "sqrt(ln(1/delta))", such_that=["s >= 1", "sqrt(ln(2/delta)/2) < s"])
    proof.start("D(delta, n, 1, 2*gamma) + 2*gamma")
    proof.le("2 * (gamma*sqrt(n) + 1/sqrt(n)) * sqrt(ln(2/delta)/2) + 2*gamma", by=mcdiarmid)
    proof.lt("2 * (gamma*sqrt(n) + 1/sqrt(n)) * s + 2*gamma")
    proof.le("x")
    proof.use(leave_one_out)
equation_1 = proof

with paper.lemma(
    "Section 3, last display", "D(delta, n, 1, 2*gamma) + 2*gamma < B", given=["n >= 4", "delta <= 1/e"]
) as proof:
    with proof.case("gamma = 0"):
        proof.use(mcdiarmid.at(R=1, gamma="2*gamma"))
    proof.let("s", "2/sqrt(n) * sqrt(ln(4/delta))")
    with proof.case("2*gamma >= 1/(4*sqrt(n*ln(n/delta)))"):
        proof.le("32*gamma * ln(n^3/delta) * log2(n) + 2*gamma", by=theorem_3_6)
        proof.lt("B")
    proof.le("32*gamma * ln(4*n^3/delta) * log2(n) + s + 2*gamma", by=theorem_3_7)
    proof.lt("B")
last_display = proof

with paper.lemma("Closing bound", "Tail(n, gamma, x) <= delta", given=["delta <= 1/e", "x >= B"]) as proof:
    with proof.case("n <= 3"):
        proof.have("B >= 2/sqrt(n) * sqrt(ln(4/delta)) > 1")
        proof.use(at_most_one)
    proof.use(last_display, leave_one_out)
closing_bound = proof

with paper.lemma(
    "Theorem 1.1, leading term",
    "32*gamma * ln(5*n^3/delta1) * log2(n) <= 138.5*gamma * ln(n) * ln(n/delta)",
    given=["delta <= 1/e", "delta1 >= 3*delta/4"],
    note="The constant is 96/ln 2, rounded up. The excess loss needs a quarter of δ for another event.",
) as proof:
    proof.have("ln(5*n^3/delta1) <= 3*ln(n/delta)")
    proof.le("96*gamma * ln(n/delta) * log2(n)")
leading_term = proof

with paper.lemma(
    "Theorem 1.1",
    "Tail(n, gamma, x) <= delta",
    given=["delta <= 1/e", "x >= 138.5 * (gamma*ln(n)*ln(n/delta) + sqrt(ln(1/delta))/sqrt(n))"],
) as proof:
    proof.start("B")
    proof.le("138.5*gamma*ln(n)*ln(n/delta) + 2/sqrt(n)*sqrt(ln(4/delta))", by=leading_term.at(delta1="delta"))
    proof.le("138.5*gamma*ln(n)*ln(n/delta) + 3.09/sqrt(n)*sqrt(ln(1/delta))")
    proof.le("x")
    proof.use(closing_bound)
theorem_1_1 = proof

sampling_terms = paper.lemma(
    "Sharper bound, sampling terms", "sqrt(2*ln(10/(3*delta))) + delta/16 <= sqrt(2*ln(4/delta))", given="delta <= 1"
)

with paper.lemma(
    "Sharper bound on D",
    "D(delta, n, 1, gamma) <= 16*gamma * ln(3*n^3/delta) * log2(n) + sqrt(2*ln(4/delta)/n)",
    given=["n >= 4", "delta <= 1", "gamma > 0"],
    note="Theorem 3.7 with a wider clamp, so that most of δ is left for the sampling error.",
) as proof:
    proof.let("w", "2*gamma*sqrt(n*ln(3*n/delta))")
    proof.let("t", "sqrt(2*ln(10/(3*delta)))/sqrt(n)")
    proof.let("u", "delta/(16*sqrt(n))")
    proof.le("D(delta/3, n, 2*w, gamma) + t + u", by=range_reduction)
    proof.eq("2*w * D(delta/3, n, 1, gamma/(2*w)) + t + u", by=scaling.at(alpha="1/(2*w)"))
    proof.le("16*gamma * ln(3*n^3/delta) * log2(n) + t + u", by=theorem_3_6)
    proof.le("16*gamma * ln(3*n^3/delta) * log2(n) + sqrt(2*ln(4/delta)/n)", by=sampling_terms)
sharper_bound_on_d = proof

with paper.lemma(
    "Sharper bound",
    "Tail(n, gamma, x) <= delta",
    given=["n >= 3", "delta <= 1", "gamma > 0", "x >= B'"],
    note="This improves the closing bound, holds for δ near 1 too, and is what Theorem 4.10 needs.",
) as proof:
    proof.start("D(delta, n, 1, 2*gamma) + 2*gamma")
    with proof.case("n = 3"):
        proof.le("(2*gamma + 2/n) * sqrt(n*ln(2/delta)/2) + 2*gamma", by=mcdiarmid)
        proof.le("2*gamma * (sqrt(n*ln(2/delta)/2) + 1) + sqrt(2*ln(4/delta)/n)")
        proof.lt("B'")
        proof.use(leave_one_out)
    proof.le("32*gamma * ln(3*n^3/delta) * log2(n) + sqrt(2*ln(4/delta)/n) + 2*gamma", by=sharper_bound_on_d)
    proof.lt("B'")
    proof.use(leave_one_out)
sharper_bound = proof
