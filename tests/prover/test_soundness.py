"""Attempts to get a false claim past the prover or the kernel."""

import json
import random

import mpmath
import pytest
from hypothesis import given as for_all
from hypothesis import settings
from hypothesis import strategies as st

from exactstab import InputError, Rejected, prove, verify
from exactstab.kernel.certificate import accept_certificate
from exactstab.kernel.deadline import Deadline
from exactstab.kernel.decoding import decode_certificate
from exactstab.prover.search.scheduler import decide_statement
from exactstab.syntax import read_statement

mpmath.mp.dps = 120
RANGES = {"x > 0": (0, None), "x >= 1": (1, None), "0 < x < 1": (0, 1), "-1 <= x <= 2": (-1, 2), "x < 0": (None, 0)}
TRUE_AND_NEARLY = [
    ("log(1 + x) <= x", "log(1 + x) <= 0.999*x", "x > 0"),
    ("exp(x) >= 1 + x", "exp(x) > 1 + x", "-1 <= x <= 2"),
    ("log(x) <= x/e", "log(x) <= x/2.7183", "x > 0"),
    ("sqrt(x) <= (1 + x)/2", "sqrt(x) <= (0.9999 + x)/2", "x > 0"),
    ("x*log(x) >= -1/e", "x*log(x) >= -0.36787", "0 < x < 1"),
    ("floor(x) >= x/2", "floor(x) >= 0.5001*x", "x >= 1"),
    ("exp(x) - x^2 > 1/2", "exp(x) - x^2 > 1.00001", "0 < x < 1"),
]


def make_constant(p, q):
    return f"({p}/{q})", lambda x: mpmath.mpf(p) / q


def combine_terms(first, second, index):
    (left, f), (right, g) = first, second
    return [
        (f"({left} + {right})", lambda x: f(x) + g(x)),
        (f"({left} - {right})", lambda x: f(x) - g(x)),
        (f"({left}*{right})", lambda x: f(x) * g(x)),
        (f"({left}/{right})", lambda x: f(x) / g(x)),
        (f"(({left})^2)", lambda x: f(x) ** 2),
        (f"exp({left})", lambda x: mpmath.exp(min(f(x), 10**6))),
        (f"log({left})", lambda x: mpmath.log(require_domain(f(x), f(x) > 0))),
        (f"sqrt({left})", lambda x: mpmath.sqrt(require_domain(f(x), f(x) >= 0))),
        (f"abs({left})", lambda x: abs(f(x))),
        (f"max({left}, {right})", lambda x: max(f(x), g(x))),
    ][index]


def generate_terms(depth):
    """Terms as text, each with an independent function that raises where the term has no value."""
    if depth == 0:
        return st.just(("x", lambda x: x)) | st.builds(make_constant, st.integers(1, 5), st.integers(1, 3))
    arguments = generate_terms(depth - 1) | generate_terms(0)
    return st.builds(combine_terms, arguments, arguments, st.integers(0, 9))


def require_domain(value, condition):
    if not condition:
        raise ZeroDivisionError
    return value


def list_sample_points(low, high):
    steps = [mpmath.mpf(k) / 16 for k in range(1, 64)] + [mpmath.mpf(2) ** -k for k in range(5, 40, 3)]
    near = [*(low + step for step in steps if low is not None), *(high - step for step in steps if high is not None)]
    return [x for x in near if (low is None or x > low) and (high is None or x < high)]


def test_no_proved_claim_is_contradicted_by_sampling():
    statuses = set()

    @settings(max_examples=100)
    @for_all(generate_terms(2), generate_terms(2), st.sampled_from(list(RANGES)))
    def check_both_directions(first, second, given):
        (left, f), (right, g) = first, second
        for claim, sign in ((f"{left} <= {right}", 1), (f"{left} >= {right}", -1)):
            decision = decide_statement(statement := read_statement(claim, given, ()), Deadline(60), step_limit=300_000)
            statuses.add(status := decision.check_in_kernel(statement).status)
            assert status != "vacuous"
            for x in list_sample_points(*RANGES[given]) if status == "proved" else ():
                assert sign * (g(x) - f(x)) >= -(mpmath.mpf(10) ** -80) * (1 + abs(f(x))), claim

    check_both_directions()
    assert {"proved", "refuted"} <= statuses


def find_leaves(node, path=()):
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from find_leaves(child, (*path, key))
    else:
        yield path, node


def mutate_field(certificate, path, value):
    copy = node = json.loads(json.dumps(certificate))
    for key in path[:-1]:
        node = node[key]
    node[path[-1]] = value
    return copy


def is_accepted(certificate):
    try:
        accept_certificate(decode_certificate(json.dumps(certificate).encode()), time_limit=1)
    except Rejected, InputError:
        return False
    return True


def load_saved(result, tmp_path):
    (path,) = result.save(tmp_path / "certificate.json")
    assert verify(path)
    return json.loads(path.read_text())


@pytest.mark.parametrize(("true", "nearly", "given"), TRUE_AND_NEARLY)
def test_no_mutation_proves_a_slightly_false_claim(true, nearly, given, tmp_path):
    proof, refutation = (prove(claim, given, time_limit=60) for claim in (true, nearly))
    assert (proof.status, refutation.status) == ("proved", "refuted")
    forged = load_saved(proof, tmp_path) | {"input": load_saved(refutation, tmp_path)["input"]}
    assert not is_accepted(forged)
    generator = random.Random(true)
    numerals = [node[2] for node in forged["input"]["terms"] if node[0] == "number"]
    leaves = [(path, value) for path, value in find_leaves(forged) if path[0] == "evidence"]
    for path, value in generator.sample(leaves, 60):
        options = [value + 1, value - 1, 0] if isinstance(value, int) else ["<", "<=", "-1", *numerals]
        assert not is_accepted(mutate_field(forged, path, generator.choice(options)))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (("status",), "proved"),
        (("status",), "undefined"),
        (("status",), "vacuous"),
        (("status",), "unknown"),
        (("counterexample", "x"), "2"),
        (("counterexample",), None),
        (("trusts",), ["z3"]),
        (("format",), 2),
    ],
)
def test_each_stated_value_is_checked(path, value, tmp_path):
    certificate = load_saved(prove("x^2 >= x", "x >= 0"), tmp_path)
    assert not is_accepted(mutate_field(certificate, path, value))


def test_a_hypothesis_cannot_be_dropped(tmp_path):
    certificate = load_saved(prove("log(x) <= x", "x > 0"), tmp_path)
    assert not is_accepted(mutate_field(certificate, ("input", "hypotheses"), []))
