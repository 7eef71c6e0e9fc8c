"""Normalization of a formula's typesetting: superscript characters, fonts, environments and labels."""

import re
import unicodedata
from itertools import groupby

from exactstab.errors import InputError

_STYLED = {"ℓ": " ell ", "ℤ": " Z ", "ℝ": " R ", "ℕ": " N "}
_BRACED = r"\{(?:[^{}]|\{[^{}]*\}){0,200}\}"
_SETS = re.compile(r"(?:∈|\bin) *[ℤℝℕ]")
_FINAL_PUNCTUATION = re.compile(
    r"(?<![.\\])(?:[.,;]|\\(?:text|mbox)\{ ?[.,;] ?\})(?=(?:[\s$~]|\\[]),;: \\]|\\q?quad)*+$)"
)
_COMPATIBLE = "µϵϕϑϱϰ″‴ﬀﬁﬂ"
"""The compatibility characters that mean the same as their NFKC forms."""
_CONFUSABLE = re.compile("[ΑΒΕΖΗΙΚΜΝΟΡΤΧοϖªº°\u0400-\u052fɑɡıȷ]")
_STAR = r"[*∗⋆]|\\ast|\\star"
_ENVIRONMENT = r"(?:equation|displaymath|eqnarray|align(?:ed)?|gather(?:ed)?|multline|split)\*?"
SUBSCRIPT = rf"_ *(?:{_BRACED}|\\(?:mathrm|mathit|text)\{{\w+\}}|\\[A-Za-z]+|[^\W_])"
_LATEX_REWRITES = {
    rf"\\(?:begin|end)\{{{_ENVIRONMENT}\}}|\\(?:label|tag\*?){_BRACED}|\\no(?:tag|number)(?![A-Za-z])": " ",
    r"\\\\\[-?[0-9.]+ *(?:pt|mm|cm|em|ex)\]": r"\\\\",
    rf"\\(?:overset|stackrel) *{_BRACED} *\{{ *([<=>]|\\[lg]eq?) *\}}": r"\1 ",
    r"\\not *=": r"\\ne ",
    r"\{\\rm +(\w+)\}": r"{\\mathrm{\1}}",
    rf"(\\(?:hat|widehat|tilde|bar)\{{\\?[A-Za-z]+)({SUBSCRIPT})\}}": r"\1}\2",
    # Subscripts go first.
    r"(\\sum|\\prod|\\limits) *(\^ *[A-Za-z]) *(_ *" + _BRACED + ")": r"\1\3\2 ",
    rf"(\^ *(?:{_BRACED}|[0-9]|{_STAR})) *({SUBSCRIPT})": r"\2\1 ",
    rf"\^ *\{{ *({_STAR}) *([0-9]+) *\}}": r"^{\1}^{\2}",
}


def normalize_formula(text: str, is_latex: bool) -> str:
    """Return `text` with one spelling for each construct. Primes and stars become parts of names."""
    if mixed := re.search("[0-9] *[¼-¾⅐-⅞]", text):
        raise InputError(f"{mixed[0]} could be a mixed number or a product. Write + or * in it.")
    _check_characters(text)
    runs = groupby(text, lambda character: unicodedata.decomposition(character).partition(">")[0])
    text = "".join(_normalize_run("".join(run), position, is_latex) for position, run in runs).replace("′", "'")
    text = re.sub(r"[^\S\n]", " ", text)
    for pattern, replacement in _LATEX_REWRITES.items() if is_latex else ():
        text = re.sub(pattern, replacement, text)
    text = re.sub(r"\^ *\{((?: *\\prime)+)", lambda match: "'" * match[1].count("prime") + "^{", text)
    text = re.sub(r"'\^\{ *\}|\^ *\\prime", "'", text)
    star = rf"(?<!log)(?<!ln)\^ *(?:{_STAR}|\{{ *(?:{_STAR}) *\}})"
    text = re.sub(star, "_{star}", text) if is_latex else re.sub(r"\0(?=[^\W_])", "\0 ", re.sub(star, "\0", text))
    return _FINAL_PUNCTUATION.sub(" ", text.replace("\0", "_star"))


def list_symbol_variants(text: str) -> set[str]:
    """Return the characters and superscript stars of `text`, with italic letters as upright ones."""
    variants = {*text, *("^" + star for star in re.findall(r"\^ *\{? *(\\ast|\\star)", text))}
    decompositions = (unicodedata.decomposition(character).split() for character in set(text))
    return variants | {chr(int(parts[1], 16)) for parts in decompositions if parts[:1] == ["<font>"]}


def _check_characters(text: str) -> None:
    """Refuse a character that looks like another, or that NFKC would turn into a different symbol."""
    for character in sorted(set(_SETS.sub("", text))):
        is_changed = unicodedata.decomposition(character).startswith(("<compat", "<circle", "<square"))
        is_equivalent = character in _COMPATIBLE or character.isspace()
        if _CONFUSABLE.match(character) or character in "ℤℝℕ𝜛\0" or (is_changed and not is_equivalent):
            name = unicodedata.name(character, "a control character")
            raise InputError(
                f"{character!r} ({name}), character {text.index(character) + 1} of the formula, is not "
                "supported. Use an ASCII letter, digit or operator."
            )


def _normalize_run(run: str, decomposition_tag: str, is_latex: bool) -> str:
    normalized = unicodedata.normalize("NFKC", run)
    if decomposition_tag == "<font":
        return "".join(_normalize_font(character, is_latex) for character in run)
    if decomposition_tag == "<fraction":
        return f"({normalized.replace('⁄', '/')})"
    if (decomposition_tag == "<sub" and not normalized.isalnum()) or (
        decomposition_tag == "<super" and normalized.startswith("(")
    ):
        raise InputError(f"{run} could be an index or a part of the formula. Rename the variable, or use ^.")
    if decomposition_tag == "<sub":
        return f"_{{{normalized}}}" if is_latex else f"_{normalized} "
    if decomposition_tag == "<super":
        return f"^{{{normalized}}}" if is_latex else f"^({normalized} )"  # the space tells it from the index in x^(t)
    return normalized


def _normalize_font(character: str, is_latex: bool) -> str:
    """Italic letters, as copied from a PDF, are the usual ones. Other styles mean something else."""
    if character in _STYLED:
        return r"\ell " if is_latex and character == "ℓ" else _STYLED[character]
    if not unicodedata.name(character).startswith(("MATHEMATICAL ITALIC", "PLANCK")):
        raise InputError(f"{character} is not supported. Use a plain letter for a variable.")
    return unicodedata.normalize("NFKC", character)
