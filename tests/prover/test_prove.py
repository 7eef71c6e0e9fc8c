from fractions import Fraction

import pytest

from exactstab import best_constant, prove, verify
from exactstab.kernel.logic.terms import SizeLimitError
from exactstab.prover.builder.facts import export_proof
from exactstab.prover.search import decision
from exactstab.prover.search.formula_tactics import Level

TIMEOUT_SECONDS = 60  # seconds, so that a busy machine changes no outcome
LEMMA_3_2 = "8*R*delta/n^2 <= R/(e*sqrt(n)) * sqrt(log(1/delta))"


def parse_cases(table):
    rows = [[cell.strip() for cell in line.split(";")] for line in table.strip().splitlines()]
    return [pytest.param(claim, [given] if given else [], integers, id=claim) for claim, given, integers in rows]


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    parse_cases(f"""
    {LEMMA_3_2}; n >= 4 and 0 < delta <= 1/e and R > 0; n
    (1-p)^m <= exp(-p*m); 0 <= p <= 1 and m >= 0; m
    1/(n+1) < log(1 + 1/n) < 1/n; n > 0;
    exp(x) >= e^2*(x - 1);;
    x^x >= exp(-1/e); x >= 0;
    (1 + 1/x)^(x + 1/2) > e; x > 0;
    1/(1 + exp(x)) <= log(1 + exp(-x));;
    log(x) <= 0.3679*x; x > 0;
    exp(x) - x^2 > 0.1; -0.6 <= x <= 3;
    x^4 - 3*x + 2.1 > 0;;
    log(1 - p + p*exp(h)) - p*h <= h^2/8; 0 <= p <= 1;
    p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2; 0 < p < 1 and 0 < q < 1;
    x >= a*log(x); a, x > 0 and x >= 2*a*log(a);
    (e*m/d)^d <= (e*m/k)^k; 1 <= d <= k <= m;
    sqrt(a + b) <= sqrt(a) + sqrt(b); a, b >= 0;
    a^3 + b^3 + c^3 >= 3*a*b*c; a, b, c >= 0;
    (x + z + 1)^21 < (y + w)^34; 0 < x < y and z >= 1 and w > z + 2;
    abs(1/x - 1/a) <= abs(x - a)/2; abs(a) >= 2 and abs(x - a) <= 1;
    max(a, b) + min(a, b) = a + b;;
    floor(n/2) + ceil(n/2) = n;; n
    2^floor(log2(n)) > n/2; n >= 1; n
    2^n >= n^2; n >= 4; n
    n^2 >= n;; n
    (a + b + c)^30 < (a + b + d + 2)^41; a, b, c > 0 and c < d;
    abs(1 - 2*x/(L + m)) <= (L - m)/(L + m); 0 < m <= x <= L;
    x <= c/(t + 1); t > 0 and x + g <= c/(t + 2) and abs(y - x) < g and c/(t + 2) <= c/(t + 1);
    ceil(x) <= 2*x; x >= 1/2;
    x^(2*n) >= 0; n >= 0; n
    (-1)^n <= 1;; n
    sqrt(x^2) = abs(x);;
    log(a*b) = log(a) + log(b); a, b > 0;
    x != 0; x^2 > 1;
    x > 1.4; x^2 = 2 and x > 0;
    x/log(1 + x) > 0; x > -1 and x != 0;
    a^3 + b^3 + c^3 + 3*a*b*c >= a*b*(a + b) + b*c*(b + c) + c*a*(c + a); a, b, c >= 0;
    k*x^3*y + x*sqrt(k*y) <= 2*y; 0 < x <= 1 and y >= 1 and k >= 1 and k*x^2 <= 1;
    k*x*(exp(x) - 1) <= 2; 0 < x <= 1 and k >= 1 and k*x^2 <= 1;
    sqrt(d*log(2*e*n/d) + log(4/t)) <= 2*sqrt(d*log(n/d) - log(t)); 1 <= d <= n/2 and 0 < t <= 1/2;
    p*log(2*p/(p + q)) + q*log(2*q/(p + q)) >= (p - q)^2/(2*(p + q)); p, q > 0;
    q >= p - sqrt(2*p*c); 0 < q <= p and p*log(p/q) - p + q <= c;
    log(1 + 10^(-100)) > 0;;
    ceil(exp(10^(-200))) = 2;;
    """),
)
def test_proves_without_a_solver(claim, given, integers):
    result = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    assert result
    assert verify(result)


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    parse_cases(f"""
    {LEMMA_3_2}; n >= 3 and 0 < delta <= 1/e and R > 0; n
    x >= 0; x^n <= 1 and n >= 1; n
    log(x) < x/e; x > 0;
    log(x) <= 0.3678794*x; x > 0;
    log(1 + x) >= x - (1/2 - 10^(-12))*x^2; x >= 0;
    log(log(log(n))) <= 4; n >= 16; n
    n^10 <= 2^n; n >= 58; n
    x^2 != 2;;
    16*log(n/d) <= 14*log(n^2/d); 0 < d < 1 and a >= 2 and n = 4^a and g = 1/sqrt(n) and R = log(n/d); a n
    x > 1.5; x^2 = 2 and x > 0;
    x + y < sqrt(2); x^2 + y^2 = 1;
    x*y*z < sqrt(3)/9; x^2 + y^2 + z^2 = 1;
    0.1 + 0.2 != 0.3;;
    """),
)
def test_refutes_at_a_point_that_can_be_rechecked(claim, given, integers):
    result = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    assert not result
    assert result.status == "refuted"
    assert verify(result)


def test_the_counterexample_is_simple():
    given = ["n >= 3", "0 < delta <= 1/e", "R > 0"]
    assert prove(LEMMA_3_2, given, integers="n").counterexample == {"R": "1", "delta": "1/3", "n": "3"}
    assert prove("log(x) < x/e", "x > 0").counterexample == {"x": "e"}


@pytest.mark.parametrize(
    ("claim", "given", "culprit"),
    [
        ("x/x = 1", [], "1/x"),
        ("0*log(x) = 0", [], "log(x)"),
        ("x^y >= -1", ["y = 1/2"], "x^y"),
        ("0^(-1) = 0", [], "0^(-1)"),
    ],
)
def test_undefined(claim, given, culprit):
    result = prove(claim, given, time_limit=TIMEOUT_SECONDS)
    assert result.status == "undefined"
    assert f"as {culprit} has none" in repr(result)


@pytest.mark.parametrize(
    ("claim", "given", "integers"),
    parse_cases("""
    x <= 1; x > 2 and x < 1;
    1 <= 2; exp(x) < x;
    x <= x; 0 < n < 1; n
    x <= x; 2*n = 1; n
    x <= x; x^2 + y^2 < 1 and x + y > 2;
    x <= x; sqrt(x) < 0;
    x <= 1; x^2 = 2 and x^2 = 2 + 1/10^30;
    x <= x; x >= 1 + 10^(-30) and x <= 1;
    """),
)
def test_contradictory_hypotheses_are_never_a_plain_proof(claim, given, integers):
    result = prove(claim, given, integers=integers, time_limit=TIMEOUT_SECONDS)
    assert not result
    assert result.status == "vacuous"


def test_equations_that_differ_by_less_than_rounding_are_not_taken_as_satisfiable():
    assert not prove("x <= 5", "x^5 + x = 1 and 2*x^5 + 2*x = 2 + 1/10^25", time_limit=1)
    assert prove("x + y <= 5", "x^5 + x = 1 and y^5 + y = 3", time_limit=TIMEOUT_SECONDS)
    assert prove("x <= 5", "x^5 + x = 1 and 2*x^5 + 2*x = 2", time_limit=TIMEOUT_SECONDS)


def test_a_step_on_the_word_of_z3_is_named(monkeypatch):
    monkeypatch.setattr("exactstab.prover.search.formula_tactics._SCALAR_LEVELS", (Level(0),))
    result = prove("x + y <= sqrt(2)", "x^2 + y^2 = 1", time_limit=TIMEOUT_SECONDS)
    assert (result.status, result.trusts) == ("proved", ("z3",))
    assert not verify(result)
    assert "word of z3" in verify(result).not_replayed[0]


def test_unknown_is_not_false_and_shows_what_is_open():
    result = prove("n*(n + 1)*(n + 2)*(n + 3)/24 in Z", integers="n", time_limit=0.5)
    assert (result.status, result.counterexample) == ("unknown", None)
    assert "does not make it false" in str(result)


def test_no_time_is_unknown():
    assert prove("log(x) <= x", "x > 0", time_limit=0).status == "unknown"


def test_the_report_prints_what_a_hypothesis_excludes():
    assert "x > 0 (so that the hypotheses have values)" in str(prove("x > 0", "log(x) < 1"))


def test_a_simple_best_constant_is_met_exactly():
    result = best_constant("exp(x) >= 1 + x + c*x^2", "c", "x >= 0", time_limit=TIMEOUT_SECONDS)
    assert result.proved == "1/2"
    assert prove(f"1/2 < {result.refuted} < 0.5001")


def test_an_irrational_best_constant_is_bracketed():
    result = best_constant("log(x) <= c*x", "c", "x > 0", time_limit=TIMEOUT_SECONDS)
    assert prove(f"0.3678 < {result.refuted} < 1/e < {result.proved} < 0.368")
    assert verify(result)


@pytest.mark.parametrize(("claim", "given", "boundary"), [("1/(c - 1) > 0", (), 1), ("c*x^2 >= 0", "c != 0", 0)])
def test_bisection_stops_at_its_tolerance_around_an_undecided_value(claim, given, boundary):
    result = best_constant(claim, "c", given, time_limit=TIMEOUT_SECONDS)
    proved, refuted = Fraction(result.proved), Fraction(result.refuted)
    assert refuted < boundary < proved
    assert Fraction(1, 10**10) < proved - refuted < Fraction(1, 1000)


def test_a_counterexample_that_is_too_large_for_the_kernel_leaves_the_constant_open(monkeypatch):
    def export_without_points(results, point, *rest):
        if point:
            raise SizeLimitError("a term is too large")
        return export_proof(results, point, *rest)

    monkeypatch.setattr(decision, "export_proof", export_without_points)
    result = best_constant("x^2 >= c", "c", time_limit=TIMEOUT_SECONDS)
    assert (bool(result), result.proved, result.refuted) == (False, "0", None)


def test_an_integer_best_constant():
    result = best_constant("2^n >= n^3", "k", "n >= k", integers="n k", time_limit=TIMEOUT_SECONDS)
    assert (result.proved, result.refuted) == ("10", "9")


def test_no_constant_works():
    result = best_constant("x <= c", "c", time_limit=TIMEOUT_SECONDS)
    assert not result
    assert result.proved is None
