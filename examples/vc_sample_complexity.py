"""The sample complexity of a VC class in the realizable case, with explicit constants.

exactstab check examples/vc_sample_complexity.py -o appendix.pdf
"""

from exactstab import Theory
from exactstab.proofs.library.inversions import linear_beats_log

paper = Theory("Realizable sample complexity", integers="m d", ranges=["d >= 1", "0 < eps < 1", "0 < delta < 1"])
paper.function("Fail(m, d, eps)")

double_sampling = paper.assume(
    "Double sampling",
    "Fail(m, d, eps) <= 2 * (2*e*m/d)^d * 2^(-eps*m/2)",
    given=["m >= d", "m >= 8/eps"],
    source="Blumer, Ehrenfeucht, Haussler and Warmuth (1989)",
    note="""Fail is the supremum of the probability that some hypothesis agrees with m independent examples,
    yet has error above eps. It is over all targets, all distributions, and all classes of VC dimension d that
    are well-behaved, a condition of measurability that countable classes meet.""",
)

ENOUGH = "m >= 4/eps * (d*log2(12/eps) + log2(2/delta))"

with paper.lemma("Lemma 1", "m >= 8*d/eps", given=ENOUGH) as proof:
    proof.have(["log2(12/eps) >= 2", "log2(2/delta) >= 0"])
large = proof

with paper.lemma("Lemma 2", "d*log(2*e*m/d) + log(2/delta) <= eps*m*log(2)/2", given=ENOUGH) as proof:
    proof.use(large)
    proof.let("a", "2/(eps*log(2))")
    proof.have("log(8/(eps*log(2))) <= log(12/eps)")
    proof.use(linear_beats_log.at(x="m/d", a="a", b="a*(log(2*e) + log(2/delta)/d)"))
exponent = proof

with paper.lemma("Theorem 3", "Fail(m, d, eps) <= delta", given=ENOUGH) as proof:
    proof.use(large)
    proof.le("2 * (2*e*m/d)^d * 2^(-eps*m/2)", by=double_sampling)
    proof.eq("delta * exp(d*log(2*e*m/d) + log(2/delta) - eps*m*log(2)/2)")
    proof.le("delta", by=exponent)
