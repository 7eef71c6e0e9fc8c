"""Concentration inequalities, which are assumed, and the confidence bounds that follow.

Each function is the supremum of a probability over all that meets the conditions in its note. To apply an
inequality, extend `concentration` and assume that the probability in your proof is at most the function.
"""

from exactstab import Theory

concentration = Theory("Concentration inequalities", integers="n", ranges=["n >= 1", "t > 0", "0 < delta < 1"])
concentration.function("Hoeffding(n, t)", "Above(mu, t)", "Below(mu, t)", "Bernstein(v, b, t)", "McDiarmid(n, c, t)")

hoeffding = concentration.assume(
    "Hoeffding's inequality",
    "Hoeffding(n, t) <= exp(-2*n*t^2)",
    source="Hoeffding (1963)",
    note="The probability that the mean of n independent variables in [0, 1] exceeds its expectation by t.",
)
chernoff_above = concentration.assume(
    "Chernoff's bound, upper tail",
    "Above(mu, t) <= exp(-mu*((1 + t)*log(1 + t) - t))",
    given="mu > 0",
    source="Chernoff (1952), as Hoeffding (1963) extends it to such sums",
    note="The probability that a sum of independent variables in [0, 1], of mean mu, is at least (1 + t) mu.",
)
chernoff_below = concentration.assume(
    "Chernoff's bound, lower tail",
    "Below(mu, t) <= exp(-mu*t^2/2)",
    given=["mu > 0", "t < 1"],
    source="Chernoff (1952), as Hoeffding (1963) extends it to such sums",
    note="The probability that a sum of independent variables in [0, 1], of mean mu, is at most (1 - t) mu.",
)
bernstein = concentration.assume(
    "Bernstein's inequality",
    "Bernstein(v, b, t) <= exp(-t^2/(2*(v + b*t/3)))",
    given="v, b > 0",
    source="Bernstein (1924) and Bennett (1962)",
    note="""The probability that a sum of independent centred variables, each at most b and with variances
    that add up to at most v, is at least t.""",
)
mcdiarmid = concentration.assume(
    "McDiarmid's inequality",
    "McDiarmid(n, c, t) <= exp(-2*t^2/(n*c^2))",
    given="c > 0",
    source="McDiarmid (1989)",
    note="""The probability that a function of n independent variables, which none of them can move by more
    than c, exceeds its expectation by t.""",
)

hoeffding_confidence = concentration.lemma(
    "Hoeffding's confidence bound", "Hoeffding(n, t) <= delta", given="t >= sqrt(log(1/delta)/(2*n))", by=hoeffding
)
mcdiarmid_confidence = concentration.lemma(
    "McDiarmid's confidence bound",
    "McDiarmid(n, c, t) <= delta",
    given=["c > 0", "t >= c*sqrt(n*log(1/delta)/2)"],
    by=mcdiarmid,
)
