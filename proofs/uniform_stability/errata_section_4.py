"""Errata in the proofs and remarks of section 4."""

from fractions import Fraction

from exactstab import Theory
from exactstab.proofs.uniform_stability import convex, convex_sgd, differential_privacy, generalization
from exactstab.stability import GradientDescent, Law

paper = Theory("Feldman and Vondrák: errata in section 4", extends=generalization.paper)


def compute_loss(w: Fraction, z: Fraction) -> Fraction:
    return (w - z) ** 2 / 4


def compute_gradient(w: Fraction, z: Fraction) -> Fraction:
    return (w - z) / 2


# Section 4.1.1

paper.erratum(
    "Corollary 1.2, proof",
    "(1 + w)/2 + lambda/2 * w^2 <= 1",
    given=["-1 <= w <= 1", "lambda > 0"],
    at={"w": 1, "lambda": "1/2"},
    severity="step",
    repair=convex.regulariser,
    note="Theorem 4.1 needs losses in [0, 1], and the regulariser takes (1 + w)/2 out of it. The proof of "
    "that theorem still applies, and the corollary survives.",
)

paper.erratum(
    "Section 4.1.1, earlier rate",
    "lambda + 1/sqrt(lambda*n) <= c/n^(1/3)",
    given="lambda = 1/n^(2/3)",
    at={"c": 1000, "n": "10^18"},
    severity="typo",
    repair=paper.lemma(
        "Section 4.1.1, earlier rate, repaired", "lambda + 1/sqrt(lambda*n) = 2/n^(1/3)", where={"lambda": "1/n^(1/3)"}
    ),
    note="The excess loss from equation (4) is of this order. Nothing rests on it.",
)
paper.lemma(
    "Section 4.1.1, earlier rate, fails for every c",
    "lambda + 1/sqrt(lambda*n) > c/n^(1/3)",
    given="c <= n^(1/6)",
    where={"lambda": "1/n^(2/3)"},
)

INEXACT = {"lambda": "1/2", "w": "2/sqrt(n)", "w'": "-1/n", "change": "((w + 1)^2 - (w' + 1)^2)/4"}
paper.erratum(
    "Section 4.1.1, inexact minimiser",
    "change <= c/(lambda*n)",
    given=["n >= 4", "w^2/4 <= 1/n"],
    where=INEXACT,
    at={"c": 1000, "n": 4 * 10**6},
    severity="step",
    repair=paper.lemma(
        "Section 4.1.1, inexact minimiser, repaired",
        "4/(lambda*n) + 2*r <= 6/(lambda*n)",
        given=["lambda > 0", "lambda/2 * r^2 <= 1/(2*lambda*n^2)"],
        note="An accuracy of 1/(2λn^2) keeps the output within r of the minimiser, and so keeps stability.",
    ),
    note="With loss (w - z)^2/4, w is within 1/n of the minimum when all samples are 0, and w' is the "
    "minimiser when one is -1. The change is that of the loss at z = -1. Corollary 4.2 is not affected.",
)
paper.lemma(
    "Section 4.1.1, inexact minimiser, fails for every c",
    "change > c/(lambda*n)",
    given=["n >= 4", "2*c <= sqrt(n)"],
    where=INEXACT,
)

# Section 4.1.2


descent = GradientDescent(compute_loss, compute_gradient, [[4, 0], [0, 4], [2, 2]])
w, w_other = (descent.iterates([first, 0])[2] for first in (Fraction(1, 10), 0))
STEP = {"gap": "abs((w - 2*(w - s)/2 - 2*w/2) - (w' - 2*w'/2 - 2*w'/2))", "others": "abs((w - 2*w/2) - (w' - 2*w'/2))"}
paper.erratum(
    "Lemma 4.3, triangle inequality",
    "gap <= others + abs(2*(w - s)/2 - 2*w/2)",
    where=STEP,
    at={"s": "1/10", "w": w, "w'": w_other},
    severity="typo",
    repair=paper.lemma(
        "Lemma 4.3, triangle inequality, repaired", "gap <= others + abs(2*(w - s)/2 - 2*w'/2)", where=STEP
    ),
    note="The third step on the datasets (s, 0) and (0, 0), with loss (w - z)^2/4 and rates (4, 0), (0, 4), "
    "(2, 2). The last gradient must be taken at w'. The lemma survives.",
)
paper.erratum(
    "Lemma 4.3, convex combination",
    "(eta - eta_i)/eta = 1",
    given="0 < eta_i <= eta",
    at={"eta": 2, "eta_i": 1},
    severity="typo",
    repair=paper.lemma(
        "Lemma 4.3, convex combination, repaired", "0 <= (eta - eta_i)/eta <= 1", given="0 < eta_i <= eta"
    ),
    note="The weights leave out the changed sample. Their sum is at most 1, which keeps f smooth enough.",
)
paper.erratum(
    "Corollary 4.4, proof",
    "abs((1 + w)/2 - (1 + w')/2) <= 2*ln(n)/sqrt(n)",
    given=["-1 <= w <= 1", "-1 <= w' <= 1", "0 < sigma < ln(n)/sqrt(n)"],
    at={"w": 1, "w'": -1, "n": 100, "sigma": "1/n"},
    severity="result",
    repair=convex.corollary_4_4,
    note="A very smooth loss is nearly linear, like (1 + w)/2, and need not be nearly constant.",
)

# Section 4.1.3: one pass over two samples in a random order, at rates 1 and 1/2

RATES = (Fraction(1), Fraction(1, 2))
orders = [((RATES[0], 0), (0, RATES[1])), ((0, RATES[0]), (RATES[1], 0))]
norm = Law((GradientDescent(compute_loss, compute_gradient, steps).stability_bound / 2, "1/2") for steps in orders)
paper.erratum(
    "Section 4.1.3, expected norm",
    "norm = (eta_1 + eta_2)/2",
    given=[f"eta_1 = {RATES[0]}", f"eta_2 = {RATES[1]}", f"norm = {norm.mean}"],
    at={},
    severity="step",
    repair=paper.lemma(
        "Section 4.1.3, expected norm, repaired",
        "max(eta_1/2 + eta_2/2, eta_2/2 + eta_1/2) = (eta_1 + eta_2)/2",
        note="The maximum must be taken after the expectation, which Lemma 4.3's proof allows.",
    ),
    note="One pass over two samples in a random order. The bound on the expected loss survives.",
)
paper.erratum(
    "Section 4.1.3, shuffling",
    "Pr <= beta",
    given=["beta = 0", f"zeta = {max(RATES)}"],
    where={"Pr": norm.tail_formula("zeta")},
    at={},
    severity="boundary",
    repair=convex_sgd.theorem_4_5,
    note="In that pass the norm always equals ζ. Theorem 4.5 applies once its hypothesis has > ζ for ≥ ζ.",
)

# Section 4.2

paper.erratum(
    "Theorem 4.10, proof",
    "Tail(n, e^epsilon - 1, c*epsilon*ln(n)*ln(n/delta) + sqrt(2*ln(4/delta))/sqrt(n)) <= delta",
    given=["n >= 4", "delta <= 1/e", "0 < epsilon < 1"],
    by=generalization.closing_bound,
    at={"c": 1000, "epsilon": "1/10^6", "n": 100, "delta": "1/4"},
    severity="step",
    repair=differential_privacy.theorem_4_10,
    note="Section 3 has a larger sampling term, which no c absorbs as ε tends to 0. The theorem survives.",
)
