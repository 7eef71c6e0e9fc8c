"""Errata in the definitions and proofs of sections 1 to 3. Every result there survives them."""

from exactstab import Theory
from exactstab.proofs.uniform_stability import recursion, rules
from exactstab.proofs.uniform_stability.generalization import closing_bound, theorem_1_1
from exactstab.proofs.uniform_stability.recursion import lemma_3_2, lemma_3_5
from exactstab.stability import FiniteModel

paper = Theory("Feldman and Vondrák: errata in sections 1 to 3", extends=recursion.paper)
paper.define("plus(x)", "max(x, 0)")
paper.define("clamp(b, K)", "min(max(K, b - w), b + w)")


def format_sign_tail(x: str, *, n: int, strict: bool) -> str:
    """The probability that the leave-one-out error of L(s, z) = R z, for a fair sign z, reaches x."""
    error = FiniteModel(lambda s, z: z, [-1, 1], n=n).leave_one_out_error()
    return error.tail_formula(f"({x})/R", strict=strict)


# Sections 1 and 2

paper.erratum(
    "Section 1.2, the best block size",
    "gamma*sqrt(n) + 1/sqrt(n) <= 2*sqrt(gamma)",
    given="0 < gamma <= 1/n",
    at={"n": 4, "gamma": "1/16"},
    severity="boundary",
    repair=paper.lemma(
        "Section 1.2, the best block size, repaired",
        "gamma*sqrt(m) + 1/sqrt(m) = 2*sqrt(gamma)",
        given=["m >= 1", "gamma = 1/m"],
    ),
    note="For γ ≤ 1/n the best block is the whole dataset. The minimum is as printed only if 1/γ is an "
    "integer at most n. Nothing rests on it.",
)

agreement = FiniteModel(lambda s, z: int(s[0] == z), {0: "3/4", 1: "1/4"}, n=1)
paper.erratum(
    "Equation (5)",
    "gap <= gamma",
    given=[f"gamma = {agreement.stability}", f"gap = {agreement.unbiased().leave_one_out_gap}"],
    at={},
    severity="typo",
    repair=rules.leave_one_out,
    note="M(s, z) is 1 if z is the only sample, on a coin of bias 1/4. The gap between the two means of L "
    "is at most its own stability, 2γ, which is what the end of section 3 uses.",
)
paper.erratum(
    "Definition 2.4, maximum",
    "x <= R",
    given="Pr <= delta",
    where={"Pr": format_sign_tail("x", n=1, strict=False)},
    at={"x": 2, "R": 1, "delta": "1/10"},
    severity="typo",
    repair=rules.within_range,
    note="Every x above R meets the definition, so there is no maximum. Read: the least such value.",
)
paper.erratum(
    "Definition 2.4, strictness",
    "Pr <= delta",
    where={"Pr": format_sign_tail("R", n=4, strict=False)},
    at={"R": 1, "delta": "1/10"},
    severity="boundary",
    repair=rules.within_range,
    note="For L(s, z) = Rz on four fair signs, the infimum R does not meet the definition. Read > for ≥, "
    "here and wherever a proof unfolds D.",
)

# Lemma 3.1, on a distribution with one point, where K is 0

least_shift = paper.lemma(
    "Lemma 3.1, least shift",
    "clamp(b + gamma, K') - K' >= clamp(b, K) - K",
    given=["w > 0", "K' <= K + gamma"],
    note="So the function ψ of one dataset at b + γ is at least that of its neighbour at b, and their least "
    "roots in [-w, w] are within γ.",
)
paper.erratum(
    "Lemma 3.1, any shift",
    "abs(clamp(b', K) - clamp(b, K)) <= gamma",
    given=["w > 0", "clamp(b, 0) = 0", "clamp(b', 0) = 0"],
    at={"w": 1, "b": -1, "b'": 1, "K": 2, "gamma": 0},
    severity="step",
    repair=least_shift,
    note="The distribution has one point, where the function is 0; elsewhere it is K. Every shift in "
    "[-w, w] keeps it unbiased, and a free choice loses stability. The lemma survives with the least shift.",
)
paper.erratum(
    "Lemma 3.1, strict inequality",
    "plus(K' - (b' + w)) < plus(K - (b + w))",
    given=["w > 0", "b' > b + gamma", "K' <= K + gamma"],
    at={"w": 1, "b": 0, "b'": 1, "K": 0, "K'": 0, "gamma": 0},
    severity="step",
    repair=least_shift,
    note="Both sides can be 0, so the proof reaches no contradiction.",
)
paper.erratum(
    "Lemma 3.1, sign of w",
    "plus((b' - w) - K') >= plus((b + w) - K)",
    given=["w > 0", "b' > b + gamma", "K' <= K + gamma"],
    at={"w": 1, "b": 0, "b'": 1, "K": 0, "K'": 0, "gamma": 0},
    severity="typo",
    repair=paper.lemma(
        "Lemma 3.1, sign of w, repaired",
        "plus((b' - w) - K') >= plus((b - w) - K)",
        given=["b' > b + gamma", "K' <= K + gamma"],
    ),
)

# Lemma 3.4, on four samples in blocks of two

paper.erratum(
    "Lemma 3.4, last sum",
    "(x1 + x2 + x3 + x4)/4 = ((x1 + x2)/2 + (x2 + x3)/2)/4",
    at={"x1": 1, "x2": 1, "x3": 1, "x4": 1},
    severity="typo",
    repair=paper.lemma(
        "Lemma 3.4, last sum, repaired",
        "(x1 + x2 + x3 + x4)/4 = ((x1 + x2)/2 + (x2 + x3)/2 + (x3 + x4)/2 + (x4 + x1)/2)/4",
    ),
    note="The sum runs over all n cyclic blocks, not over the k = n/n' of Lemma 3.3.",
)

# Lemma 3.5

IN_THE_STEP = ["delta <= 1/e", "a >= 2", "n = 4^a", "gamma = 1/sqrt(n)", "R = 8*sqrt(ln(n/delta))"]

paper.erratum(
    "Lemma 3.5, range reduction",
    "D(delta, n, R, gamma) <= D(delta/4, n, R/4, gamma) + 2*R/sqrt(n) * sqrt(ln(4/delta))",
    given=IN_THE_STEP,
    by=lemma_3_2.at(delta="delta/4"),
    at={"a": 2, "delta": "1/e"},
    severity="step",
    repair=recursion.lemma_3_2_as_cited,
    note="At δ/4 the lemma gives a larger range. The step is true all the same, and the induction also "
    "closes with the larger range.",
)
paper.erratum(
    "Lemma 3.5, next range",
    "8*sqrt(ln((n/4)/delta)) = 8*sqrt(ln(n/(2*delta)))",
    given=["n >= 16", "delta <= 1/e"],
    at={"n": 16, "delta": "1/e"},
    severity="typo",
    repair=paper.lemma(
        "Lemma 3.5, next range, repaired",
        "8*sqrt(ln(n/(4*delta))) >= 4*sqrt(ln(n/delta))",
        given=["n >= 16", "delta <= 1/e"],
    ),
)
paper.erratum(
    "Lemma 3.5, induction hypothesis",
    "D(delta/16, n/4, 8*sqrt(ln((n/4)/delta)), 2*gamma) <= 16/sqrt(n) * ln(n^2/delta) * (log2(n) - 2)",
    given=IN_THE_STEP[:-1],
    by=lemma_3_5.at(a="a - 1"),
    at={"a": 2, "delta": "1/e"},
    severity="step",
    repair=rules.monotonicity,
    note="At δ/16 the hypothesis has a larger range. Monotonicity in R, left unstated, fills the gap.",
)

# Theorems 3.6 and 3.7

IN_THEOREM_3_6 = ["n >= 4", "delta <= 1/e", "gamma >= 1/(4*sqrt(n*ln(n/delta)))"]
BLOCK = {"R": "4*sqrt(ln(n/delta))", "gamma'": "R*gamma", "a'": "floor(ln(1/gamma'^2)/ln(4))", "n'": "4^a'"}

paper.erratum(
    "Theorem 3.6, large stability",
    "D(delta, n', 8*sqrt(ln(n'/delta)), 1/sqrt(n')) <= 8/sqrt(n') * ln(n'^2/delta) * log2(n')",
    given=IN_THEOREM_3_6,
    where=BLOCK,
    by=lemma_3_5.at(a="a'"),
    at={"n": 100, "delta": "1/e", "gamma": "1/10"},
    severity="boundary",
    repair=recursion.theorem_3_6,
    note="If γ' > 1/2 there is no block for Lemma 3.5. The theorem survives, as its bound then exceeds 1.",
)
paper.erratum(
    "Theorem 3.6, range",
    "R <= 8*sqrt(ln(n'/delta))",
    given=[*IN_THEOREM_3_6, "n' >= 4"],
    where=BLOCK,
    at={"n": 10**4, "delta": "1/e", "gamma": "1/30"},
    severity="step",
    repair=recursion.scaled,
    note="Lemma 3.5 must be used at δ/n, where its range is large enough. The next step needs that anyway.",
)
paper.erratum(
    "Theorem 3.6, first display",
    "Pr <= delta",
    given=[*IN_THEOREM_3_6, "n' = 4"],
    where={**BLOCK, "x": "8/sqrt(n') * ln(n'^2/delta) * log2(n')", "Pr": format_sign_tail("x", n=4, strict=True)},
    at={"n": "10^44", "delta": "1/10", "gamma": "1/100"},
    severity="step",
    repair=recursion.scaled,
    note="The error of L(s, z) = Rz on n' = 4 fair signs exceeds the bound on D too often.",
)
paper.erratum(
    "Theorem 3.7, range reduction",
    "D(delta, n, 1, gamma) <= D(delta/4, n, R', gamma) + 2/sqrt(n) * sqrt(ln(4/delta))",
    where={"R'": "2*gamma*sqrt(n*ln(n/delta))"},
    given=["n >= 4", "delta <= 1/e", "0 < gamma < 1/(4*sqrt(n*ln(n/delta)))"],
    by=lemma_3_2.at(delta="delta/4"),
    at={"n": 100, "delta": "1/e", "gamma": "1/100"},
    severity="step",
    repair=recursion.theorem_3_7,
    note="At δ/4 the lemma gives a larger range, with which the theorem survives.",
)
paper.erratum(
    "Theorem 1.1, proof",
    "Tail(n, gamma, 32*gamma * ln(5*n^3/delta) * log2(n) + 2/sqrt(n) * sqrt(ln(4/delta))) <= delta",
    given="delta < 1",
    by=closing_bound,
    at={"n": 4, "gamma": 0, "delta": "1/2"},
    severity="boundary",
    repair=theorem_1_1,
    note="Section 3 covers only δ ≤ 1/e, and the theorem claims every δ below 1.",
)
