"""The usual inequalities for log, exp, powers and roots."""

from exactstab import Theory

elementary = Theory("Logarithms, exponentials and roots")

exp_tangent = elementary.lemma("Tangent to exp", "1 + x <= exp(x)")
exp_quadratic = elementary.lemma("Quadratic bound on exp", "exp(x) <= 1 + x + x^2", given="x <= 1")
exp_negative = elementary.lemma("Taylor bound on exp", "exp(-x) <= 1 - x + x^2/2", given="x >= 0")
exp_chord = elementary.lemma("Chord of exp", "exp(-x) <= 1 - (1 - 1/e)*x", given="0 <= x <= 1")
exp_below_line = elementary.lemma("Line above exp", "exp(-2*x) <= 1 - x", given="0 <= x <= 1/2")

log_tangent = elementary.lemma("Tangent to log", "log(1 + x) <= x", given="x > -1")
log_lower = elementary.lemma("Lower bound on log", "x/(1 + x) <= log(1 + x)", given="x > -1")
log_quadratic = elementary.lemma("Quadratic bound on log", "x - x^2 <= log(1 + x)", given="x >= -1/2")
log_pade = elementary.lemma("Padé bound on log", "2*x/(2 + x) <= log(1 + x)", given="x >= 0")
log_below_line = elementary.lemma("Log below a line", "log(x) <= x/a + log(a) - 1", given="x, a > 0")
log_below_power = elementary.lemma("Log below a power", "log(x) <= x^a/(e*a)", given="x, a > 0")

power_below_exp = elementary.lemma("Power below exp", "(1 - p)^m <= exp(-p*m)", given=["0 <= p <= 1", "m >= 0"])
compound_interest = elementary.lemma("Compound interest", "(1 + x/m)^m <= exp(x)", given=["m > 0", "x > -m"])
bernoulli = elementary.lemma("Bernoulli's inequality", "1 + r*x <= (1 + x)^r", given=["x > -1", "r >= 1"])

root_of_sum = elementary.lemma("Root of a sum", "sqrt(a + b) <= sqrt(a) + sqrt(b)", given="a, b >= 0")
sum_of_roots = elementary.lemma("Sum of roots", "sqrt(a) + sqrt(b) <= sqrt(2*(a + b))", given="a, b >= 0")
means = elementary.lemma("Weighted means", "2*sqrt(a*b) <= a*t + b/t", given=["a, b >= 0", "t > 0"])
