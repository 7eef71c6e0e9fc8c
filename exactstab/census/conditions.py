"""Conditions such as `littlestone > vc + 1 and not extremal`. Their syntax tree is interpreted, never executed."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise, product
from math import ceil, comb, floor
from typing import Any

from exactstab.census.names import TITLES
from exactstab.dimensions.names import parse_name
from exactstab.errors import InputError

_MAX_LENGTH, _MAX_DEPTH, _MAX_BITS = 1000, 100, 10_000
_SPELLINGS = {"^": "**", "&&": " and ", "||": " or ", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-"}
_SPELLINGS |= {name.replace("_", "-"): name for name in sorted(TITLES, key=len, reverse=True)}
_BOOLEAN_LITERALS = {"true": 1, "false": 0}


def _require_integer(number: Fraction) -> int:
    if number.denominator != 1:
        raise ArithmeticError
    return number.numerator


def _compute_power(base: Fraction, exponent: Fraction) -> Fraction:
    if abs(exponent) * (base.numerator * base.denominator).bit_length() > _MAX_BITS:
        raise InputError(f"A power in the condition has over {_MAX_BITS:,} bits. Use smaller numbers.")
    return base ** _require_integer(exponent)


def _compute_binomial(n: Fraction, k: Fraction) -> int:
    if n > _MAX_BITS:
        raise InputError(f"A binomial in the condition is of more than {_MAX_BITS:,}. Use smaller numbers.")
    if n < 0:
        raise ArithmeticError
    return comb(_require_integer(n), _require_integer(k)) if k >= 0 else 0


_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _compute_power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}
_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("abs", 1): abs,
    ("floor", 1): floor,
    ("ceil", 1): ceil,
    ("binomial", 2): _compute_binomial,
}
"""By name and argument count."""

type _Evaluator = Callable[[Mapping[str, int]], Any]


class Condition:
    """Arithmetic is exact, and a property counts as 1 or 0."""

    def __init__(self, text: str) -> None:
        if len(text) > _MAX_LENGTH:
            raise InputError(f"The condition has more than {_MAX_LENGTH:,} characters, the limit. Shorten it.")
        self.text = " ".join(text.split())
        self.names: list[str] = []
        source = self.text.lower()
        for spelling, replacement in _SPELLINGS.items():
            source = source.replace(spelling, replacement)
        self._source = re.sub(r"(?<![<>=!])=(?!=)", "==", re.sub("!(?!=)", " not ", source)).strip()
        try:
            tree = ast.parse(self._source, mode="eval").body
        except SyntaxError, ValueError, MemoryError, RecursionError:
            example = "littlestone > vc + 1 and not extremal"
            raise InputError(f"Cannot read the condition {self.text!r}. Write it like {example!r}.") from None
        self._evaluator = self._compile_node(tree, 0)

    def evaluate_on_bounds(self, bounds: Mapping[str, tuple[int, int]]) -> bool | None:
        """None unless it has one truth value for all the values that the bounds allow."""
        ranges = (range(bounds[name][0], bounds[name][1] + 1) for name in self.names)
        try:
            truth_values = {
                bool(self._evaluator(dict(zip(self.names, each, strict=True)))) for each in product(*ranges)
            }
        except ArithmeticError:  # such as a division by zero
            return None
        return truth_values.pop() if len(truth_values) == 1 else None

    def _compile_node(self, node: ast.expr, depth: int) -> _Evaluator:
        if depth > _MAX_DEPTH:
            raise InputError(f"The condition is nested more than {_MAX_DEPTH} deep, the limit. Shorten it.")
        text = ast.get_source_segment(self._source, node) or ""

        def compile_call(function: Callable[..., Any], *operands: ast.expr) -> _Evaluator:
            terms = [self._compile_node(operand, depth + 1) for operand in operands]
            return lambda numbers: function(*(Fraction(term(numbers)) for term in terms))

        match node:
            case ast.Constant() if re.fullmatch(r"\d+\.?\d*|\.\d+", text):
                return lambda _: Fraction(text)
            case ast.Name(identifier) if identifier in _BOOLEAN_LITERALS:
                return lambda _: _BOOLEAN_LITERALS[identifier]
            case ast.Name(identifier):
                self.names = list(dict.fromkeys([*self.names, parse_name(identifier, TITLES)]))
                return operator.itemgetter(identifier)
            case ast.BoolOp(connective, parts):
                terms = [self._compile_node(part, depth + 1) for part in parts]
                combine = all if isinstance(connective, ast.And) else any
                return lambda numbers: combine(term(numbers) for term in terms)
            case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
                return compile_call(_OPERATORS[type(sign)], operand)
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                return compile_call(_OPERATORS[type(sign)], left, right)
            case ast.Compare(left, signs, rights) if all(type(sign) in _OPERATORS for sign in signs):
                tests = [_OPERATORS[type(sign)] for sign in signs]
                return compile_call(
                    lambda *v: all(t(*p) for t, p in zip(tests, pairwise(v), strict=True)), left, *rights
                )
            case ast.Call(ast.Name("min" | "max" as identifier), [_, _, *_] as operands, []):
                return compile_call(min if identifier == "min" else max, *operands)
            case ast.Call(ast.Name(identifier), operands, []) if function := _FUNCTIONS.get(
                (identifier, len(operands))
            ):
                return compile_call(function, *operands)
        raise InputError(
            f"A condition cannot hold {text!r}. Use decimals, + - * / // % ^, comparisons, and, or, not, "
            "min, max, abs, floor, ceil and binomial; write a logarithm as a power on the other side."
        )
