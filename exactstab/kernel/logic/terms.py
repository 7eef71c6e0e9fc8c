"""Terms and formulas. Equal ones are interned as one object, so `is` compares them.

Every term denotes a real number. Outside its domain an operation takes some value about which no rule
says anything; `list_domain_conditions` lists the conditions under which a term has its usual meaning.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import cast, final
from weakref import WeakValueDictionary

from flint import fmpq, fmpz

from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.threads import intern_lock

MAX_DEPTH = 200
MAX_SIZE = 10**6  # nodes, of the expanded tree; a label adds one per 32 characters
MAX_ARGUMENTS, MAX_FACTORS = 5000, 500
MAX_BITS = 2**16  # of a numeral


class Op(StrEnum):
    """The operators of terms and formulas. Certificates store these values."""

    NUMBER = "number"
    PI = "pi"
    VARIABLE = "variable"
    APPLY = "apply"  # an unknown function; with no arguments, an unknown constant
    ADD = "+"
    MUL = "*"
    INV = "inv"
    POW = "pow"
    EXP = "exp"
    LOG = "log"
    ABS = "abs"
    MIN = "min"
    MAX = "max"
    FLOOR = "floor"
    RECURSION = "recursion"  # see recursion.py
    LT = "<"
    LE = "<="
    EQ = "="
    INT = "int"
    DEFINED = "defined"  # see recursion.py
    NOT = "not"
    OR = "or"


# The number of arguments, or None for any.
OPERATIONS = frozendict(
    dict.fromkeys([Op.NUMBER, Op.PI, Op.VARIABLE], 0)
    | dict.fromkeys([Op.INV, Op.EXP, Op.LOG, Op.ABS, Op.FLOOR], 1)
    | dict.fromkeys([Op.POW, Op.MIN, Op.MAX], 2)
    | dict.fromkeys([Op.APPLY, Op.ADD, Op.MUL, Op.RECURSION], None)
)
RELATIONS = frozendict({Op.LT: 2, Op.LE: 2, Op.EQ: 2, Op.INT: 1, Op.DEFINED: None})
CONNECTIVES = frozendict({Op.NOT: 1, Op.OR: None})
_ARITY = OPERATIONS | RELATIONS | CONNECTIVES
_LABELED_OPERATORS = (Op.NUMBER, Op.VARIABLE, Op.APPLY, Op.RECURSION, Op.DEFINED)

Rational = fmpq | fmpz | int


class SizeLimitError(Rejected):
    """A term or a computation exceeds the kernel's limits."""


@final
class Term:
    """A node of a term or a formula. Only `make_term` creates one."""

    __slots__ = ("__weakref__", "args", "depth", "label", "op", "size", "value", "variables")
    __match_args__ = ("op", "args")

    def __init__(self, op: Op, args: tuple[Term, ...], label: str) -> None:
        self.op, self.args, self.label = op, args, label
        self.value: fmpq | None = fmpq(label) if op == Op.NUMBER else None
        self.depth: int = 1 + max((arg.depth for arg in args), default=0)
        self.size: int = 1 + len(label) // 32 + sum(arg.size for arg in args)
        self.variables: frozenset[str] = frozenset([label] if op == Op.VARIABLE else [])
        for arg in args:
            self.variables = arg.variables if self.variables <= arg.variables else self.variables | arg.variables

    @property
    def is_formula(self) -> bool:
        return self.op not in OPERATIONS

    def __add__(self, other: Term | Rational) -> Term:
        return make_term(Op.ADD, self, as_term(other))

    def __mul__(self, other: Term | Rational) -> Term:
        return make_term(Op.MUL, self, as_term(other))

    def __neg__(self) -> Term:
        return number(-1) * self if self.value is None else number(-self.value)

    def __sub__(self, other: Term | Rational) -> Term:
        return self + -as_term(other)

    def __truediv__(self, other: Term | Rational) -> Term:
        return self * make_term(Op.INV, as_term(other))

    def __pow__(self, other: Term | Rational) -> Term:
        return make_term(Op.POW, self, as_term(other))


_interned: WeakValueDictionary[tuple[Op, str, tuple[Term, ...]], Term] = WeakValueDictionary()


def parse_operator(name: str) -> Op:
    require(name in Op, "there is no operator {!r}", name)
    return Op(name)


def make_term(op: Op, *args: Term, label: str = "") -> Term:
    """Validate a node and return its interned `Term`."""
    term = _interned.get((op, label, args))
    if term is None:
        require(_ARITY[op] in (None, len(args)), "'{}' with {} arguments is no term", op, len(args))
        require(bool(label) == (op in _LABELED_OPERATORS), "'{}' has a misplaced name: label={!r}", op, label)
        require(
            op not in (Op.RECURSION, Op.DEFINED) or len(args) >= 3,
            "a recursion lacks its limits or start: {} arguments",
            len(args),
        )
        require(
            all(arg.is_formula == (op in CONNECTIVES) for arg in args), "a term and a formula are mixed up in '{}'", op
        )
        if op == Op.NOT:
            require(
                args[0].op not in (Op.LT, Op.LE, Op.NOT), "a negation of '{}' is not in its simplest form", args[0].op
            )
        if len(args) > (MAX_FACTORS if op == Op.MUL else MAX_ARGUMENTS):
            raise SizeLimitError(f"'{op}' has too many arguments: {len(args)}")
        term = Term(Op(op), args, label)
        if term.depth > MAX_DEPTH or term.size > MAX_SIZE:
            raise SizeLimitError(f"a term is too large: depth={term.depth}, size={term.size}")
        with intern_lock:  # two threads must get the same object
            term = _interned.setdefault((op, label, args), term)
    return term


def number(value: Rational) -> Term:
    value = fmpq(value)
    if value.height_bits() > MAX_BITS:
        raise SizeLimitError(f"a number has too many digits: {value.height_bits()} bits")
    return make_term(Op.NUMBER, label=str(value))


def variable(name: str) -> Term:
    return make_term(Op.VARIABLE, label=name)


def as_term(value: Term | Rational) -> Term:
    return value if isinstance(value, Term) else number(value)


def exp(x: Term) -> Term:
    return make_term(Op.EXP, x)


def log(x: Term) -> Term:
    return make_term(Op.LOG, x)


def lt(left: Term | Rational, right: Term | Rational) -> Term:
    return make_term(Op.LT, as_term(left), as_term(right))


def le(left: Term | Rational, right: Term | Rational) -> Term:
    return make_term(Op.LE, as_term(left), as_term(right))


def eq(left: Term | Rational, right: Term | Rational) -> Term:
    return make_term(Op.EQ, as_term(left), as_term(right))


def ne(left: Term | Rational, right: Term | Rational) -> Term:
    return negation(eq(left, right))


def is_integer(x: Term) -> Term:
    return make_term(Op.INT, x)


def either(*formulas: Term) -> Term:
    return make_term(Op.OR, *formulas)


def negation(formula: Term) -> Term:
    if formula.op in (Op.LT, Op.LE):
        return make_term(Op.LE if formula.op == Op.LT else Op.LT, *reversed(formula.args))
    return formula.args[0] if formula.op == Op.NOT else make_term(Op.NOT, formula)


def sum_term(summands: Sequence[Term]) -> Term:
    return make_term(Op.ADD, *summands) if len(summands) > 1 else summands[0] if summands else ZERO


def product_term(factors: Sequence[Term]) -> Term:
    return make_term(Op.MUL, *factors) if len(factors) > 1 else factors[0] if factors else ONE


ZERO, ONE, PI, FALSE = number(0), number(1), make_term(Op.PI), either()


def get_rational(term: Term) -> fmpq:
    """The value of `term`, which must be a numeral."""
    require(term.value is not None, "a number is needed, but {} is not a rational numeral", term)
    return cast("fmpq", term.value)


def get_integer_value(term: Term) -> int | None:
    """The value of an integer numeral, or None for any other term."""
    return int(term.value.p) if term.value is not None and term.value.q == 1 else None


def list_subterms(roots: Iterable[Term], should_descend: Callable[[Term], bool] = lambda _: True) -> list[Term]:
    """Each subterm once, in post-order, without descending into those for which `should_descend` is false."""
    visited: dict[Term, None] = {}
    stack = [(root, False) for root in roots][::-1]
    while stack:
        term, is_expanded = stack.pop()
        if term in visited:
            continue
        if is_expanded or not term.args or not should_descend(term):
            visited[term] = None
        else:
            stack.append((term, True))
            stack.extend((arg, False) for arg in reversed(term.args))
    return list(visited)


def fold_term[Value](root: Term, combine: Callable[[Term, list[Value]], Value]) -> Value:
    """Compute a value for each subterm from the values of its arguments."""
    values: dict[Term, Value] = {}
    for term in list_subterms([root]):
        values[term] = combine(term, [values[arg] for arg in term.args])
    return values[root]


def substitute_variables(root: Term, values: Mapping[str, Term]) -> Term:
    """Replace the variables named in `values`, simultaneously."""
    images: dict[Term, Term] = {}
    for term in list_subterms([root], lambda term: not term.variables.isdisjoint(values)):
        if term.op == Op.VARIABLE:
            images[term] = values.get(term.label, term)
        elif not term.variables.isdisjoint(values):
            images[term] = make_term(term.op, *(images.get(arg, arg) for arg in term.args), label=term.label)
    return images.get(root, root)


def list_domain_conditions(roots: Iterable[Term]) -> list[Term]:
    """The conditions under which every subterm has a value, innermost first."""
    return list(dict.fromkeys(condition for term in list_subterms(roots) for condition in _list_node_conditions(term)))


def _list_node_conditions(term: Term) -> list[Term]:
    if term.op == Op.INV:
        return [ne(term.args[0], 0)]
    if term.op == Op.LOG:
        return [lt(0, term.args[0])]
    if term.op == Op.RECURSION:
        low, high = term.args[:2]
        limits = [is_integer(limit) for limit in (low, high) if get_integer_value(limit) is None]
        return [*limits, le(low, high + 1), make_term(Op.DEFINED, *term.args, label=term.label)]
    if term.op != Op.POW:
        return []
    base, exponent = term.args
    if exponent.value is None:
        return [either(le(0, base), is_integer(exponent)), either(ne(base, 0), le(0, exponent))]
    if exponent.value.q == 1:
        return [ne(base, 0)] if exponent.value < 0 else []
    return [lt(0, base) if exponent.value < 0 else le(0, base)]
