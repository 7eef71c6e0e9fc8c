"""The normal form: every term as a quotient of polynomials in as few atoms as its context allows.

Logs are split over factors, exps over sums, and powers become exps or roots; abs, min, max and floor
are resolved where the context decides them. Each result comes with its proof.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce
from operator import add, mul

from flint import fmpq

from exactstab.kernel.logic.terms import ONE, Op, Term, eq, exp, get_integer_value, le, list_subterms, make_term, number
from exactstab.prover.algebra.context import Context, NormalForm
from exactstab.prover.algebra.errors import NormalizationError
from exactstab.prover.algebra.polynomials import Poly, Quotient
from exactstab.prover.algebra.roots import MAX_ROOT, get_root_index, prove_power_of_power
from exactstab.prover.builder.derived import (
    apply_symmetry,
    chain_equations,
    get_sides,
    prove_exp_power,
    weaken_inequality,
)
from exactstab.prover.builder.facts import (
    Fact,
    apply_axiom,
    assume_formula,
    assume_negation,
    join_cases,
    prove_congruence,
    prove_field_identity,
    rewrite_fact,
)
from exactstab.prover.operators.registry import OPERATORS
from exactstab.prover.search.steps import Cost


@dataclass(frozen=True)
class Relation:
    """A power of `atom` is a polynomial in other atoms. `fact` equates the two, and `zero` is their difference."""

    atom: Term
    zero: Poly
    fact: Fact


def is_arithmetic(term: Term) -> bool:
    return term.op in (Op.NUMBER, Op.ADD, Op.MUL) or (term.op == Op.POW and (get_integer_value(term.args[1]) or 0) > 0)


def normalize_term(context: Context, term: Term) -> NormalForm:
    context.search.steps.add_steps(Cost.NORMALIZATION + min(term.size, 200) * Cost.NORMALIZED_NODE)
    if is_arithmetic(term):
        return _reduce_by_relations(context, _normalize_arithmetic(context, term))
    args = [context.normalize_term(arg) for arg in term.args]
    inner = make_term(term.op, *(arg.value.term for arg in args), label=term.label)
    to_inner = prove_congruence(term, inner, *_collect_nontrivial_equations(args))
    if inner in context.rewrites:
        equation: Fact | None = context.rewrites[inner]
    elif inner.op == Op.INV:
        return _normalize_inverse(context, args[0]).prepend_equation(to_inner)
    else:
        operator = OPERATORS.get(inner.op)
        equation = operator and operator.normalize(context, inner, *(arg.value for arg in args))
    if equation is None:
        return NormalForm(Quotient(Poly.from_value(inner)), to_inner)
    return context.normalize_term(get_sides(equation)[1]).prepend_equation(chain_equations(to_inner, equation))


def _collect_nontrivial_equations(normals: list[NormalForm]) -> list[Fact]:
    return [normal.fact for normal in normals if get_sides(normal.fact)[0] is not normal.value.term]


def _prove_denominators_nonzero(context: Context, *values: Quotient) -> tuple[Fact, ...]:
    return tuple(context.require_nonzero(factor) for value in values for factor in value.denominator_factors)


def _normalize_arithmetic(context: Context, root: Term) -> NormalForm:
    values: dict[Term, Quotient] = {}
    images: dict[Term, Term] = {}
    leaves = []
    for term in list_subterms([root], is_arithmetic):
        if not is_arithmetic(term):
            leaves.append(leaf := context.normalize_term(term))
            values[term], images[term] = leaf.value, leaf.value.term
            continue
        images[term] = make_term(term.op, *(images[arg] for arg in term.args), label=term.label)
        if term.value is not None:
            values[term] = Quotient(Poly.from_value(term.value))
        elif term.op == Op.POW:
            values[term] = values[term.args[0]] ** (get_integer_value(term.args[1]) or 0)
        else:
            values[term] = reduce(add if term.op == Op.ADD else mul, (values[arg] for arg in term.args))
    value = values[root]
    fact = prove_field_identity(images[root], value.term, nonzero=[fact for leaf in leaves for fact in leaf.nonzero])
    return NormalForm(
        value,
        rewrite_fact(fact, eq(root, value.term), *_collect_nontrivial_equations(leaves)),
        _prove_denominators_nonzero(context, value),
    )


def _normalize_inverse(context: Context, argument: NormalForm) -> NormalForm:
    if not argument.value.numerator:
        raise NormalizationError
    value = argument.value.reciprocal()
    nonzero = _prove_denominators_nonzero(context, value)
    term = argument.value.term
    product = prove_field_identity(term * value.term, ONE, nonzero=[*argument.nonzero, *nonzero])
    return _reduce_by_relations(
        context, NormalForm(value, apply_axiom("inverse", (term, value.term), product), nonzero)
    )


def _reduce_by_relations(context: Context, normal: NormalForm) -> NormalForm:
    """Rewrite by the relations among the atoms until none applies."""
    for relation in find_relations(context, normal.value.atoms):
        old = normal.value
        degree = relation.zero.get_degree(relation.atom)
        if max(old.numerator.get_degree(relation.atom), old.denominator.get_degree(relation.atom)) < degree:
            continue
        _, over, numerator = old.numerator.pseudo_divide(relation.zero, relation.atom)
        _, under, denominator = old.denominator.pseudo_divide(relation.zero, relation.atom)
        inverse = Quotient(denominator).reciprocal()
        try:
            nonzero = _prove_denominators_nonzero(context, inverse)
        except NormalizationError:
            continue
        new = Quotient(numerator) * inverse
        cofactor = (
            Quotient(over * denominator - under * numerator)
            * inverse
            * Quotient(Poly.from_value(1), old.denominator_factors)
        )
        fact = prove_field_identity(old.term, new.term, [(cofactor.term, relation.fact)], [*normal.nonzero, *nonzero])
        return _reduce_by_relations(
            context, NormalForm(new, chain_equations(normal.fact, fact), _prove_denominators_nonzero(context, new))
        )
    return normal


def find_relations(context: Context, atoms: tuple[Term, ...]) -> Iterator[Relation]:
    """The algebraic relations among `atoms`: first those between two atoms, then those that lower a degree."""
    if all(atom.op not in (Op.EXP, Op.POW, Op.ABS) for atom in atoms):
        return
    yield from context.get_cached(("common", atoms), lambda: list(_find_common_base_relations(context, atoms)))
    for atom in reversed(atoms):
        if relation := context.get_cached(("degree", atom), partial(_find_degree_relation, context, atom)):
            yield relation


def _find_degree_relation(context: Context, atom: Term) -> Relation | None:
    if atom.op != Op.ABS and not get_root_index(atom):
        return None
    base = atom.args[0]
    inside = context.normalize_term(base).value
    if inside.denominator_factors or inside.term is not base:
        return None
    if atom.op == Op.ABS:
        up, down = assume_formula(le(0, base)), weaken_inequality(assume_negation(le(0, base)))
        squares = (
            prove_field_identity(atom**2, base**2, [(atom + base, apply_axiom("abs_nonnegative", (base,), up))]),
            prove_field_identity(atom**2, base**2, [(atom - base, apply_axiom("abs_nonpositive", (base,), down))]),
        )
        return Relation(atom, Poly.from_value(atom) ** 2 - inside.numerator**2, join_cases(le(0, base), *squares))
    index = get_root_index(atom)
    nonnegative = context.prove_nonnegative(base)
    if nonnegative is None:
        return None
    fact = chain_equations(
        prove_power_of_power(nonnegative, fmpq(1, index), fmpq(index)), prove_field_identity(base**1, base)
    )
    return Relation(atom, Poly.from_value(atom) ** index - inside.numerator, fact)


def _find_common_base_relations(context: Context, atoms: tuple[Term, ...]) -> Iterator[Relation]:
    """exp(x/2) and exp(x/3) are both powers of exp(x/6); likewise roots of one base."""
    families: dict[tuple[Op, Term], dict[Term, fmpq]] = {}
    for atom in atoms:
        if atom.op == Op.EXP:
            inside = context.normalize_term(atom.args[0]).value
            unit = Quotient(inside.numerator.primitive, inside.denominator_factors)
            if inside.term is atom.args[0]:
                families.setdefault((Op.EXP, unit.term), {})[atom] = inside.numerator.content
        elif index := get_root_index(atom):
            families.setdefault((Op.POW, atom.args[0]), {})[atom] = fmpq(1, index)
    for (op, base), members in families.items():
        step = reduce(fmpq.gcd, members.values())
        if len(members) == 1 or max(members.values()) / step > MAX_ROOT:
            continue
        for atom, size in members.items():
            if size != step and (fact := _prove_power_relation(context, op, base, step, size / step, atom)):
                finer = get_sides(fact)[1].args[0]
                yield Relation(atom, Poly.from_value(atom) - Poly.from_value(finer) ** int((size / step).p), fact)


def _prove_power_relation(context: Context, op: Op, base: Term, step: fmpq, times: fmpq, atom: Term) -> Fact | None:
    """atom = (the family's member of size `step`)^times."""
    if op == Op.POW:
        nonnegative = context.prove_nonnegative(base)
        return nonnegative and apply_symmetry(prove_power_of_power(nonnegative, step, times))
    small = context.normalize_term(number(step) * base)
    argument = small.value.term
    scaled = prove_field_identity(number(times) * argument, atom.args[0], nonzero=small.nonzero)
    power = prove_exp_power(argument, number(times))
    return apply_symmetry(rewrite_fact(power, eq(exp(argument) ** times, atom), scaled))
