"""Conversion of Python numbers and sympy expressions to terms."""

from numbers import Rational
from typing import Any

from flint import fmpq

from exactstab.errors import InputError
from exactstab.kernel.logic.notation import NAME
from exactstab.kernel.logic.terms import (
    PI,
    Op,
    Term,
    is_integer,
    le,
    log,
    lt,
    make_term,
    ne,
    number,
    product_term,
    sum_term,
    variable,
)
from exactstab.runtime.rationals import parse_short_float, to_flint
from exactstab.syntax.identifiers import Spellings
from exactstab.syntax.joined_names import has_subscript_index
from exactstab.syntax.symbol_table import EULER, FUNCTIONS, RELATIONS, SERIES

_MAX_DEPTH = 100
_ASSUMPTIONS = {
    "commutative",
    "finite",
    "real",
    "integer",
    "even",
    "odd",
    "positive",
    "negative",
    "nonnegative",
    "nonpositive",
    "nonzero",
}


class SympyConverter:
    def __init__(self, spellings: Spellings) -> None:
        self._spellings = spellings
        self.assumptions: list[Term] = []
        """The hypotheses that the symbols converted so far imply."""

    def convert_formulas(self, source: Any) -> list[Term]:
        _check_type(source)
        if type(source).__name__ == "And":
            return [formula for arg in source.args for formula in self.convert_formulas(arg)]
        if not getattr(source, "is_Relational", False):
            raise InputError(f"{source} is not a comparison. Use <, <=, sympy.Eq or sympy.Ne, joined by &.")
        return [RELATIONS[source.rel_op.replace("==", "=")](*map(self._convert_node, source.args))]

    def convert_term(self, source: Any) -> Term:
        if isinstance(source, float):
            return _convert_float(source)
        if isinstance(source, Rational) and not isinstance(source, bool):
            return number(fmpq(int(source.numerator), int(source.denominator)))
        _check_type(source)
        return self._convert_node(source)

    def _convert_node(self, node: Any, depth: int = 0) -> Term:
        kind = type(node).__name__
        if depth > _MAX_DEPTH:
            raise InputError(f"An expression is nested more than {_MAX_DEPTH} deep, the limit. Split it.")
        if node.is_Symbol:
            return self._convert_symbol(node)
        if node.is_Rational:
            return number(fmpq(node.p, node.q))
        if node.is_Float:
            if node._prec > 53 or (node and not 1e-300 < abs(float(node)) < 1e300):
                raise InputError(f"The float {node} may have been rounded. Write sympy.Rational('{node}').")
            return _convert_float(node)
        if kind in ("Exp1", "Pi"):
            return PI if kind == "Pi" else EULER
        if kind in ("Sum", "Product"):
            return self._convert_series(node, depth)
        function = (type(node).__module__ or "").startswith("sympy.functions") and FUNCTIONS.get(kind.lower())
        if not (function or node.is_Add or node.is_Mul or node.is_Pow):
            if node.is_Function:
                raise InputError(f"The function {kind} is not supported. Let a symbol stand for {node}.")
            raise InputError(f"{node} is not supported. See docs/reference/formulas.md for what is.")
        args = [self._convert_node(arg, depth + 1) for arg in node.args]
        if function:
            return log(args[0]) / log(args[1]) if kind == "log" and args[1:] else function.build(*args)
        if node.is_Pow:
            return make_term(Op.INV, args[0]) if args[1].value == -1 else args[0] ** args[1]
        return sum_term(args) if node.is_Add else product_term(args)

    def _convert_series(self, node: Any, depth: int) -> Term:
        """Convert a Sum or a Product. The assumptions on its index symbols are not hypotheses."""
        inner = SympyConverter(self._spellings)
        term = inner._convert_node(node.function, depth + 1)
        for index, *limits in node.limits:
            low, high = (inner._convert_node(limit, depth + 1) for limit in limits)
            name = inner._convert_node(index).label
            for indexed in sorted(term.variables):
                if has_subscript_index(indexed, name):
                    raise InputError(f"{indexed} is one variable, which does not change with {name}. Rename it.")
            term = SERIES[type(node).__name__.lower()](term, name, low, high)
        self.assumptions += [formula for formula in inner.assumptions if formula.variables <= term.variables]
        return term

    def _convert_symbol(self, node: Any) -> Term:
        if node.is_Dummy or node.name in ("e", "E") or not NAME.fullmatch(node.name.removeprefix("\\")):
            raise InputError(f"The symbol {node} cannot be a variable. Give it a plain name other than e or E.")
        x = variable(self._spellings.canonicalize_name(node.name.removeprefix("\\")))
        if self._spellings.sympy_symbols.setdefault(x.label, node) != node:
            raise InputError(f"Two different sympy symbols are named {x.label}. Use one of them throughout.")
        assumed = {
            "integer": is_integer(x),
            "even": is_integer(x / 2),
            "odd": is_integer((x + 1) / 2),
            "positive": lt(0, x),
            "negative": lt(x, 0),
        }
        if not (node.is_positive or node.is_negative):
            assumed |= {"nonnegative": le(0, x), "nonpositive": le(x, 0), "nonzero": ne(x, 0)}
        if not all(value is None or (value and name in _ASSUMPTIONS) for name, value in node._assumptions_orig.items()):
            raise InputError(f"The symbol {node} assumes more than a sign or being an integer. Use a plain one.")
        self.assumptions += [formula for name, formula in assumed.items() if getattr(node, f"is_{name}")]
        return x


def _check_type(source: object) -> None:
    if type(source).__name__ in ("BooleanTrue", "BooleanFalse", "bool"):
        raise InputError(
            f"The relation has already been evaluated to {source}, by Python or sympy, which can err. "
            "Pass it as text, or as sympy.Le(a, b, evaluate=False) or sympy.Eq(a, b, evaluate=False)."
        )
    if not hasattr(source, "free_symbols"):
        raise InputError(f"{source!r} is not a formula. Pass text, such as 'x >= 0', or a sympy relation.")


def _convert_float(value: float) -> Term:
    return number(to_flint(parse_short_float(float(value))))
