"""Section 3: the range reduction, the induction, and the two bounds on D."""

from exactstab import Theory
from exactstab.proofs.uniform_stability.rules import (
    lemma_3_3,
    lemma_3_4,
    monotonicity,
    range_reduction,
    rules,
    scaling,
    within_range,
)

paper = Theory("Feldman and Vondrák: bounds on D", extends=rules, integers="a")

markov_term = paper.lemma(
    "Lemma 3.2, Markov term",
    "8*R*delta/n^2 <= R/(e*sqrt(n)) * sqrt(ln(1/delta))",
    given=["n >= 4", "delta <= 1/e"],
    note="This is an equality at n = 4, δ = 1/e.",
)
both_terms = paper.lemma(
    "Lemma 3.2, both terms",
    "(sqrt(2) + 1/e) * R/sqrt(n) * sqrt(ln(1/delta)) < 2*R/sqrt(n) * sqrt(ln(1/delta))",
    given=["n >= 4", "delta <= 1/e"],
)

with paper.lemma(
    "Lemma 3.2",
    "D(4*delta, n, R, gamma) <= D(delta, n, R', gamma) + 2*R/sqrt(n) * sqrt(ln(1/delta))",
    given=["n >= 4", "delta <= 1/e", "0 < gamma < R/(2*sqrt(n*ln(n/delta)))", "R' = 2*gamma*sqrt(n*ln(n/delta))"],
    note="The proof does not use the upper bound on γ.",
) as proof:
    proof.let("w", "gamma*sqrt(n*ln(n/delta))")
    proof.let("t", "R/sqrt(n) * sqrt(2*ln(1/delta))")
    proof.let("u", "8*R*delta/n^2")
    proof.le("D(delta, n, R', gamma) + t + u", by=range_reduction)
    proof.le("D(delta, n, R', gamma) + (sqrt(2) + 1/e) * R/sqrt(n) * sqrt(ln(1/delta))", by=markov_term)
    proof.le("D(delta, n, R', gamma) + 2*R/sqrt(n) * sqrt(ln(1/delta))", by=both_terms)
lemma_3_2 = proof

with paper.lemma(
    "Lemma 3.2, as later cited",
    "D(delta, n, R, gamma) <= D(delta/4, n, 2*w, gamma) + 2*R/sqrt(n) * sqrt(ln(4/delta))",
    given=["n >= 6", "delta <= 1/e", "gamma > 0"],
    where={"w": "gamma*sqrt(n*ln(n/delta))"},
    note="The proofs of Lemma 3.5 and Theorem 3.7 cite this form, which Lemma 3.2 does not give.",
) as proof:
    proof.let("t", "R/sqrt(n) * sqrt(2*ln(4/delta))")
    proof.let("u", "32*R*delta/n^2")
    proof.have("32*delta/n^2 <= (2 - sqrt(2))/sqrt(n) * sqrt(ln(4/delta))")
    proof.le("D(delta/4, n, 2*w, gamma) + t + u", by=range_reduction)
    proof.le("D(delta/4, n, 2*w, gamma) + 2*R/sqrt(n) * sqrt(ln(4/delta))")
lemma_3_2_as_cited = proof

with paper.lemma(
    "Lemma 3.5",
    "D(delta, n, R, gamma) <= 8/sqrt(n) * ln(n^2/delta) * log2(n)",
    given=["delta <= 1/e", "a >= 1", "n = 4^a", "gamma = 1/sqrt(n)", "R = 8*sqrt(ln(n/delta))"],
) as proof:
    with proof.case("a = 1"):
        proof.le("R", by=within_range)
        proof.le("8*ln(16/delta)")
    with proof.case("a >= 2"):
        proof.let("n'", "n/4")
        proof.let("gamma'", "2*gamma")
        proof.let("R'", "8*sqrt(ln(n'/delta))")
        proof.let("r", "2*gamma*sqrt(n*ln(4*n/delta))")  # the paper has R/4: see the errata
        proof.let("t", "2*R/sqrt(n) * sqrt(ln(4/delta))")
        proof.let("s", "16/sqrt(n) * ln(n/delta)")
        proof.le("D(delta/4, n, r, gamma) + t", by=lemma_3_2.at(delta="delta/4"))
        proof.le("D(delta/4, n, r, gamma) + s")
        proof.eq("1/2 * D(delta/4, n, 2*r, gamma') + s", by=scaling.at(alpha=2))
        proof.le("1/2 * D(delta/4, n, R', gamma') + s", by=monotonicity)
        proof.le("1/2 * D(delta/16, n', R', gamma') + s", by=lemma_3_3.at(k=4))
        proof.le("1/2 * D(delta/16, n', 8*sqrt(ln(16*n'/delta)), gamma') + s", by=monotonicity)
        proof.le("8/sqrt(n) * ln(n^2/delta) * (log2(n) - 2) + s", by=proof.induction(a="a - 1"))
        proof.le("8/sqrt(n) * ln(n^2/delta) * log2(n)")
lemma_3_5 = proof

with paper.lemma(
    "Theorem 3.6, power of 4", ["a >= 1", "4 <= 4^a <= y < 4*4^a"], given="y >= 4", where={"a": "floor(ln(y)/ln(4))"}
) as proof:
    proof.choose("x", "ln(y)/ln(4)", such_that=["x >= 1", "4^x = y"])
power_of_four = proof

with paper.lemma(
    "Theorem 3.6, scaled",
    "D(delta, n, R, gamma') <= 16*gamma' * ln(n^3/delta) * log2(n)",
    given=["delta <= 1/e", "n >= 4", "0 < gamma' <= 1/2", "n*gamma'^2 >= 1"],
    where={"R": "4*sqrt(ln(n/delta))"},
) as proof:
    proof.use(power_of_four.at(y="1/gamma'^2"))
    proof.choose("a'", "floor(ln(1/gamma'^2)/ln(4))")
    proof.choose("n'", "4^a'", such_that="n' >= 4")
    proof.let("gamma''", "1/sqrt(n')")
    proof.have(["n' <= n", "gamma' <= gamma'' <= 2*gamma'"])
    proof.le("D(delta/n, n', R, gamma')", by=lemma_3_4)
    proof.le("D(delta/n, n', 8*sqrt(ln(n*n'/delta)), gamma'')", by=monotonicity)
    proof.le("8*gamma'' * ln(n*n'^2/delta) * log2(n')", by=lemma_3_5.at(a="a'"))
    proof.le("8*gamma'' * ln(n^3/delta) * log2(n)")
    proof.le("16*gamma' * ln(n^3/delta) * log2(n)")
scaled = proof

trivial_case = paper.lemma(
    "Theorem 3.6, trivial case",
    "8*gamma * sqrt(ln(n/delta)) <= 16*gamma * ln(n^3/delta) * log2(n)",
    given=["delta <= 1/e", "n >= 4"],
)

with paper.lemma(
    "Theorem 3.6",
    "D(delta, n, 1, gamma) <= 16*gamma * ln(n^3/delta) * log2(n)",
    given=["delta <= 1/e", "n >= 4", "gamma >= 1/(4*sqrt(n*ln(n/delta)))"],
) as proof:
    proof.let("R", "4*sqrt(ln(n/delta))")
    with proof.case("R*gamma <= 1/2"):
        proof.eq("D(delta, n, R, R*gamma)/R", by=scaling.at(alpha="R"))
        proof.le("16*gamma * ln(n^3/delta) * log2(n)", by=scaled)
    proof.le("1", by=within_range)  # the case that the paper omits
    proof.le("2*R*gamma")
    proof.le("16*gamma * ln(n^3/delta) * log2(n)", by=trivial_case)
theorem_3_6 = proof

with paper.lemma(
    "Theorem 3.7",
    "D(delta, n, 1, gamma) <= 16*gamma * ln(4*n^3/delta) * log2(n) + 2/sqrt(n) * sqrt(ln(4/delta))",
    given=["delta <= 1/e", "n >= 4", "0 < gamma < 1/(4*sqrt(n*ln(n/delta)))"],
) as proof:
    proof.let("R'", "2*gamma*sqrt(n*ln(4*n/delta))")
    proof.let("s", "2/sqrt(n) * sqrt(ln(4/delta))")
    proof.start("gamma")
    proof.lt("1/(4*sqrt(n*ln(n/delta)))")
    proof.le("1/(2*sqrt(n*ln(4*n/delta)))")
    proof.start("D(delta, n, 1, gamma)")
    proof.le("D(delta/4, n, R', gamma) + s", by=lemma_3_2.at(delta="delta/4"))
    proof.eq("R' * D(delta/4, n, 1, gamma/R') + s", by=scaling.at(alpha="1/R'"))
    proof.le("16*gamma * ln(4*n^3/delta) * log2(n) + s", by=theorem_3_6)
theorem_3_7 = proof
