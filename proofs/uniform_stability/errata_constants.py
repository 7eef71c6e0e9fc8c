"""Errata at the ends of the printed ranges (δ near 1, n = 1, T = 1), and Corollary 4.4 for small σ.

Each is refuted on a finite model, whose exact law gives the probability Pr as a formula in the threshold x.
A lemma then shows that the model defeats every c >= 1; a smaller c would only make the claim stronger.
"""

from fractions import Fraction

from exactstab import Theory
from exactstab.lemmas import Lemma
from exactstab.proofs.uniform_stability import convex, convex_sgd, generalization
from exactstab.stability import FiniteModel, GradientDescent, Law

paper = Theory("Feldman and Vondrák: the ends of the printed ranges", integers="n T")


def refute_for_every_constant(name: str, law: Law, x: str, at: dict[str, str], repair: Lemma, note: str) -> None:
    """The claim Pr[X >= x] <= delta fails `at` values that depend on c, if X has this law."""
    where = {"x": x, "Pr": law.tail_formula("x")}
    given = ["c >= 1", *(f"{variable} = {value}" for variable, value in at.items())]
    paper.erratum(
        f"{name} as printed",
        "Pr <= delta",
        given,
        where=where,
        at={"c": 1000},
        severity="boundary",
        repair=repair,
        note=note,
    )
    with paper.lemma(f"{name} fails for every c", "Pr > delta", given, where=where) as proof:
        proof.choose("x", such_that=f"x <= {min(law)}")


# The estimation error, for δ near 1

coin = FiniteModel(lambda s, z: z, [0, 1], n=3).estimation_error()
NEAR_ONE = "exp(-1/(16*c^2))"
ON_A_COIN = "M(s, z) = z on three tosses of a fair coin has γ = 0, and Δ ≥ 1/6 always. "

refute_for_every_constant(
    "Equation (1)",
    coin,
    "c * (gamma*sqrt(n) + 1/sqrt(n)) * sqrt(ln(1/delta))",
    at={"n": "3", "gamma": "0", "delta": NEAR_ONE},
    repair=generalization.equation_1,
    note=ON_A_COIN + "The bound survives for δ ≤ 1/e.",
)
refute_for_every_constant(
    "Equation (4)",
    coin,
    "c * (sqrt(gamma) + 1/sqrt(n)) * sqrt(ln(1/delta))",
    at={"n": "3", "gamma": "0", "delta": NEAR_ONE},
    repair=generalization.sharper_bound,
    note=ON_A_COIN + "Nothing rests on this cited bound. The sharper one holds for every δ.",
)
refute_for_every_constant(
    "Theorem 1.1",
    coin,
    "c * (gamma*ln(n)*ln(n/delta) + sqrt(ln(1/delta))/sqrt(n))",
    at={"n": "3", "gamma": "0", "delta": NEAR_ONE},
    repair=generalization.theorem_1_1,
    note=ON_A_COIN + "The theorem survives for δ ≤ 1/e, with c chosen before M and n.",
)
refute_for_every_constant(
    "Theorem 4.5",
    FiniteModel(lambda s, z: z, [0, 1], n=1).estimation_error(),
    "c * (zeta*ln(n)*ln(n/delta) + sqrt(ln(1/delta))/sqrt(n))",
    at={"n": "1", "zeta": "1", "delta": NEAR_ONE},
    repair=convex_sgd.theorem_4_5,
    note="The loss is one toss of a fair coin, all rates are 0, and β = 0. If c is chosen before ζ, any odd "
    "number of tosses will do, with ζ near 0. The theorem survives for δ ≤ 1/e.",
)

# The excess loss, on one sample. The loss is (w - z)^2/4 on [-1, 1] with z = ±1, so w has excess w^2/4.

minimiser = FiniteModel(lambda s, z: Fraction(s[0] ** 2, 4), [-1, 1], n=1).values()
one_step = GradientDescent(lambda w, z: w**2 / 4, lambda w, z: (w - z) / 2, [[1]]).model([-1, 1]).values()
ON_ONE_SAMPLE = "On one fair sign z with loss (w - z)^2/4, the excess loss is always {}. It survives for n ≥ 2."

refute_for_every_constant(
    "Corollary 1.2",
    minimiser,
    "c*ln(n/delta)/sqrt(n)",
    at={"n": "1", "delta": NEAR_ONE},
    repair=convex.corollary_1_2,
    note=ON_ONE_SAMPLE.format(minimiser.mean),
)
refute_for_every_constant(
    "Corollary 4.2",
    minimiser,
    "c*ln(n)*ln(n/delta)/(lambda*n) + c*sqrt(ln(1/delta))/sqrt(n)",
    at={"n": "1", "lambda": "1/2", "delta": NEAR_ONE},
    repair=convex.corollary_4_2,
    note=ON_ONE_SAMPLE.format(minimiser.mean),
)
refute_for_every_constant(
    "Corollary 4.7",
    one_step,
    "c*ln(n)*ln(n/delta)^2/sqrt(n)",
    at={"n": "1", "delta": "1/2"},
    repair=convex_sgd.corollary_4_7,
    note=ON_ONE_SAMPLE.format(one_step.mean),
)

# Gradient descent from 0 on the linear loss (1 + w)/4, whose least value on [-1, 1] is 0


def create_linear_descent(steps: int, rate: Fraction) -> GradientDescent:
    return GradientDescent(lambda w, z: (1 + w) / 4, lambda w, z: Fraction(1, 4), [[rate]] * steps)


refute_for_every_constant(
    "Equation (11)",
    Law([(create_linear_descent(1, Fraction(1)).stability_bound / 2, 1)]),
    "c*eta*ln(n/delta)/k",
    at={"n": "1", "k": "1", "eta": "1", "delta": NEAR_ONE},
    repair=convex_sgd.equation_11,
    note="With δ for β: after one step on the only sample, the norm is η. It survives for n ≥ 2.",
)
for name, steps, rate, delta in (("one step", 1, Fraction(1), "1/4"), ("δ near 1", 4, Fraction(1, 2), NEAR_ONE)):
    refute_for_every_constant(
        f"Lemma 4.6 ({name})",
        create_linear_descent(steps, rate).model([0]).values(),
        "c*ln(T)*ln(1/delta)/sqrt(T)",
        at={"T": str(steps), "delta": delta},
        repair=convex_sgd.lemma_4_6,
        note="The loss is (1 + w)/4 on [-1, 1]. Corollary 4.7 needs only T ≥ 2 and δ ≤ 1/e, and survives.",
    )

paper.erratum(
    "Corollary 4.4 at n = 1",
    "floor(sigma*sqrt(n)/ln(n)) >= 0",
    given=["n >= 1", "sigma > 0"],
    at={"n": 1, "sigma": 1},
    severity="boundary",
    repair=convex.corollary_4_4,
    note="The left side is T, the number of steps. On one sample the corollary names no algorithm.",
)
no_steps = {
    "x": "c*ln(n/delta)/sqrt(n)",
    "Pr": create_linear_descent(1, Fraction(0)).model([0]).values().tail_formula("x"),
}
paper.erratum(
    "Corollary 4.4 as printed",
    "Pr <= delta",
    given=["n >= 2", "delta > 0", "sigma > 0", "floor(sigma*sqrt(n)/ln(n)) = 0"],
    where=no_steps,
    at={"c": 1000, "n": "10^18", "delta": "1/4", "sigma": "1/n"},
    severity="result",
    repair=convex.corollary_4_4,
    note="For σ < ln(n)/sqrt(n) no step is taken, and the loss (1 + w)/4 has excess 1/4 for every n. "
    "The corollary holds for larger σ and n ≥ 2, with 0 in the body.",
)
with paper.lemma(
    "Corollary 4.4 fails for every c",
    ["floor(sigma*sqrt(n)/ln(n)) = 0", "Pr > delta"],
    given=["c >= 1", "n >= (30*c)^4", "delta = 1/4", "sigma = 1/n"],
    where=no_steps,
) as proof:
    proof.have(["n >= 4", "30*c <= n^(1/4)", "ln(4*n) <= 6*n^(1/4)"])
    proof.choose("q", "sigma*sqrt(n)/ln(n)", such_that="0 <= q < 1")
    proof.start("x")
    proof.le("6*c*n^(1/4)/sqrt(n)")
    proof.le("1/4")
    proof.choose("x")
