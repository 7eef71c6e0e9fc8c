"""Binomial coefficients."""

from exactstab import Theory

binomials = Theory("Binomial coefficients", integers="n k")

pascal = binomials.lemma("Pascal's rule", "binom(n + 1, k + 1) = binom(n, k) + binom(n, k + 1)", given="0 <= k < n")
symmetry = binomials.lemma("Symmetry", "binom(n, k) = binom(n, n - k)", given="0 <= k <= n")

with binomials.lemma("Binomial lower bound", "(n/k)^k <= binom(n, k)", given="1 <= k <= n") as proof:
    with proof.case("k = 1"):
        pass
    proof.le("n/k * ((n - 1)/(k - 1))^(k - 1)")
    proof.le("n/k * binom(n - 1, k - 1)", by=proof.induction(k="k - 1", n="n - 1"))
binomial_lower = proof

below_power = binomials.lemma("Binomial below a power", "binom(n, k) <= n^k/k!", given="1 <= k <= n")
below_factorial = binomials.lemma("Power below a factorial", "(k/e)^k <= k!", given="k >= 1")
with binomials.lemma("Binomial upper bound", "binom(n, k) <= (e*n/k)^k", given="1 <= k <= n") as proof:
    proof.le("n^k/k!", by=below_power)
    proof.le("n^k/(k/e)^k", by=below_factorial)
binomial_upper = proof
