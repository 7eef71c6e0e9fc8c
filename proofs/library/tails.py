"""The scalar steps in the inequalities of Hoeffding, Chernoff, Bernstein and Pinsker."""

from exactstab import Theory

steps = Theory("Scalar steps of concentration")
steps.define("kl(p, q)", "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))")

cosh = steps.lemma("Rademacher moment", "(exp(t) + exp(-t))/2 <= exp(t^2/2)")
hoeffding_lemma = steps.lemma("Hoeffding's lemma", "log(1 - p + p*exp(t)) - p*t <= t^2/8", given="0 < p < 1")
pinsker = steps.lemma("Pinsker's inequality", "2*(p - q)^2 <= kl(p, q)", given=["0 < p < 1", "0 < q < 1"])

chernoff_upper = steps.lemma("Chernoff, upper tail", "x^2/(2 + x) <= (1 + x)*log(1 + x) - x", given="x >= 0")
chernoff_lower = steps.lemma("Chernoff, lower tail", "x^2/2 <= (1 - x)*log(1 - x) + x", given="0 <= x < 1")

bennett = steps.lemma("Bennett to Bernstein", "x^2/(2 + 2*x/3) <= (1 + x)*log(1 + x) - x", given="x >= 0")
bernstein_moment = steps.lemma("Bernstein's moment bound", "exp(t) - 1 - t <= t^2/(2*(1 - t/3))", given="0 <= t < 3")
