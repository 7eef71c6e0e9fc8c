"""Definitions by recursion on an integer. Sums, products, factorials and binomials are all such.

The term recursion(low, high, start, *parameters) is `start` if high < low. Otherwise it is its step, taken
at the index `high` from the same term at high - 1. The formula `defined`, with the same label and arguments,
says that each of those steps has a value.

The step is encoded in the label, and all that it takes from outside is an argument. So no term binds a
variable, and to every rule but `Unfold` a recursion is one more function of its arguments.
"""

from collections.abc import Iterable
from functools import lru_cache

import msgspec

from exactstab.kernel.errors import Rejected, require
from exactstab.kernel.logic.terms import (
    ONE,
    ZERO,
    Op,
    Term,
    list_domain_conditions,
    list_subterms,
    make_term,
    parse_operator,
    substitute_variables,
    variable,
)

MAX_LABEL = 2**16
RECURSIVE = (Op.RECURSION, Op.DEFINED)

# These three labels are serialized in certificates, and must not change.
INDEX, PREVIOUS = variable("the index"), variable("the previous value")
_PARAMETER = "a parameter"
_PostfixStep = list[tuple[str, int, str]]  # operation, number of arguments, label


def define_recursion(step: Term, index: str, low: Term, high: Term, start: Term) -> Term:
    """The recursion whose step is a term in `PREVIOUS` and the variable `index`."""
    bound_labels = {index: INDEX.label, PREVIOUS.label: PREVIOUS.label}
    postfix: _PostfixStep = []
    parameters, stack = [], [step]
    while stack:
        term = stack.pop()
        if term.variables.isdisjoint(bound_labels):
            postfix.append((Op.VARIABLE, 0, _PARAMETER))
            parameters.append(term)
        else:
            postfix.append((term.op, len(term.args), bound_labels[term.label] if not term.args else term.label))
            stack += term.args
    label = msgspec.json.encode(postfix[::-1]).decode()
    return make_term(Op.RECURSION, low, high, start, *parameters[::-1], label=label)


@lru_cache(maxsize=1024)
def _parse_step(label: str, argument_count: int) -> Term:
    require(len(label) <= MAX_LABEL, "the step of a recursion is too long: {} characters", len(label))
    try:
        postfix = msgspec.json.decode(label, type=_PostfixStep)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Rejected(f"the step of a recursion is malformed: {error}") from None
    stack: list[Term] = []
    argument_index = 3  # of the next parameter among the arguments
    for op, arity, name in postfix:
        require(
            op not in (Op.NUMBER, Op.PI) and 0 <= arity <= len(stack),
            "the step of a recursion is malformed: op={!r}, arity={}",
            op,
            arity,
        )
        if op == Op.VARIABLE and name not in (INDEX.label, PREVIOUS.label):
            require(name == _PARAMETER, "the step of a recursion has a free variable {!r}", name)
            name, argument_index = str(argument_index), argument_index + 1
        first = len(stack) - arity
        stack[first:] = [make_term(parse_operator(op), *stack[first:], label=name)]
    require(
        len(stack) == 1 and not stack[0].is_formula, "the step of a recursion is not one term: label={!r:.200}", label
    )
    require(
        argument_index == argument_count,
        "a recursion has the wrong number of arguments: {}, expected {}",
        argument_count,
        argument_index,
    )
    return stack[0]


def get_step(node: Term) -> Term:
    """A term in `INDEX`, `PREVIOUS`, and a variable for each parameter, named by its argument index."""
    require(node.op in RECURSIVE, "a recursion is needed, got {}", node)
    return _parse_step(node.label, len(node.args))


def replace_upper_limit(node: Term, high: Term, op: Op | None = None) -> Term:
    """The same recursion, stopped at `high`."""
    return make_term(op or node.op, node.args[0], high, *node.args[2:], label=node.label)


def instantiate_step(part: Term, node: Term, index: Term, previous: Term) -> Term:
    """Substitute `index`, `previous` and the parameters of `node` into `part`, a subterm of its step."""
    parameters = {str(argument_index): arg for argument_index, arg in enumerate(node.args)}
    return substitute_variables(part, parameters | {INDEX.label: index, PREVIOUS.label: previous})


def unfold_last_step(node: Term) -> tuple[Term, list[Term]]:
    """The step at `high`, and the conditions for it and all before it to have values."""
    step, high = get_step(node), node.args[1]
    previous = replace_upper_limit(node, high - 1, Op.RECURSION)
    value, *conditions = (
        instantiate_step(part, node, high, previous) for part in (step, *list_domain_conditions([step]))
    )
    return value, [replace_upper_limit(node, high - 1, Op.DEFINED), *conditions]


def collect_function_names(roots: Iterable[Term]) -> set[str]:
    """The unknown functions and constants, those in the steps of recursions included."""
    names, pending = set(), list(roots)
    while pending:
        terms = list_subterms(pending)
        names |= {term.label for term in terms if term.op == Op.APPLY}
        pending = [get_step(term) for term in terms if term.op in RECURSIVE]
    return names


def summation(summand: Term, index: str, low: Term, high: Term) -> Term:
    return define_recursion(PREVIOUS + summand, index, low, high, ZERO)


def product(factor: Term, index: str, low: Term, high: Term) -> Term:
    return define_recursion(PREVIOUS * factor, index, low, high, ONE)


def factorial(n: Term) -> Term:
    return product(INDEX, INDEX.label, ONE, n)


def binomial(n: Term, k: Term) -> Term:
    """n (n - 1) ... (n - k + 1) / k!, for any real n."""
    index = "_" * (1 + max(map(len, n.variables), default=0))
    return product(make_term(Op.ADD, n, -variable(index), ONE) / variable(index), index, ONE, k)
