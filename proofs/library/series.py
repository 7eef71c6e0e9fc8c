"""Arithmetic, geometric and harmonic sums, and those of step sizes."""

from exactstab import Theory

series = Theory("Sums", integers="n")

arithmetic = series.lemma("Arithmetic series", "sum(k, k, 1, n) = n*(n + 1)/2", given="n >= 0")
squares = series.lemma("Sum of squares", "sum(k^2, k, 1, n) = n*(n + 1)*(2*n + 1)/6", given="n >= 0")
geometric = series.lemma(
    "Geometric series", "sum(r^k, k, 0, n) = (r^(n + 1) - 1)/(r - 1)", given=["r > 0", "r != 1", "n >= 0"]
)
geometric_bound = series.lemma(
    "Convergent geometric series", "sum(r^k, k, 0, n) < 1/(1 - r)", given=["0 < r < 1", "n >= 0"], by=geometric
)

harmonic_upper = series.lemma("Harmonic upper bound", "sum(1/k, k, 1, n) <= 1 + log(n)", given="n >= 1")
harmonic_lower = series.lemma("Harmonic lower bound", "log(n + 1) <= sum(1/k, k, 1, n)", given="n >= 0")
inverse_squares = series.lemma("Inverse squares", "sum(1/k^2, k, 1, n) <= 2 - 1/n", given="n >= 1")
telescoping = series.lemma("Telescoping weights", "sum(1/(k*(k + 1)), k, 1, n) = 1 - 1/(n + 1)", given="n >= 0")
inverse_roots = series.lemma("Inverse roots", "sum(1/sqrt(k), k, 1, n) <= 2*sqrt(n) - 1", given="n >= 1")
