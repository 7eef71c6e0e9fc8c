"""Well-known functions that the logic lacks, and the error messages for a name that is applied like one."""

import re

from exactstab.syntax.greek import GREEK

RESERVED_FUNCTION = re.compile(r"(?:a|ar|arc)?(?:sin|cos|tan|cot|csc)h?|sech|arcsec|sinc|erfc?|sgn|cbrt|log1p|expm1")
"""Names that are never variables."""
OPERATOR = re.compile(
    r"sec|sign|pr|prob|var|cov|corr|std|exp(?:ect)?|det|tr|trace|rank|dim|norm|gcd|lcm|round|frac|sup|inf|lim"
    r"|arg(?:min|max)?|relu|sigmoid|softmax|softplus|logit|clip|lambertw|digamma|lgamma|diff|int|kl|tv",
    re.IGNORECASE,
)
"""Names that are functions before an operand, and variables elsewhere."""
_SPECIAL_FUNCTIONS = ("Gamma", "gamma", "zeta", "Phi", "P")
_ASYMPTOTIC = re.compile(r"[oO](?:_\w+)?|[oO]mega|(?:Omega|Theta)(?:_tilde)?")
_LOGARITHM = re.compile(r"l[gdb]|(?:log|ln)[_0-9]\w*", re.IGNORECASE)


def is_known_function(name: str) -> bool:
    """Whether `name`, before an operand, denotes a function."""
    stem = name.partition("_")[0]
    return bool(RESERVED_FUNCTION.fullmatch(stem.lower()) or OPERATOR.fullmatch(stem) or _LOGARITHM.fullmatch(name))


def describe_application(name: str) -> str:
    """The error message for `name` applied to an argument, when it is neither built in nor declared."""
    stem = name.partition("_")[0]
    if _LOGARITHM.fullmatch(name):
        return f"The function {name} is not supported. Write log2(x), log10(x) or log(x, base)."
    if _ASYMPTOTIC.fullmatch(name):
        return (
            f"The asymptotic notation {name}(...) is not supported. Write out a constant, or claim f = O(g). "
            f"If {name} is a variable, put it after the bracket."
        )
    if is_known_function(name) or name in _SPECIAL_FUNCTIONS:
        remedy = "Let a variable stand for its value, or declare the function in a script."
        if name in _SPECIAL_FUNCTIONS:
            remedy += f" If {name} is a variable, put it after the bracket."
        return f"The function {name} is not supported. {remedy}"
    if len(stem.rstrip("'")) > 1 and stem not in GREEK:
        return f"{name} is not a known function. A script can declare it. For a product, insert *."
    return f"{name} is not a known function. For a product, write {name}*(...). A script can declare it."
