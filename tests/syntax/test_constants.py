"""When pi, e, E and i are constants, when they are variables, and when the statement is refused."""

import pytest
import sympy

from exactstab import InputError, Theory, prove
from exactstab.kernel.logic.terms import PI, variable
from exactstab.syntax import FormulaReader, SymbolTable, read_statement


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("pi > 3", []),
        ("2pi > 6", []),
        ("π² < 10", []),
        (r"\frac{\pi^2}{6} \le 2", []),
        ("x < pi", ["0 <= x <= pi/2"]),
        ("x < 4", ["x < pi"]),
        ("x < 4", ["x < pi", "x != 1", "x > 1/2"]),
        ("delta > 0", ["delta >= 6/(pi^2*n^2)", "delta < 1"]),
        ("x < 4", ["abs(x) < pi"]),
        ("x < 4", ["-pi <= x <= pi"]),
        ("x < 4", ["pi/2 > x"]),
        ("x < 7", [r"x \in [\pi, 2\pi]"]),
        ("a < 4", ["a + b + c = pi"]),
        ("s > 0", ["s = 1/sqrt(2*pi*n)"]),
        ("sum(1/(pi*k^2), k, 1, n) < 1", []),
        ("sum(1/i^2, i, 1, n) < pi^2/6", []),
        (sympy.Symbol("x") < sympy.pi, []),
    ],
)
def test_pi_is_constant(claim, given):
    assert "pi" not in read_statement(claim, given, ()).variables


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    [
        ("pi*(1 - pi) <= 1/4", ["0 < pi < 1"], ""),
        (r"\pi(1-\pi) \le 1", [r"\pi \in [0,1]"], ""),
        ("pi <= 1", ["0 <= pi <= q", "q <= 1"], ""),
        ("x < 1", ["x < pi", "pi^2 < 1"], ""),
        ("pi^2 >= 0", ["pi in R"], ""),
        ("pi^2 <= q", ["pi <= q", "0 <= q <= 1"], ""),
        ("q > 3", ["q >= pi", "q <= r", "r in (0, 1)"], ""),
        ("pi*q <= 1/4", ["pi + q = 1"], ""),
        ("pi*q <= 1/4", ["pi = 1 - q"], ""),
        ("pi < 1", ["eps <= pi <= 1 - eps"], ""),
        ("𝑝𝑖 < 1", ["0 < 𝜋 < 1"], ""),
        ("pi^2 >= pi", [], "pi"),
        (r"\pi \le \pi^*", [r"\pi > 0"], ""),
        (sympy.Symbol("pi") > 3, [], ""),
        ("pi > 3", [sympy.Symbol("pi") < sympy.Symbol("x")], ""),
    ],
)
def test_pi_is_variable(claim, given, integers):
    assert "pi" in read_statement(claim, given, integers).variables


def test_decorated_pi_is_variable():
    statement = read_statement(r"\pi^* + \hat\pi + \pi_1 + \pi' > 0", (), ())
    assert sorted(statement.variables) == ["pi'", "pi_1", "pi_hat", "pi_star"]


@pytest.mark.parametrize(
    ("claim", "given", "cause"),
    [
        ("pi <= 1/2", ["0 < q <= pi", "q < 1/2"], "could constrain"),
        ("q < 4", ["pi - q <= 1"], "could constrain"),
        ("E <= R + sqrt(log(1/delta)/n)", [], "Euler's number"),
        ("E + log(1/delta)/n >= 0", [], "Euler's number"),
        ("q < 1", ["pi <= q"], "could constrain"),
        ("pi < 1", ["pi = a/(a + b)"], "could constrain"),
        ("p < 1", ["abs(p - pi) <= eps"], "could constrain"),
        ("p < 1", ["p <= pi <= q"], "could constrain"),
        ("pi*(1 - pi) <= 1/5", [], "a probability"),
        (r"\pi \le \pi^*", [], "Beside pi_star"),
        ("pi*log(pi/qi) >= 0", ["qi > 0"], "Beside qi"),
        ("sum(pi, i, 1, n) >= n", [], "change with the index i"),
        (r"\sum_{\pi=1}^n \pi \ge 0", [], "already has a meaning"),
        (r"\pi(x) \le x", [], "not a known function"),
        ("Pi > 3", [], "Write pi"),
        (sympy.Symbol("pi") < sympy.pi, [], "both the constant and a variable"),
        (r"\lvert E \rvert \le \lvert V \rvert^2", [r"\lvert V \rvert \ge 2"], "Euler's number"),
        ("|E| <= n*log(n)", [], "Euler's number"),
        ("E <= 3*n - 6", ["n >= 3"], "Euler's number"),
        ("E*log(V) >= 0", ["V >= 1"], "Euler's number"),
        ("log(E) <= log(n)", ["E <= n"], "Euler's number"),
        ("e^2 < 1", ["abs(2*e) < 1"], "Euler's number"),
        ("e >= 0", ["e = y - x"], "Euler's number"),
        ("v - e + f = 2", [], "Euler's number"),
        ("(a + b + c + d + e)^2 >= 0", [], "Euler's number"),
        ("E(X + Y) >= X", [], "expectation"),
        (r"E_x X^2 \ge 0", [], "expectation"),
        (r"e^{i\pi} = -1", [], "imaginary unit"),
        ("i^2 = -1", [], "imaginary unit"),
    ],
)
def test_rejects_ambiguous_constant(claim, given, cause):
    with pytest.raises(InputError, match=cause):
        read_statement(claim, given, ())


@pytest.mark.parametrize(("given", "expected"), [("0 < pi < 1", variable("pi")), ("0 < x < pi", PI)])
def test_later_reader_follows_statement(given, expected):
    vocabulary = SymbolTable()
    FormulaReader(vocabulary).parse_statement("pi < 4", given)
    assert FormulaReader(vocabulary).parse_term("pi") is expected


def test_each_lemma_has_its_own_pi():
    theory = Theory("Both readings")
    with theory.lemma("Variable", "pi^2 <= 1", given="0 < pi < 1") as first:
        first.le("pi")
    with theory.lemma("Constant", "3 <= pi^2") as second:
        second.le("pi")
    assert (first.status, second.status) == ("proved", "proved")


def test_declared_pi_takes_precedence():
    for arity, claim in [(0, "pi > 0"), (1, "pi(x) > 0")]:
        (conclusion,) = FormulaReader(SymbolTable({"pi": arity})).parse_statement(claim).conclusions
        assert conclusion.args[1].label == "pi"


def test_abbreviation_cannot_mix_readings():
    theory = Theory("Mixed")
    theory.define("L", "sum(pi/k, k, 1, 3)")
    with pytest.raises(InputError, match="both the constant and a variable"):
        theory.lemma("It", "L <= pi", given="0 < pi < 1")


def test_proves_with_pi():
    assert prove("sqrt(log(3)) + sqrt(pi)/2 < 2").status == "proved"
    assert prove("pi > 3", given="pi > 0").status == "refuted"


def test_definition_cannot_use_pi_as_constant_and_variable():
    reader = FormulaReader()
    reader.parse_term("2*pi")
    with pytest.raises(InputError, match="both the constant and a variable"):
        reader.spellings.check_names(["pi"])
