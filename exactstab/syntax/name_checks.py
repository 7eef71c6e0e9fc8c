"""Refusal of a name that could be a function, an operator or a label instead of a number."""

import re

from exactstab.kernel.logic.terms import Op, Term
from exactstab.syntax.cursor import Cursor
from exactstab.syntax.joined_names import LETTER_NAMES
from exactstab.syntax.lexer import OPERAND_STARTS, Token
from exactstab.syntax.unsupported_functions import RESERVED_FUNCTION, describe_application, is_known_function

ARGUMENT_BRACKETS = ("(", "[", "\\{")

_MAX_EXPONENT_TOKENS = 20
_VECTOR = re.compile(r"(?:[A-Za-z]|theta|phi)(?:_\w+)?'*")
_POLICY = re.compile(r"pi(?:[_'].*)?")
_FUNCTION_OF_POLICY = re.compile(r"(?:[A-Zdqrv]|mu|rho)(?:_\w+)?'*")


def check_operand(cursor: Cursor, token: Token) -> None:
    """Check the undeclared name `token`, the last one consumed, and record its use in `cursor.spellings`."""
    name = token.text
    following = "" if _is_latex_argument(cursor) else _find_token_after_exponent(cursor).kind
    is_before_operand = following in OPERAND_STARTS and following != "|"
    _check_function(cursor, token, is_before_operand)
    _check_euler(cursor, token, is_before_operand)
    _check_prime(cursor, token)
    if message := _check_superscript(cursor, token):
        cursor.spellings.pending_errors.setdefault(name, message)
    elif following in ARGUMENT_BRACKETS and name != "e":
        cursor.spellings.pending_errors.setdefault(name, describe_application(name))
    elif name == "Delta" and cursor.next.kind == "name":
        message = r"Delta could be a difference operator or a factor. Write \Delta \cdot x, or rename \Delta x."
        cursor.spellings.pending_errors.setdefault(name, message)
    else:
        cursor.spellings.operand_names.add(name)


def check_application(cursor: Cursor, name: Token, exponent: Term | None, opening: Token, factor: Term) -> None:
    """n(n+1) is a product if n stands alone elsewhere. f(x), f(x)^2 and f^{-1}(x + 1) never are.

    `factor` starts at the bracket `opening`, which follows `name` and its `exponent`, if any.
    """
    inside = factor.args[0] if factor.op == Op.POW else factor
    if exponent is not None:
        is_product = inside.op != Op.VARIABLE and exponent.value != -1
    else:
        is_product = inside.op == Op.ADD or (factor.op == Op.POW and inside.op != Op.VARIABLE)
    if opening.kind == "[" and not cursor.is_latex and opening.start == name.end:
        cursor.reject_token(opening, f"This could be an index or a factor. Write {name.text}_1, or a*(b).")
    if not is_product:
        cursor.reject_token(name, describe_application(name.text))


def _is_latex_argument(cursor: Cursor) -> bool:
    """Whether the last name is an unbraced argument, as n is in x^n(1 - x) and \\frac1n(a + b)."""
    previous = cursor.get_token(-2)
    is_denominator = cursor.get_token(-3).kind in ("frac", "binom")
    is_argument = previous.kind in ("^", "_", "frac") or previous.text == "sqrt" or is_denominator
    return cursor.is_latex and is_argument and previous.kind != "{"


def _find_token_after_exponent(cursor: Cursor) -> Token:
    """Return the next token, or the one after the exponent that begins there."""
    if cursor.next.kind == "^":
        depth = 0
        for offset in range(1, _MAX_EXPONENT_TOKENS):
            kind = cursor.get_token(offset).kind
            depth += (kind in ("(", "{")) - (kind in (")", "}"))
            if not depth and kind != "-":
                return cursor.get_token(offset + 1) if kind in (")", "}", "name", "number") else cursor.next
    return cursor.next


def _check_prime(cursor: Cursor, token: Token) -> None:
    """Reject the quadratic forms x'x and x'Ax."""
    factors = (cursor.next.text, cursor.get_token(1).text)
    if token.text.endswith("'") and cursor.next.kind == "name" and token.text[:-1] in factors:
        cursor.reject_token(token, "This prime could be a transpose, which is not supported. Write * for a product.")


def _check_function(cursor: Cursor, token: Token, is_before_operand: bool) -> None:
    name = token.text
    stem = name.partition("_")[0].rstrip("'")
    is_applied = cursor.next.kind in ARGUMENT_BRACKETS
    if name.lower() == "inf" and not is_before_operand:
        cursor.reject_token(token, f"{name} is not a real number. Write oo at the end of an interval.")
    if (
        RESERVED_FUNCTION.fullmatch(name)
        or re.match(r"log_[0-9]", name)
        or (is_known_function(name) and (is_before_operand or _is_opening_bar(cursor)))
        or (is_applied and ((len(stem) > 1 and stem not in LETTER_NAMES) or name in ("o", "O_tilde")))
    ):
        cursor.reject_token(token, describe_application(name))
    if stem in ("Sigma", "Pi") and cursor.next.kind in ("name", "frac", "function", "number"):
        cursor.reject_token(token, f"{stem} could be a sum, a product or a factor. Write sum(...), prod(...) or *.")


def _is_opening_bar(cursor: Cursor) -> bool:
    return cursor.next.kind == "|" and cursor.get_token(1).kind in ("name", "number")


def _check_euler(cursor: Cursor, token: Token, is_before_operand: bool) -> None:
    name = token.text
    is_operator = (is_before_operand and cursor.next.kind != "^") or _is_opening_bar(cursor)
    if name.partition("_")[0] == "E" and is_operator:
        cursor.reject_token(
            token,
            f"{name} could be an expectation, which is not supported. Let a variable stand for it. "
            "For a product, write *.",
        )
    before = cursor.get_token(-2)
    is_in_bars = before.kind in ("|", "⟦") and cursor.next.kind in ("|", "⟧")
    is_in_abs = cursor.get_token(-3).text == "abs" and cursor.next.kind == ")"
    if (name in ("e", "E") and (is_in_bars or is_in_abs)) or (name == "E" and cursor.source.has_commands):
        cursor.reject_token(
            token,
            f"{name} could be a variable, a set or Euler's number. "
            "Write exp(1) for the number, or rename the variable.",
        )


def _check_superscript(cursor: Cursor, token: Token) -> str | None:
    """Return an error message if `token` is a whole exponent that could be a label, as in A^T and x^{opt}."""
    name = token.text
    is_grouped = cursor.get_token(-2).kind in ("{", "(") and cursor.next.kind in ("}", ")")
    base, caret = cursor.get_token(-3 - is_grouped), cursor.get_token(-2 - is_grouped)
    if caret.kind != "^" or base.kind not in ("name", ")") or base.text in ("e", "E"):
        return None
    is_upright = cursor.text.startswith((r"\math", r"\text"), token.start)
    is_before_name = cursor.get_token(is_grouped).kind == "name"
    if _POLICY.fullmatch(name) and _FUNCTION_OF_POLICY.fullmatch(base.text):
        return f"^{name} could be a label, such as a policy. Use a subscript; for a power, write ^(1*{name})."
    if name == "T":
        message = "^T could be a transpose, which is not supported."
        if is_upright or (_VECTOR.fullmatch(base.text) and is_before_name):
            cursor.reject_token(token, f"{message} For a power, write a plain T, and * before the next factor.")
    elif name in ("c", "C", "t", "H") and (
        base.text[0].isupper() or (name == "t" and is_before_name and base.kind == "name")
    ):
        message = f"^{name} could be a complement or a transpose, which are not supported."
    elif is_upright or (name.isalpha() and len(name) > 1 and name not in LETTER_NAMES):
        message = f"^{name} could be a label. For a label, use a subscript."
    elif base.kind == "name" and cursor.text.startswith(f"({name})", token.start - 1):
        cursor.reject_token(caret, "This could be an index or a power. Rename the variable, or drop the brackets.")
    else:
        return None
    return f"{message} For a power, add the hypothesis '{name} in R'."
