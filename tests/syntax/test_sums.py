"""Sums, products, factorials and binomials, in each way of writing them."""

import pytest

from exactstab import InputError, prove
from exactstab.kernel.logic.notation import format_term
from exactstab.report.latex.formulas import Typesetter
from exactstab.syntax import FormulaReader

HARMONIC = "sum(1/k, k, 1, n)"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("SUM(1/t, t, 1, n)", HARMONIC),
        ("Sum(1/k, (k, 1, n))", HARMONIC),
        ("sum(1/k, k=1..n)", HARMONIC),
        (r"\sum\limits_{i=1}^{n} \frac{1}{i}", HARMONIC),
        (r"\sum^n_{i=1} \frac{1}{i}", HARMONIC),
        (r"\sum_{i=1}^n x_{\min}", "sum(x_min, k, 1, n)"),
        (r"∑_{i=1}^n 1/i + 1", HARMONIC + " + 1"),
        (r"2\sum_{i=1}^n \sum_{j=0}^{i-1} ij", "2*sum(sum(k*j, j, 0, k - 1), k, 1, n)"),
        (r"\prod_{t=2}^T (1 - a/t)", "prod(1 - a/k, k, 2, T)"),
        (r"\prod_{t=1}^T \frac{t}{2}", "prod(k/2, k, 1, T)"),
        ("2n!/(n - 1)!^2", "2*factorial(n)/factorial(n - 1)^2"),
        (r"\binom nk + {n \choose 2} + \tbinom{2n}{n}", "binom(n, k) + binom(n, 2) + binom(2*n, n)"),
        ("k + sum(binomial(n, k), k, 0, n)", "k + sum(binom(n, j), j, 0, n)"),
    ],
)
def test_parses_and_prints_series(source, expected):
    term = FormulaReader().parse_term(source)
    assert format_term(term) == expected
    assert FormulaReader().parse_term(expected) is term
    typeset = Typesetter([term])(term).replace(r"\mathopen{}", "").replace(r"\mathclose{}", "")
    assert format_term(FormulaReader().parse_term(f"${typeset}$")) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (r"\sum_{k=1}^n k + k^2 > 0", "also stands outside"),
        (r"\sum_{i=1}^n x_i > 0", "does not change with i"),
        ("sum(a_k, k, 1, n) > 0", "does not change with k"),
        (r"\prod_{k=1}^n k \cdot c > 0", "inside the product or after it"),
        (r"\sum_{k=1}^\infty 2^{-k} = 1", "no infinite series"),
        (r"\sum_{i=1}^n a_{ij} > 0", "does not change with i"),
        (r"\sum_{i=1}^n x_{2i} > 0", "does not change with i"),
        (r"n!=n \cdot (n-1)!", "could be a factorial"),
        (r"\sum_k k > 0", "the index"),
        ("sum(k) > 0", "the index and its limits"),
        ("sum(k, k, 1, k) > 0", "in a limit"),
        ("sum(e, e, 1, n) > 0", "already has a meaning"),
        ("n!! > 0", "two ways"),
        ("log(n)! > 0", "two ways"),
        ("2^n! > 0", "exponent or of the power"),
    ],
)
def test_rejects_series(source, cause):
    with pytest.raises(InputError, match=cause):
        prove(source)
