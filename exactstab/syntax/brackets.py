"""Refusal of brackets and commas that could mean something other than grouping and separation."""

import re
from collections.abc import Sequence

from flint import fmpq

from exactstab.kernel.logic.terms import Op, Term
from exactstab.syntax.cursor import Cursor
from exactstab.syntax.lexer import Token
from exactstab.syntax.symbol_table import RELATIONS

_SUMMAND_STARTS = ("end", "+", ",", "and", "(", *RELATIONS)
_SUMMAND_ENDS = ("end", "+", "-", ",", "and", ")", *RELATIONS)
_OTHER_MEANINGS = {
    "[": "an integer part, an index or a set. Write floor(x)",
    "\\{": "a fractional part or a set. Write x - floor(x)",
    "{": "a fractional part or a set. Write x - floor(x)",
}


def check_grouping(cursor: Cursor, previous: Token, opening: Token, inside: Term) -> None:
    """Square brackets and visible braces group only where removing them would change the term.

    `previous` is the token before `opening`, and `cursor` is after the closing bracket.
    """
    if opening.kind not in _OTHER_MEANINGS:
        return
    is_factor = previous.kind not in _SUMMAND_STARTS or cursor.next.kind not in _SUMMAND_ENDS
    if opening.kind == "{":
        is_grouping = bool(inside.args) or cursor.source.has_commands or previous.kind in ("^", "_", "function")
    elif inside.op == Op.ADD and not _is_rounding(inside):
        is_grouping = is_factor
    else:
        is_nested = "(" in cursor.text[opening.end : cursor.last.start]
        is_base = cursor.next.kind == "^" and not (inside.op == Op.MUL and _has_numeral_divisor(inside))
        is_grouping = bool(inside.args) and (previous.kind == "/" or is_base or (is_nested and is_factor))
    if not is_grouping:
        cursor.reject_token(
            opening, f"These brackets could mean {_OTHER_MEANINGS[opening.kind]}, or use round brackets."
        )


def _is_rounding(term: Term) -> bool:
    """Whether `term` is x + 1/2, whose integer part is the integer nearest to x."""
    return len(term.args) == 2 and not term.args[0].args and term.args[1].value == fmpq(1, 2)


def _has_numeral_divisor(product: Term) -> bool:
    return any(factor.op == Op.INV and factor.args[0].value is not None for factor in product.args)


def check_arguments(cursor: Cursor, function: Token, opening: Token, args: Sequence[Term]) -> None:
    """Check the arguments of a built-in `function`. `cursor` is after the closing bracket."""
    name = function.text
    is_extremum = name in ("min", "max")
    if is_extremum and len(args) == 1:
        cursor.reject_token(function, f"{name} of one argument could range over a set. Write {name}(a, b).")
    if len(args) > 1 + is_extremum and name in ("log", "min", "max"):
        is_usual_base = name == "log" and args[0].variables and args[1].value in (2, 10)  # as in log(n+1,2)
        pattern = rf"(?<![\w.^/]){'0' if is_usual_base else '[0-9]+'}(,)[0-9]"
        if comma := re.compile(pattern).search(cursor.text, opening.end, cursor.last.start):
            cursor.source.reject_position(
                comma.start(1), "This comma could be part of a number. Write 0.5 or 1000, or put a space after it."
            )
    if name == "log" and len(args) == 2 and (opening.kind == "[" or (args[1].variables and args[0].value)):
        cursor.reject_token(function, "Either argument could be the base. Write log(x)/log(base).")
    if name == "exp" and cursor.text[function.start] == "E":
        if opening.kind != "(" or any(variable[0].isupper() for variable in args[0].variables):
            cursor.reject_token(
                function, "Exp could be an expectation, which is not supported. Write exp for the exponential."
            )
