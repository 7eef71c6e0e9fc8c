"""Roots: powers whose exponent is 1/q."""

from flint import fmpq

from exactstab.kernel.logic.terms import Op, Term, eq, number
from exactstab.prover.builder.derived import get_sides, prove_positive_number
from exactstab.prover.builder.facts import Fact, apply_axiom, prove_field_identity, rewrite_fact

MAX_ROOT = 200  # a root of higher index is written as an exp


def get_root_index(atom: Term) -> int:
    """q, if the atom is a q-th root; otherwise 0."""
    exponent = atom.args[1].value if atom.op == Op.POW else None
    return int(exponent.q) if exponent is not None and exponent.p == 1 and 1 < exponent.q <= MAX_ROOT else 0


def prove_power_of_power(nonnegative: Fact, inner: fmpq, outer: fmpq) -> Fact:
    """(a^inner)^outer = a^(inner*outer), for positive exponents."""
    base, first, second = get_sides(nonnegative)[1], number(inner), number(outer)
    law = apply_axiom("power_of_power", (base, first, second), nonnegative, *map(prove_positive_number, (inner, outer)))
    product = prove_field_identity(first * second, number(inner * outer))
    return rewrite_fact(law, eq((base**first) ** second, base ** (inner * outer)), product)
