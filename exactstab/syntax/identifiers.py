"""How names are typed: the spellings that are one variable, and those that could be one or two."""

import re
from collections.abc import Collection
from typing import NoReturn

from msgspec import Struct

from exactstab.errors import InputError
from exactstab.syntax.greek import GREEK
from exactstab.syntax.joined_names import find_joined_reading

GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
VARIANT = re.compile(r"^var(?=(epsilon|phi|theta|rho|sigma|kappa)(?![a-z]))")

_CONFUSABLE_PAIRS = ("εϵ", "φϕ", "θϑ", "ρϱ", "κϰ", (r"^\ast", r"^\star"))
_VARIANT_LETTERS = {"ϑ": "theta", "ϱ": "rho", "ϰ": "kappa"}


class Spellings(Struct):
    """The spellings and uses of the names in one statement."""

    spellings_by_name: dict[str, set[str]] = {}
    latex_forms: dict[str, dict[str, str]] = {}
    """For each name in LaTeX, its distinct typeset forms, each with its source text."""
    plain_text_names: set[str] = set()
    """Names typed in ASCII in plain text, whose letters could be separate symbols."""
    sympy_symbols: dict[str, object] = {}
    characters: set[str] = set()
    operand_names: set[str] = set()
    """Names that occur somewhere as a plain operand, and so are numbers."""
    pending_errors: dict[str, str] = {}
    """Names that are numbers only if they are also in `operand_names`, with the error message if they are not."""
    declared: set[str] = set()
    """Names that a hypothesis or a declaration introduces as variables."""
    indices: set[str] = set()
    """The index variables of sums and products."""
    quantified: set[str] = set()
    """Variables that a hypothesis declares to be in R or in Z."""
    constants: set[str] = set()
    """The names among e, E and pi that were read as constants."""
    joined_functions: set[str] = set()
    """Spellings of ln that could be a product: Ln and LN."""
    locations: dict[str, str] = {}
    """For each name, an excerpt that marks its first occurrence."""

    def canonicalize_name(self, spelling: str) -> str:
        """Record the spelling `spelling` and return its canonical name: δ, \\delta and delta are one variable."""
        name = "".join(GREEK_NAMES.get(character, character) for character in VARIANT.sub("", spelling))
        self.spellings_by_name.setdefault(name, set()).add(spelling)
        return name

    def get_greek_spellings(self) -> dict[str, str]:
        return {name: typed for name, (typed, *more) in self.spellings_by_name.items() if not (more or typed.isascii())}

    def reject_name(self, name: str, message: str) -> NoReturn:
        raise InputError(message + self.locations.get(name, ""))

    def check_names(self, variables: Collection[str] = ()) -> None:
        """Raise `InputError` for a name with two readings. `variables` are declared elsewhere."""
        self.operand_names.update(variables)
        self.declared.update(variables)
        if "pi" in variables and "pi" in self.constants:
            self.reject_name("pi", "pi is both the constant and a variable here. Rename the variable.")
        self._check_variants()
        for name in sorted(self.pending_errors.keys() - self.operand_names - self.declared):
            self.reject_name(name, self.pending_errors[name])
        for word in sorted(self.joined_functions if "L" in self.operand_names else ()):
            raise InputError(f"{word} could be a logarithm or a product. Write ln, or {'*'.join(word)}.")
        for name in sorted(self.operand_names & self.plain_text_names):
            if reading := find_joined_reading(name, self.operand_names, name in self.declared):
                self.reject_name(
                    name,
                    f"{name} could be one variable or a product. "
                    f"Write {reading} if that is meant, or give the variable another name.",
                )

    def _check_variants(self) -> None:
        """Two symbols that are typeset differently must not become one variable."""
        conflicts = [tuple(pair) for pair in _CONFUSABLE_PAIRS if set(pair) <= self.characters]
        conflicts += [
            (variant, f"\\{name}")
            for variant, name in _VARIANT_LETTERS.items()
            if variant in self.characters
            and name in self.spellings_by_name.get(name, ())
            and name not in self.plain_text_names
        ]
        for name, forms in self.latex_forms.items():
            if {name, "var" + name} <= self.spellings_by_name[name]:
                conflicts.append((name, "var" + name))
            elif len(forms) > 1:
                conflicts.append(tuple(forms.values())[:2])
        if conflicts:
            raise InputError(f"Both {' and '.join(conflicts[0])} occur. Spell them alike, or rename one.")
