"""What is assumed of D and of the estimation error: the probability of sections 2, 3.2 and 3.3.

D(delta, n, R, gamma) is the least D >= 0 such that the leave-one-out error exceeds D in absolute value with
probability at most delta, for every distribution and every unbiased, gamma-stable function into [-R, R] on
n samples. This is Definition 2.4, repaired: "least" for "maximum", and ">" for ">=".

Tail(n, gamma, x) is the supremum of Pr[Delta >= x] over every distribution and every gamma-stable function
into [0, 1] on n samples. As a supremum it depends on nothing but its arguments.
"""

from exactstab import Theory

rules = Theory(
    "Feldman and Vondrák: the rules for D",
    integers="n k m m1 m2",
    ranges=["n >= 1", "delta > 0", "R > 0", "gamma >= 0"],
)
rules.function("D(delta, n, R, gamma)", "Tail(n, gamma, x)")

scaling = rules.assume(
    "Scaling",
    "D(delta, n, R, gamma) = D(delta, n, alpha*R, alpha*gamma) / alpha",
    given="alpha > 0",
    source="equation (6)",
    note="D is the least bound that the leave-one-out error of an unbiased, γ-stable function into [-R, R] "
    "on n samples exceeds with probability at most δ, whatever the function and the distribution.",
)
monotonicity = rules.assume(
    "Monotonicity",
    "D(delta, n, R, gamma) <= D(delta1, n, R1, gamma1)",
    given=["0 < delta1 <= delta", "R <= R1", "gamma <= gamma1"],
    source="Definition 2.4",
)
disjoint_blocks = rules.assume(
    "Disjoint blocks",
    "D(delta, n, R, gamma) <= max(D(delta/k, m1, R, gamma), D(delta/k, m2, R, gamma))",
    given=["k >= 1", "1 <= m1 <= m2 <= m1 + 1", "k*m1 <= n <= k*m2"],
    source="the proof of Lemma 3.3, a union bound",
    note="The samples fall into k blocks of the two sizes, and the error is a weighted mean of theirs.",
)
lemma_3_4 = rules.assume(
    "Lemma 3.4",
    "D(delta, n, R, gamma) <= D(delta/n, m, R, gamma)",
    given="1 <= m <= n",
    source="a union bound over n cyclic blocks",
)
range_reduction = rules.assume(
    "Range reduction",
    "D(delta, n, R, gamma) <= D(delta1, n, 2*w, gamma) + t + u",
    given=[
        "gamma > 0",
        "delta1 > 0",
        "w > 0",
        "t > 0",
        "u > 0",
        "delta1 + 2*exp(-n*t^2/(2*R^2)) + 8*R/u * exp(-2*w^2/(n*gamma^2)) <= delta",
    ],
    source="Lemma 3.1 and the proof of Lemma 3.2, with their constants left free",
    note="The three probabilities are those of the clamped function, of the mean that centres it "
    "(McDiarmid), and of what the clamp cuts off (McDiarmid, then Markov).",
)
within_range = rules.assume("Range", "D(delta, n, R, gamma) <= R", source="Definition 2.4")
mcdiarmid = rules.assume(
    "McDiarmid",
    "D(delta, n, R, gamma) <= (gamma + 2*R/n) * sqrt(n*ln(2/delta)/2)",
    given="delta <= 1",
    source="Lemma 2.3, for the leave-one-out error",
    note="That error has mean 0 and sensitivity γ + 2R/n.",
)
leave_one_out = rules.assume(
    "Leave-one-out",
    "Tail(n, gamma, x) <= delta",
    given="x > D(delta, n, 1, 2*gamma) + 2*gamma",
    source="section 2, with 2γ in equation (5)",
    note="Tail is the supremum of Pr[Δ ≥ x] over all distributions and all γ-stable functions into [0, 1] "
    "on n samples.",
)
at_most_one = rules.assume("Error at most 1", "Tail(n, gamma, x) <= 0", given="x > 1", source="the range of the loss")

lemma_3_3 = rules.lemma(
    "Lemma 3.3",
    "D(delta, n, R, gamma) <= D(delta/k, m, R, gamma)",
    given=["k >= 1", "m >= 1", "n = k*m"],
    by=disjoint_blocks.at(k="k", m1="m", m2="m"),
)
