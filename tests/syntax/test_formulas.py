"""Plain text, Unicode and LaTeX formulas: what is parsed, and what is rejected."""

import pytest
import sympy

from exactstab import InputError
from exactstab.kernel.logic.notation import format_term
from exactstab.syntax import FormulaReader, read_statement


def parse_and_print(source):
    return " and ".join(map(format_term, FormulaReader().parse_statement(source).conclusions))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("0 < delta <= 1/e", "delta > 0 and delta <= 1/e"),
        ("δ ≤ 1/E", "delta <= 1/e"),
        ("0.1*x >= 1e-3", "1/10*x >= 1/1000"),
        ("-x^2 < 2**-x", "-x^2 < 2^(-x)"),
        ("a^b^c = a/b/c", "a^(b^c) = a/b/c"),
        ("Abs(x) + MAX(a, b, c) != LN(y)", "abs(x) + max(max(a, b), c) != log(y)"),
        ("gamma + lambda + N + I + pi > 0", "gamma + lambda + N + I + pi > 0"),
        ("2x > 0 and 3(a+b)(a-b) > 0", "2*x > 0 and 3*(a + b)*(a - b) > 0"),
        ("n log n <= n log_2(n)", "n*log(n) <= n*log2(n)"),
        ("log(x, 4) == log10(x)", "log(x)/log(4) = log(x)/log(10)"),
        ("||x| - |y|| <= 2|x - y|", "abs(abs(x) - abs(y)) <= 2*abs(x - y)"),
        ("x² + √y ≥ ⌊z⌋·⌈w⌉ − 2ⁿ", "floor(z)*ceil(w) - 2^n <= x^2 + sqrt(y)"),
        ("x₁ ≠ γ′", "x_1 != gamma'"),
        ("x < xlog", "x < xlog"),
        ("0 < x, y > 0", "x > 0 and y > 0"),
        ("x, y > 0", "x > 0 and y > 0"),
        ("x in (0, 1], n in Z, y in [0, oo)", "x > 0 and x <= 1 and n is an integer and y >= 0"),
        ("x in (-oo, 0)", "x < 0"),
        ("x*log(n + 1, 2) >= max(x,0, y)", "max(max(x, 0), y) <= x*log2(n + 1)"),
        ("x <= (2) + y", "x <= 2 + y"),
        ("x^(a+a+a+a+a+a+a+a+a+a+a) > 0", "x^(a + a + a + a + a + a + a + a + a + a + a) > 0"),
        ("Ne(x, 0)", "x != 0"),
        ("x(1 - x) <= ½", "x*(1 - x) <= 1/2"),
        ("x₁x₂ < ℓ log₂n", "x_1*x_2 < ell*log2(n)"),
        ("x >= 1\ny >= 2", "x >= 1 and y >= 2"),
        (r"0 < x < \infty \quad y \ge 2", "x > 0 and y >= 2"),
        (r"n(\frac12 x+1) \ge n", "n <= n*(1/2*x + 1)"),
        (r"\sqrt[3]{x} \le \sqrt[4]{x}", "max(x, 0)^(1/3) - max(-x, 0)^(1/3) <= x^(1/4)"),
        (
            r"\frac{8R\delta}{n^2} \le \frac{R}{e\sqrt{n}}\sqrt{\ln(1/\delta)}",
            "8*R*delta/n^2 <= R/(e*sqrt(n))*sqrt(log(1/delta))",
        ),
        (
            r"$$\tfrac12 \ln\left(\frac{n^{\prime 2}}{\delta}\right)\log_{2}n \geq 0.$$",
            "1/2*log(n'^2/delta)*log2(n) >= 0",
        ),
        (r"p(1-p) \leq e^{-2\varepsilon^2 m}", "p*(1 - p) <= exp(-2*epsilon^2*m)"),
        (r"\log^2 n \le \log\log n + \sqrt[4]{x}", "log(n)^2 <= log(log(n)) + x^(1/4)"),
        (r"\min\{1, \hat{p}_{ij}\} < \left|\mathrm{gap}\right|", "min(1, p_hat_ij) < abs(gap)"),
        (r"\lceil x \rceil \in [0, 1)", "ceil(x) >= 0 and ceil(x) < 1"),
        (
            r"\begin{align*} a &\overset{(i)}{\le} b \notag \\[2pt] &\quad - c \\ &< d. \tag{3} \end{align*}",
            "a <= b - c and b - c < d",
        ),
        (r"a &\le b, \\ c &\le d \label{eq:both}", "a <= b and c <= d"),
        (r"\delta > 0 & n > 1", "delta > 0 and n > 1"),
        (r"\sigma^2_i + w^*_i \not= w_i^*", "sigma_i^2 + w_i_star != w_i_star"),
        (r"x_\text{max} + \hat{x_i} < {\rm e}^{(a+b)}", "x_max + x_hat_i < exp(a + b)"),
        (r"\nicefrac{d+1}{dn} < n^{(d+1)/2}", "(d + 1)/(d*n) < n^((d + 1)/2)"),
    ],
)
def test_parses_formula(source, expected):
    assert parse_and_print(source) == expected
    assert parse_and_print(expected.replace(" is an integer", " in Z")) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("1/2x < 1", "above or below the slash"),
        (r"a/bc \le 1", "above or below the slash"),
        (r"\log 2n \le 1", "inside the log"),
        (r"\log n/\delta \le 1", "inside the log"),
        (r"\log(n)^2 \le 1", "the argument or the value"),
        (r"x^23 \le 1", "only one character"),
        (r"2\frac{1}{2} \le x", "mixed number"),
        (r"2e-3 \le x", "power of ten"),
        ("e^2x < 1", "in the exponent or after it"),
        ("sin(x) < 1", "function sin is not supported"),
        ("sin x < 1", "function sin is not supported"),
        (r"f(x) \le 1", "not a known function"),
        (r"\sin x \le 1", "not supported"),
        (r"\frac{eps}{2} \le 1", "product of letters"),
        ("εδ < 1", "one variable or a product"),
        ("0 < x, y < 1", "both variables"),
        ("a != b != c", "which sides differ"),
        ("n in N", "start at 0 or at 1"),
        ("x < 0 or x > 1", "cannot use 'or'"),
        ("0 < x, y, z < 1", "both variables"),
        ("aₙ₊₁ > aₙ", "an index"),
        ("x >= 1 y >= 2", "a factor or a new formula"),
        (r"x \le 1 \text{ or } y \le 5", "cannot use 'or'"),
        (r"x \le 1 \text{ where } y \le 5", "cannot use 'where'"),
        ("x >= 1\n-1 <= y <= 1", "subtract or begin a new formula"),
        (r"a &\le b \\ -c &\le d", "subtract or begin a new formula"),
        ("x \\ge 1\ny \\ge 2", "a factor or a new formula"),
        (r"\delta > 0 \; n > 1", "a factor or a new formula"),
        ("n >= 10 < x", "both rises and falls"),
        (r"0 \le a \wedge b \le 1", "a minimum"),
        (r"2\frac12 \le x", "mixed number"),
        ("2½ < x", "mixed number"),
        (r"x^n_i \le 1", "only one character"),
        (r"w^{(t+1)} \ge 0", "an index or a power"),
        ("||w - v|| <= 1", "A norm"),
        (r"\frac{dy}{dx} \le 1", "A derivative"),
        (r"i \in [n]", "start at 0 or at 1"),
        (r"x \lesssim y", "Write out a constant"),
        ("x <= \nu_t + \\delta", 'write LaTeX as r"..."'),
        ("x <= \tau_i", 'write LaTeX as r"..."'),
        ("|2|x| - 1| = 2*x", "open or close"),
        (r"\mathbb{E}[X+Y] \ge X", "not supported"),
        ("𝔼*x > 𝐱", "not supported"),
        (r"\Gamma(x+1) \ge x", "function Gamma"),
        (r"\tilde O(n+1) \ge n", "asymptotic notation"),
        (r"\operatorname{tanh} x \le 1", "not supported"),
        (r"w^{(2)} \ge 0", "an index or a power"),
        (r"\log^* n \le n", "iterated logarithm"),
        ("log^(2)(x) < 1", "an iterate"),
        ("ε < ϵ", "Spell them alike"),
        ("x^2 + y^2 >= 2xy", "one variable or a product"),
        ("ln2 <= 1", r"Write ln\(2\)"),
        ("x^2e-1 < 1", "power of ten"),
        ("n >= 1,000*k >= 1", "part of a number"),
        ("log_٣(x) < 1", "Write log2"),
        ("x 2 < 1", "operator is missing"),
        ("eps delta < 1", "put \\* before delta"),
        (r"\frac1.5 < x", "takes only one character"),
        ("1 + Eq(x, y) > 0", "a comparison, not a number"),
        ("Exp x > 0", "expectation"),
        ("L*Ln(x) > 0", "a logarithm or a product"),
        (r"x^-1 \le 1", "only one character"),
        (r"x_{t+1} \le 1", "only letters and digits"),
        ("x*i < xi", r"Write x\*i"),
        ("eps*delta < ndelta", r"Write n\*delta"),
        ("(1) x <= y", "equation number"),
        ("x^3e-1 < 1", "power of ten"),
        ("x -", "Expected a number"),
        ("x + 1", "Expected a comparison"),
        ("(x + 1", "the bracket that closes"),
        ("x < 1)", "an operator or the end"),
        ("n % 2 > 0", "not supported"),
        ("sqrt(x, y) > 0", "takes 1 argument"),
        ("__import__('os').system('true') < 1", "Expected|not supported"),
        ("\frac{1}{2} < x", 'write LaTeX as r"..."'),
    ],
)
def test_rejects_formula(source, cause):
    with pytest.raises(InputError, match=cause):
        parse_and_print(source)


@pytest.mark.parametrize(
    "source",
    [
        "9^9^9 > x",
        "1e999999999 > x",
        "exp(exp(99)) > x",
        "(" * 10_000 + "x" + ")" * 10_000 + "<1",
        "x*" * 600 + "x<1",
        "-" * 5000 + "x<1",
        "x+" * 10**6 + "x<1",
    ],
    ids=lambda source: source[:12],
)
def test_rejects_formula_over_limit(source):
    with pytest.raises(InputError, match="limit"):
        parse_and_print(source)


def test_a_word_is_not_read_as_a_product_elsewhere():
    with pytest.raises(InputError, match="one variable or a product"):
        read_statement(r"e^{gap} \ge 1", ["gap > 0"], ())


def test_two_epsilons_are_not_merged():
    with pytest.raises(InputError, match="Both epsilon and varepsilon"):
        read_statement(r"\epsilon \le \varepsilon", (), ())


def test_greek_keeps_its_spelling_unless_mixed():
    assert read_statement("δ > 0", (), ()).variables == ["δ"]
    assert read_statement("δ > 0", [r"\delta > 1"], ()).variables == ["delta"]


def test_integers_must_occur():
    with pytest.raises(InputError, match="no such variable"):
        read_statement("n > 0", (), "m")


def test_rejects_empty_claim():
    with pytest.raises(InputError, match="no claim"):
        read_statement([], "x > 0", ())


def test_term_is_not_a_comparison():
    with pytest.raises(InputError, match="not a comparison"):
        FormulaReader().parse_term("x < 1")


def test_parses_names():
    assert FormulaReader().parse_names(["a, δ", "(n)", sympy.Symbol("m")]) == ["a", "delta", "n", "m"]
    with pytest.raises(InputError, match="not a variable"):
        FormulaReader().parse_names("a+b")
