"""Sections 4.1.1 and 4.1.2: the excess loss of empirical risk minimisation and of gradient descent.

Each unknown function is the supremum of Pr[excess loss >= x] on n samples. For the three algorithms it is
over all distributions and all convex, 1-Lipschitz losses into [0, 1] on a convex body in the unit ball.
"""

from exactstab import Theory
from exactstab.proofs.uniform_stability import generalization
from exactstab.proofs.uniform_stability.generalization import closing_bound, leading_term

paper = Theory("Feldman and Vondrák: the excess loss", extends=generalization.paper, integers="T")
paper.function("Excess(n, gamma, epsilon, x)", "ERM(n, lambda, x)", "Regularised(n, lambda, x)", "GD(n, sigma, T, x)")

decomposition = paper.assume(
    "Decomposition",
    "Excess(n, gamma, epsilon, x) <= Tail(n, gamma, y) + exp(-2*n*t^2)",
    given=["epsilon >= 0", "t > 0", "x >= y + epsilon + t"],
    source="the proof of Corollary 4.4: Lemma 2.3 at the best point, and a union bound",
    note="Excess is the supremum of Pr[excess loss ≥ x] over all γ-stable algorithms on n samples, with "
    "losses in [0, 1], that come within ε of the least empirical loss.",
)
markov = paper.assume(
    "Markov",
    "Excess(n, gamma, epsilon, x) <= (gamma + epsilon)/x",
    given=["epsilon >= 0", "x > 0"],
    source="equation (2) and Markov's inequality",
)
theorem_4_1 = paper.assume(
    "Theorem 4.1",
    "ERM(n, lambda, x) <= Excess(n, 4/(lambda*n), 0, x)",
    given="lambda > 0",
    source="Shalev-Shwartz, Shamir, Srebro and Sridharan (2010)",
    note="ERM is the supremum of Pr[excess loss ≥ x] for the empirical minimiser of λ-strongly convex, "
    "1-Lipschitz losses into [0, 1].",
)
regulariser = paper.assume(
    "Theorem 4.1, regularised",
    "Regularised(n, lambda, x) <= Excess(n, 4/(lambda*n), lambda/2, x)",
    given="lambda > 0",
    source="the proof of Theorem 4.1, in which a shared regulariser cancels",
    note="Regularised is the supremum of Pr[excess loss ≥ x] for the minimiser of the empirical loss plus "
    "λ|w|^2/2. The losses are convex, 1-Lipschitz and into [0, 1], on a body in the unit ball about 0.",
)
full_gradients = paper.assume(
    "Lemma 4.3 with equation (10)",
    "GD(n, sigma, T, x) <= Excess(n, 2*T/(sigma*n), 2*sigma/T, x)",
    given=["sigma > 0", "T >= 1"],
    source="Hardt, Recht and Singer (2016) for the stability, and docs/bounds.md for the convergence",
    note="GD is the supremum of Pr[excess loss ≥ x] after T projected steps of full gradient descent from 0, "
    "at rate 1/σ. The losses are convex, 1-Lipschitz, σ-smooth and into [0, 1], on a body in the unit ball "
    "that contains 0.",
)

with paper.lemma(
    "Excess loss",
    "Excess(n, gamma, epsilon, x) <= delta",
    given=[
        "delta <= 1/e",
        "epsilon >= 0",
        "x >= epsilon + 138.5*gamma*ln(n)*ln(n/delta) + 4.37*sqrt(ln(1/delta))/sqrt(n)",
    ],
) as proof:
    proof.let("s", "2/sqrt(n) * sqrt(ln(16/(3*delta)))")
    proof.let("y", "138.5*gamma*ln(n)*ln(n/delta) + s")
    proof.let("t", "sqrt(ln(4/delta)/2)/sqrt(n)")
    proof.use(leading_term.at(delta1="3*delta/4"))
    proof.have("s + t <= 4.37*sqrt(ln(1/delta))/sqrt(n)")
    proof.le("Tail(n, gamma, y) + delta/4", by=decomposition)
    proof.le("delta", by=closing_bound.at(delta="3*delta/4"))
excess_loss = proof

with paper.lemma(
    "Corollary 4.2",
    "ERM(n, lambda, x) <= delta",
    given=["n >= 2", "delta <= 1", "lambda > 0"],
    where={"x": "554*ln(n)*ln(n/delta)/(lambda*n) + 4.37*sqrt(ln(1/delta))/sqrt(n)"},
) as proof:
    proof.let("gamma", "4/(lambda*n)")
    proof.le("Excess(n, gamma, 0, x)", by=theorem_4_1)
    with proof.case("delta <= 1/e"):
        proof.le("delta", by=excess_loss)
    proof.le("gamma/x", by=markov)
    proof.le("4/(554*ln(n)*ln(n/delta))")
    proof.le("1/3")
corollary_4_2 = proof

with paper.lemma(
    "Corollary 1.2",
    "Regularised(n, lambda, x) <= delta",
    given=["n >= 2", "delta <= 1"],
    where={"lambda": "ln(n)/sqrt(n)", "x": "557*ln(n/delta)/sqrt(n)"},
) as proof:
    proof.let("gamma", "4/(lambda*n)")
    proof.le("Excess(n, gamma, lambda/2, x)", by=regulariser)
    with proof.case("delta <= 1/e"):
        proof.le("delta", by=excess_loss)
    proof.le("(gamma + lambda/2)/x", by=markov)
    proof.le("1/3")
corollary_1_2 = proof

with paper.lemma(
    "Corollary 4.4, balance",
    "Excess(n, gamma, epsilon, x) <= delta",
    given=["n >= 2", "delta <= 1", "gamma <= 2/(sqrt(n)*ln(n))", "0 <= epsilon <= 4*ln(n)/sqrt(n)"],
    where={"x": "282*ln(n/delta)/sqrt(n)"},
) as proof:
    with proof.case("delta <= 1/e"):
        proof.start("epsilon + 138.5*gamma*ln(n)*ln(n/delta) + 4.37*sqrt(ln(1/delta))/sqrt(n)")
        proof.le("epsilon + (277*ln(n/delta) + 4.37*sqrt(ln(1/delta)))/sqrt(n)")
        proof.le("epsilon + (277*ln(n/delta) + 4.37*ln(1/delta))/sqrt(n)")
        proof.le("(4*ln(n) + 277*ln(n/delta) + 4.37*ln(1/delta))/sqrt(n)")
        proof.le("x")
        proof.use(excess_loss)
    proof.le("(gamma + epsilon)/x", by=markov)
    proof.le("(2/ln(n) + 4*ln(n))/(282*ln(n/delta))")
    proof.le("1/3")
balance = proof

rounding = paper.lemma("Corollary 4.4, rounding", ["floor(x) >= 1", "floor(x) <= x <= 2*floor(x)"], given="x >= 1")

with paper.lemma(
    "Corollary 4.4",
    "GD(n, sigma, T, x) <= delta",
    given=["n >= 2", "delta <= 1", "sigma >= ln(n)/sqrt(n)"],
    where={"T": "floor(sigma*sqrt(n)/ln(n))", "x": "282*ln(n/delta)/sqrt(n)"},
) as proof:
    proof.let("y", "sigma*sqrt(n)/ln(n)")
    proof.use(rounding.at(x="y"))
    proof.choose("T")
    proof.start("2*T/(sigma*n)")
    proof.le("2*y/(sigma*n)")
    proof.le("2/(sqrt(n)*ln(n))")
    proof.start("GD(n, sigma, T, x)")
    proof.le("Excess(n, 2*T/(sigma*n), 2*sigma/T, x)", by=full_gradients)
    proof.le("delta", by=balance)
corollary_4_4 = proof
