"""Spellings with two readings are refused, and the ordinary spellings close to them are read."""

import pytest
import sympy

from exactstab import InputError
from exactstab.kernel.logic.notation import format_term
from exactstab.syntax import FormulaReader, read_statement

REFUSED = {
    "case-sensitive": [r"\Exp[X+Y] = \Exp[X] \Exp[Y]", r"\Log x \le x", r"\Max(a, b) \ge a", r"Ln \ge \delta"],
    "expectation": ["Exp[X + Y] = Exp[X]*Exp[Y]", "Exp(X) > 0", "E[X] >= 0", "E|X| >= 0"],
    "decoration": ["x^+ + 1 <= x", "x^- - 1 <= x", "x^- y <= 1", r"x^{+} \ge 0", "(x)_+ >= 0", "x+ - y >= 0"],
    "subscript": ["x_+ + 1 >= x", "x_* - x <= 1"],
    "part of a name": ["f* - f <= 0", "f*-f <= 0", "x* <= y", "w*^2 >= 0", "h*(x) <= 1", "x* y <= 1"],
    "plus or minus": ["x +- y <= 1"],
    "transpose": [
        "A^T = A",
        r"u^t v \le 1",
        r"w^T x \le T",
        r"A^{\mathsf{T}} \ge T",
        "(x - y)^T*(x - y) >= 0",
        "A^c <= 1",
    ],
    "label": [r"x^{\text{new}} \le x", "x^opt <= x", r"V^\pi \le V^*", "Q^pi >= 0", r"d^{\pi'} \le 1"],
    "multiplication sign": ["2 x 10^3 <= 2000", "n >= 2.5x10^6"],
    "variable or Euler": ["e <= 3*n - 6", "n - e + 1 <= n"],
    "Write binom": ["nC2 <= n^2", "nCk <= n^k"],
    "Write [<>!]=": ["x => 0", "x =< 1", "x <> 1", "x /= 1"],
    "Write floor": ["n//2 <= n"],
    "iterated logarithm": ["log* n <= n", r"\log^{*} n \le n"],
    "over a set": [r"\max_x x(1 - x) \le 1"],
    "sum of binomial": [r"\binom{n}{\le d} \le 2^n"],
    "set in braces": [r"x \in \{0, 1\}"],
    "Reversed brackets": ["x in ]0, 1["],
    "set with a subscript": [r"x \in \mathbb{R}_+", r"x \in \mathbb{R}^d", "x in R_+"],
    "several arguments": ["C(n, 2) <= n^2"],
    "comparison in brackets": ["1(x > 0) <= 1", r"x^2 \ge x \quad (x \ge 1)"],
    "bar is not closed": ["d | n", r"\pi(a|s) \le 1"],
    "Remove it": [r"x^2 \ge 0 \qquad (3)"],
    "not a known function": [r"f^{-1}(x + 1) \le f", "f(x)^2 <= f", r"f^2(x) \ge 0", r"f\{x + 1\} \le 1"],
    "factorial": ["(n+1)!=(n+2)*n!", "3!=6", "j!=2^j", "n!= m", "n!=prod(k, k, 1, n)"],
    "one variable or a product": [
        "(em/d)^d >= 1",
        "a^2 + ab >= 0",
        "ab*cd = ac*bd",
        "nlogn >= n",
        "2xt <= x^2 + t^2",
        "sqrt(dt) <= d",
        "exp(-nt^2) <= n",
        "EX^2 >= (EX)^2",
        "sigma2 >= sigma",
        "pin >= n",
        "neps >= n*eps",
        "x1x2 <= x1^2 + x2^2",
        "sinx <= 1",
        "x2 >= 2x - 1",
        r"gap \le 1",
    ],
    "change with the index": ["sum(xi, i, 1, n)^2 = n*sum(xi^2, i, 1, n)", "sum(etat, t, 1, T) > 0"],
    "derivative|differential": ["dy/dx >= 0", r"x \mathrm{d}x \ge 0"],
    "difference operator": [r"\Delta x \le x"],
    "power of ten": ["2e+1 > 7", "1e > 2"],
    "could mean": [
        "[x] <= x",
        "[n/2]^2 <= n",
        "x - [x + 1/2] <= 1",
        "[x + y] >= 0",
        r"\left[\frac{n}{2}\right] \le n",
        r"\{x\} < 1",
        "x - {x} < 1",
    ],
    "index or a factor": ["a[n + 1] >= a"],
    "inner product": ["a <x,y> b"],
    "A norm": [r"\lvert\lvert x \rvert\rvert \ge 0"],
    "part of a number|decimal comma": [
        "max(x, 0,5) > 0",
        "log(1,5) > 0",
        "x <= 0,5*y <= 1",
        r"m \ge 1{,}000",
        "log(x+0,2) > 0",
        "log(x+1,5) > 0",
    ],
    "base": ["Log[2, x] < x", "log(2, x) < x", "lg(x) < x", "log_2n < n"],
    "range over a set": ["min(x) <= x"],
    "in the exponent or after it": ["x^1/2 <= x", "e^-x/2 <= 1"],
    "asymptotic": ["x <= o(x + 1)", r"n \le \Omega(n + 1)", r"n = \Theta(n)", r"n = \tilde{O}(n)"],
    "percentage": ["x <= 5%"],
    "equation number": [r"x \le y^2 (3)"],
    "condition or a second claim": [r"x^2 \ge x, \quad x \ge 1", "x^2 <= x, x in [0, 1]"],
    "Spell them alike": [
        r"\mathsf{x} \le x",
        r"\mathrm{P} \le P",
        r"\bar x \le \overline x",
        r"\hat{p} \le \widehat{p}",
        r"x^* \le x_\star",
        r"x^\ast \le x^\star",
        r"x_{i^*} \le x_i^*",
        r"x_\epsilon \le x_\varepsilon",
        "𝜀 <= 𝜖",
        r"ϑ \le \theta",
    ],
    "an index or a power": ["x^(t) <= x^(t-1)"],
    "prime could be a transpose": [r"x'Ax \ge 0"],
    "Euler's number": ["e_1 + e_2 <= 2e", "|V| - 1 <= e"],
    "stand for the whole quantity": [r"\E[X] \ge 0"],
    "bold": [r"\mathbf{x} \cdot \mathbf{y} \le 1"],
    "Use an ASCII": ["\N{CYRILLIC SMALL LETTER HA} <= x", "ϖ > 3", "ℝ <= R", "Ⅳ > 3", "① < 2"],
    "not a real number": ["x < inf", "x < Infinity"],
    "cannot use": ["x <= 1 always", r"x \le 2 \text{iff} y \le 3"],
    "a sum, a product": [r"\Sigma_i x \le 1"],
}


@pytest.mark.parametrize(
    ("source", "cause"), [(source, cause) for cause, sources in REFUSED.items() for source in sources]
)
def test_rejects_ambiguous_spelling(source, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(source, (), ())


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("sin(x) <= 1", "sin"),
        ("cosh x >= 1", "cosh"),
        ("sin^2(x) <= 1", "sin"),
        (r"\tanh x \le 1", "tanh"),
        (r"cos(x) \le 1", "cos"),
        ("Gamma(x + 1) >= x", "Gamma"),
        ("erf(x + 1) <= 1", "erf"),
        ("sign(x - y) <= 1", "sign"),
        ("Pr(X > t) <= 1", "Pr"),
        (r"\mathrm{Var} X \ge 0", "Var"),
        (r"\operatorname{sgn}(x) \le 1", "sgn"),
        (sympy.erf(sympy.Symbol("x")) <= 1, "erf"),
    ],
)
def test_names_unsupported_function(source, name):
    with pytest.raises(InputError, match=f"function {name} is not supported") as caught:
        read_statement(source, (), ())
    assert f"{name}*(" not in str(caught.value)


@pytest.mark.parametrize(
    ("source", "given", "expected"),
    [
        (r"x \le x^2.", [], "x <= x^2"),
        ("x <= y.", [], "x <= y"),
        ("x ≤ y²,", [], "x <= y^2"),
        (r"\[ x \le y \text{.} \]", [], "x <= y"),
        (r"\begin{equation} x \le y\,, \label{a} \end{equation}", [], "x <= y"),
        ("eps*gap <= delta*lr + p + a + r", [], "eps*gap <= delta*lr + p + a + r"),
        ("dx <= x", ["dx > 0"], "dx <= x"),
        ("sign*var <= err + r", [], "sign*var <= err + r"),
        ("x1 + x2 <= x", [], "x1 + x2 <= x"),
        (r"\sum_{k=1}^n (k + 1) \ge 0", [], "sum(k + 1, k, 1, n) >= 0"),
        (r"p^k(1 - p) \le \frac1n(p + 1)", [], "p^k*(1 - p) <= 1/n*(p + 1)"),
        ("xᵏ <= 1", [], "x^k <= 1"),
        ("i = m", [], "i = m"),
        (r"(1 - p)^t D \le D", [], "(1 - p)^t*D <= D"),
        (r"\left[\log n\right]^2 \ge 0", [], "log(n)^2 >= 0"),
        ("x*y < 1", ["0<x<1,0<y<1"], "x*y < 1"),
        ("x!=0", [], "x != 0"),
        ("x!=y", [], "x != y"),
        ("m!=1", [], "m != 1"),
        ("x^pi <= V^(1*pi)", [], "x^pi <= V^(1*pi)"),
        ("exp(1) <= 3*n - 6", [], "3*n - 6 >= e"),
        ("n <= (e - 1)*n", [], "n <= (e - 1)*n"),
        ("m <= e*m", [], "m <= e*m"),
        ("2*x*10^3 <= 1", [], "2*x*10^3 <= 1"),
        ("4*t*dt <= (t + dt)^2", [], "4*t*dt <= (t + dt)^2"),
        ("2*xt*yt <= xt^2 + yt^2", [], "2*xt*yt <= xt^2 + yt^2"),
        ("xt <= x + 1", ["xt <= 1"], "xt <= x + 1"),
        (r"\theta^{*2} \le \theta_i^{*2}", [], "theta_star^2 <= theta_i_star^2"),
        ("log(n+1,2) <= n", [], "log2(n + 1) <= n"),
        ("E <= (1 + 1/n)^(n + 1)", [], "(1 + 1/n)^(n + 1) >= e"),
        ("E*log(x) <= x", [], "e*log(x) <= x"),
        ("n! != m", [], "factorial(n) != m"),
        ("x^-1 <= x * -y", [], "x^(-1) <= x*(-y)"),
        ("2e-3 < 2e3", [], "1/500 < 2000"),
        ("q^T <= 1", ["T >= 1"], "q^T <= 1"),
        (r"n^2(n+1) \ge 2[n + 1]", [], "2*(n + 1) <= n^2*(n + 1)"),
        (r"1/[n(n+1)] \le \log[n]", [], "1/(n*(n + 1)) <= log(n)"),
        (r"\Delta n \le 1", [r"\Delta > 0"], "Delta*n <= 1"),
        ("MIN(a, b) <= Log(x) + Exp(x)", [], "min(a, b) <= log(x) + exp(x)"),
        (r"Ne^{-x} \le 1", [], "N*exp(-x) <= 1"),
        (r"\sum_{i=1}^n \xi \ge 0", [], "sum(xi, k, 1, n) >= 0"),
    ],
)
def test_parses_ordinary_spelling(source, given, expected):
    (conclusion,) = read_statement(source, given, ()).conclusions
    assert format_term(conclusion) == expected


def test_unsupported_function_can_be_declared():
    assert FormulaReader().parse_name("sin") == "sin"


def test_error_marks_location():
    with pytest.raises(InputError, match=r"Write e\*m .*\n  1 <= \(em/d\)\^d\n {8}\^$"):
        read_statement("1 <= (em/d)^d", "m >= d > 0", ())


@pytest.mark.parametrize(
    ("claim", "message"), [("xt <= x^2 + 1", r"Write x\*t"), ("n!=m and m >= binom(n, 2)", "could be a factorial")]
)
def test_another_symbol_makes_a_spelling_ambiguous(claim, message):
    with pytest.raises(InputError, match=message):
        read_statement(claim, (), ())
