"""From a bound on a probability to a sample size or a deviation."""

from exactstab import Theory

inversions = Theory("Sample sizes", ranges="0 < delta < 1")

with inversions.lemma(
    "Linear beats log", "a*log(x) + b <= x", given=["a, x > 0", "x >= 2*a*log(2*a/e) + 2*b"]
) as proof:
    proof.have("log(x) <= x/(2*a) + log(2*a/e)")
linear_beats_log = proof

self_bounding = inversions.lemma("Self-bounding", "x <= a^2 + 2*b", given=["x >= 0", "x <= a*sqrt(x) + b"])

hoeffding_size = inversions.lemma(
    "Hoeffding's sample size",
    "2*N*exp(-2*n*eps^2) <= delta",
    given=["N >= 1", "eps > 0", "n >= log(2*N/delta)/(2*eps^2)"],
)
realizable_size = inversions.lemma(
    "Realizable sample size", "N*exp(-eps*n) <= delta", given=["N >= 1", "eps > 0", "n >= log(N/delta)/eps"]
)

with inversions.lemma(
    "Bernstein's deviation", "L <= t^2/(2*(v + b*t/3))", given=["v, b, L > 0", "t >= sqrt(2*v*L) + 2*b*L/3"]
) as proof:
    proof.have(["t >= sqrt(2*v*L)", "t*(t - 2*b*L/3) >= 2*v*L"])
bernstein_deviation = proof
