"""Refusal of token sequences that the grammar would read in one way and a mathematician in another."""

import re
from collections.abc import Sequence

from exactstab.syntax.lexer import OPERAND_STARTS, Token, TokenizedFormula

_SIGNS = ("+", "-")
_PART_REMEDY = "Write max(x, 0) or max(-x, 0) for a positive or negative part, or rename the variable."
_UNSUPPORTED_OPERATORS = {
    "=>": "Write >=. For an implication, give its premise as a hypothesis.",
    "=<": "Write <=.",
    "<>": "Write !=.",
    "/=": "Write !=.",
    "//": "Write floor(a/b).",
    **dict.fromkeys(("<<", ">>"), "Write out a constant, or claim f = O(g)."),
    "->": "For an implication, give its premise as a hypothesis. For a limit, state an explicit bound.",
}


def check_tokens(source: TokenizedFormula) -> None:
    """Raise `InputError` at the first ambiguous token of `source`."""
    start, end = Token("start", "", 0, 0), source.tokens[-1]
    tokens = [start, start, *source.tokens, end, end, end]
    has_factorial = any(
        t.kind in ("!", "binom") or t.text in ("factorial", "prod", "product", "binom", "binomial") for t in tokens
    )
    for index in range(2, len(tokens) - 4):
        before, token, after = tokens[index - 2 : index], tokens[index], tokens[index + 1 : index + 5]
        if token.kind == "!=":
            message = _check_not_equal(before, token, after, has_factorial)
        else:
            message = (
                _check_unsupported(before[-1], token, after)
                or _check_decoration(before[-1], token, after)
                or _check_number(before[-1], token, after)
                or _check_bracket(before[-1], token, after)
            )
        if message:
            source.reject_position(token.start, message)


def _are_adjacent(left: Token, right: Token) -> bool:
    return left.end == right.start


def _check_not_equal(before: Sequence[Token], token: Token, after: Sequence[Token], has_factorial: bool) -> str | None:
    """x!=0 and x!=y say "differs", but (n+1)!=(n+1)*n! is an equation."""
    last, is_atom = before[-1], after[1].kind in ("end", ",", "and")
    if token.text != "!=" or not _are_adjacent(last, token) or (is_atom and after[0].text == "0"):
        return None
    is_count = last.text in ("n", "m", "k", "N", "i", "j", "d", "r") and not is_atom
    is_numeral = last.kind == "number" and before[0].kind != "^"
    if has_factorial or is_count or is_numeral or last.kind == ")" or not _are_adjacent(token, after[0]):
        return "This could be a factorial. Write n! = m, or n != m with a space on each side."
    return None


def _check_unsupported(last: Token, token: Token, after: Sequence[Token]) -> str | None:
    """Common notation that the grammar lacks, for which the parser would only name the token that it expected."""
    kinds = [following.kind for following in after]
    if remedy := _UNSUPPORTED_OPERATORS.get(operator := token.text + after[0].text):
        return f"{operator} is not supported. {remedy}"
    if token.kind == "function":
        if token.text == "log" and next((kind for kind in kinds if kind not in ("^", "{")), "") == "*":
            return "The iterated logarithm log* is not supported. Let a variable stand for its value."
        if token.text in ("min", "max") and kinds[0] == "_":
            return f"{token.text} over a set is not supported. State the claim for every element, given its range."
    if token.kind == "{" and kinds[0] == "<=":
        return r"This notation for a sum of binomial coefficients is not supported. Write \sum_{k=0}^d \binom{n}{k}."
    if last.kind == "in":
        if token.kind in ("{", "\\{"):
            return "A set in braces is not supported. For consecutive integers, write 'x in Z', and '0 <= x <= 1'."
        if token.kind == "]":
            return "Reversed brackets are not supported. Write an open end with a round bracket, as in (0, 1]."
        if re.fullmatch("[RZN]_", token.text) or (token.text in ("R", "Z", "N") and kinds[0] in ("^", "_")):
            return (
                "A set with a subscript or a superscript is not supported: every variable is one number. "
                "Write 'x in R' or 'x in Z', and a bound such as 'x >= 0' or 'x > 0'."
            )
    return None


def _check_decoration(last: Token, token: Token, after: Sequence[Token]) -> str | None:
    """Signs and stars that belong to a name, as in x^+, x_-, x+ and f*."""
    following = after[0]
    if token.kind == "name" and token.text.endswith("_"):
        return f"The subscript of {token.text} is not a letter or a digit. {_PART_REMEDY}"
    if token.kind in ("^", "_"):
        is_grouped = following.kind in ("{", "(")
        sign, operand = after[is_grouped], after[is_grouped + 1]
        is_detached = not is_grouped and (sign.kind == "+" or not _are_adjacent(sign, operand))
        if sign.kind in _SIGNS and (is_detached or operand.kind not in OPERAND_STARTS):
            return f"This sign could be a decoration. {_PART_REMEDY} For a power, write x^(-a)."
    is_suffix = last.kind in ("name", ")") and _are_adjacent(last, token)
    is_spaced = not _are_adjacent(token, following)
    if token.text in ("*", "∗") and last.kind == "name":
        is_sign_spaced = following.kind in _SIGNS and not _are_adjacent(following, after[1])
        is_applied = last.text in ("f", "g", "h") and [t.kind for t in after[:3]] == ["(", "name", ")"]
        if is_sign_spaced or (is_suffix and (is_spaced or is_applied or following.kind not in OPERAND_STARTS)):
            return f"This star could be part of a name. Write {last.text}^*; for a product, a*b or a*(-b)."
    if token.kind in _SIGNS and following.kind in _SIGNS:
        if is_suffix and is_spaced:
            return f"This sign could be a decoration. {_PART_REMEDY}"
        if not is_spaced and token.kind != following.kind and not _are_adjacent(following, after[1]):
            return "This could mean plus or minus. State each case separately, or write a + (-b)."
    return None


def _check_number(last: Token, token: Token, after: Sequence[Token]) -> str | None:
    if token.kind != "number":
        return None
    if re.match(r"0[0-9]", token.text) and last.kind == ",":
        return "The comma could be part of a number. Write 1000 or 0.05, with no comma."
    if re.fullmatch(r"[2-9][eE]\+[0-9]|2e-1", token.text) or (
        token.text == "1" and after[0].text in ("e", "E") and _are_adjacent(token, after[0]) and last.kind != "frac"
    ):
        return "This could be a power of ten or a multiple of e. Write 2*10^3, or 2*e + 3."
    if last.kind != "^" and re.match(r"[xX]10\^", "".join(following.text for following in after)):
        return "This x could be a variable or a multiplication sign. Write 2*10^3, or 2*x*10^3."
    if token.text.startswith(".") and last.kind in ("name", ")", "!"):
        return "This period could be a product or a decimal point. Write a*2, or a*0.2."
    if last.kind == "^" and token.text == "1" and after[0].kind == "/":
        return "The slash could be in the exponent or after it. Write x^(1/2)."
    return None


def _check_bracket(last: Token, token: Token, after: Sequence[Token]) -> str | None:
    kinds = [following.kind for following in after]
    if token.kind == "<" and kinds == ["name", ",", "name", ">"]:
        if _are_adjacent(token, after[0]) and _are_adjacent(after[2], after[3]):
            return "An inner product is not supported. Let a variable stand for it."
    if token.kind == "(" and kinds[:2] == ["number", ")"]:
        is_leading = last.kind == "start" and kinds[2] in OPERAND_STARTS and not _are_adjacent(*after[1:3])
        is_operand = last.kind == "and" or (last.kind in ("number", ")", "}") and not _are_adjacent(last, token))
        if is_leading or (is_operand and kinds[2] == "end"):
            return "This could be an equation number or a factor. Remove it, or write * for a product."
    return None
