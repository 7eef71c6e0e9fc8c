"""Section 4.1.3: stochastic gradient descent.

Rates are non-negative, drawn independently of the data, and at most 2/sigma in each step. The norm of the
rates is the largest total rate of a sample. Suprema are over all convex, 1-Lipschitz losses into [0, 1] on a
convex body in the unit ball.
"""

from exactstab import Theory
from exactstab.proofs.uniform_stability import generalization
from exactstab.proofs.uniform_stability.generalization import theorem_1_1

paper = Theory(
    "Feldman and Vondrák: stochastic gradient descent",
    extends=generalization.paper,
    integers="T",
    constants="c_46",
    ranges=["zeta >= 0", "beta >= 0", "eta > 0", "T >= 1", "1 <= k", "k <= n"],
)
paper.function("SGD(n, zeta, beta, x)", "Norm(n, k, T, eta, x)", "Suboptimal(T, x)", "OnePass(n, x)")

lemma_4_3 = paper.assume(
    "Lemma 4.3",
    "SGD(n, zeta, beta, x) <= beta + Tail(n, 2*zeta, x)",
    source="Hardt, Recht and Singer (2016), for each draw of the rates",
    note="SGD is the supremum of Pr[Δ ≥ x] for projected descent on convex, 1-Lipschitz, σ-smooth losses "
    "into [0, 1]. It is over all σ, and all laws of non-negative rates, independent of the data, that add up "
    "to at most 2/σ in each step and whose norm exceeds ζ with probability at most β.",
)
chernoff = paper.assume(
    "Chernoff",
    "Norm(n, k, T, eta, x) <= n * exp((e^s - 1)*T*k/n - s*x*k/eta)",
    given="s >= 0",
    source="Chernoff's bound for each sample, and a union bound",
    note="Norm is Pr[norm of the rates ≥ x], for T independent batches of k samples at rate η.",
)
lemma_4_6 = paper.assume(
    "Lemma 4.6",
    "Suboptimal(T, c_46*ln(T)*ln(1/delta)/sqrt(T)) <= delta",
    given=["T >= 2", "delta <= 1/e"],
    source="Harvey, Liaw, Plan and Randhawa (2018), as the paper cites it; proved in docs/uniform-stability.md",
    note="Suboptimal is the supremum of the probability that T projected steps from 0, at rate 1/sqrt(T) on "
    "single samples drawn with replacement, end at least x above the least empirical loss. The losses are "
    "convex and 1-Lipschitz, on a body in the unit ball that contains 0.",
)
decomposition = paper.assume(
    "Decomposition, one pass",
    "OnePass(n, x) <= SGD(n, zeta, beta, y) + Suboptimal(n, epsilon) + exp(-2*n*t^2)",
    given=["Norm(n, 1, n, 1/sqrt(n), zeta) <= beta", "t > 0", "x >= y + epsilon + t"],
    source="the proof of Corollary 4.4: Lemma 2.3 at the best point, and a union bound",
    note="OnePass is the supremum of Pr[excess loss ≥ x] for the algorithm and the losses of Corollary 4.7, "
    "on a body that contains 0.",
)
at_most_one = paper.assume("Excess loss at most 1", "OnePass(n, x) <= 0", given="x > 1", source="the range of the loss")

with paper.lemma(
    "Theorem 4.5",
    "SGD(n, zeta, beta, x) <= beta + delta",
    given="delta <= 1/e",
    where={"x": "277 * (zeta*ln(n)*ln(n/delta) + sqrt(ln(1/delta))/sqrt(n))"},
) as proof:
    proof.le("beta + Tail(n, 2*zeta, x)", by=lemma_4_3)
    proof.le("beta + delta", by=theorem_1_1)
theorem_4_5 = proof

with paper.lemma(
    "Equation (11), additive",
    "Norm(n, k, T, eta, x) <= beta",
    given=["beta > 0", "T <= kappa*n/k", "x >= eta/k * ((e - 1)*kappa + ln(n/beta))"],
) as proof:
    proof.le("n * exp((e - 1)*T*k/n - x*k/eta)", by=chernoff.at(s=1))
    proof.choose("y", "(e - 1)*T*k/n - x*k/eta", such_that="y <= -ln(n/beta)")
    proof.le("n * exp(-ln(n/beta))")
additive = proof

equation_11 = paper.lemma(
    "Equation (11)",
    "Norm(n, k, T, eta, c_0*eta*ln(n/beta)/k) <= beta",
    given=["n >= 2", "0 < beta <= 1", "T <= kappa*n/k"],
    where={"c_0": "1 + (e - 1)*kappa/ln(2)"},
    by=additive,
    note="κ is the number of passes.",
)

few_samples = paper.lemma("Corollary 4.7, few samples", "330*L^3/exp(L/2) > 1", given="2/3 <= L <= 27")
many_samples = paper.lemma(
    "Corollary 4.7, many samples",
    "(277*((e - 1 + r)*L*r + s) + s + c*L*s^2)/sqrt(n) <= (330 + c/25)*L*l^2/sqrt(n)",
    given=["L >= 27", "l >= 27", "0 <= r <= l + 1.4", "s >= 1", "s^2 <= l", "c >= 0"],
)

with paper.lemma(
    "Corollary 4.7",
    "OnePass(n, x) <= delta",
    given=["n >= 2", "delta <= 1", "c_46 >= 0"],
    where={"x": "(330 + c_46/25) * ln(n) * ln(n/delta)^2/sqrt(n)"},
) as proof:
    with proof.case("ln(n) <= 27"):
        proof.start("x")
        proof.ge("330*ln(n)^3/sqrt(n)")
        proof.gt("1", by=few_samples.at(L="ln(n)"))
        proof.use(at_most_one)
    proof.let("zeta", "(e - 1 + ln(4*n/delta))/sqrt(n)")
    proof.let("y", "277 * (zeta*ln(n)*ln(4*n/delta) + sqrt(ln(4/delta))/sqrt(n))")
    proof.let("epsilon", "c_46*ln(n)*ln(4/delta)/sqrt(n)")
    proof.let("t", "sqrt(ln(4/delta))/sqrt(n)")
    proof.have("Norm(n, 1, n, 1/sqrt(n), zeta) <= delta/4", by=additive.at(kappa=1, beta="delta/4"))
    proof.have(
        "y + epsilon + t <= x",
        by=many_samples.at(L="ln(n)", l="ln(n/delta)", r="ln(4*n/delta)", s="sqrt(ln(4/delta))", c="c_46"),
    )
    proof.le("SGD(n, zeta, delta/4, y) + Suboptimal(n, epsilon) + delta/4", by=decomposition)
    proof.le("Suboptimal(n, epsilon) + 3*delta/4", by=theorem_4_5.at(delta="delta/4"))
    proof.le("delta", by=lemma_4_6.at(delta="delta/4"))
corollary_4_7 = proof
