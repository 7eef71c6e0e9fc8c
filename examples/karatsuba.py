"""The cost of Karatsuba multiplication, from its recursion."""

from exactstab import Theory

paper = Theory("Karatsuba multiplication", integers="a m n", constants="c", ranges="n >= 1")
paper.function("T(n)")

positive = paper.assume("Cost", "c > 0", source="the cost of an operation on digits")
base = paper.assume("Base", "T(1) <= c", source="one digit times another")
step = paper.assume("Step", "T(2*n) <= 3*T(n) + 2*c*n", source="three products of half the length")

with paper.lemma("Lemma 1", "T(2^a) <= c * (3*3^a - 2*2^a)", given="a >= 0") as proof:
    with proof.case("a = 0"):
        proof.use(base)
    proof.le("3*T(2^(a - 1)) + c*2^a", by=step.at(n="2^(a - 1)"))
    proof.le("c * (3*3^a - 2*2^a)", by=proof.induction(a="a - 1"))
lemma_1 = proof

padding = paper.assume("Padding", "T(n) <= T(m)", given="n <= m", source="leading zeros")

with paper.lemma("Theorem 2", "T(n) <= 9*c * 3^log2(n)") as proof:
    proof.use(positive)
    proof.choose("a", "ceil(log2(n))", such_that=["a >= 0", "n <= 2^a", "a <= log2(n) + 1"])
    proof.le("T(2^a)", by=padding)
    proof.le("c * (3*3^a - 2*2^a)", by=lemma_1)
    proof.le("3*c * 3^a")
    proof.le("9*c * 3^log2(n)")

paper.erratum(
    "Halving any length",
    "T(n) <= 3*T(n/2) + c*n",
    given="n >= 2",
    by=step.at(n="n/2"),
    severity="step",
    repair=proof,
    note="An odd length has no half.",
)
