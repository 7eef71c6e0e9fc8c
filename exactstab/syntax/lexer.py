"""The tokenizer. Plain text and LaTeX produce the same token kinds."""

import re
from collections.abc import Iterable, Iterator
from typing import NoReturn

from msgspec import Struct

from exactstab.errors import InputError
from exactstab.syntax.identifiers import GREEK_NAMES, VARIANT, Spellings
from exactstab.syntax.joined_names import COMMON_NAME, LETTER_NAMES
from exactstab.syntax.preprocessing import SUBSCRIPT, list_symbol_variants, normalize_formula
from exactstab.syntax.symbol_table import FUNCTIONS, RELATION_FUNCTIONS, SERIES
from exactstab.syntax.unsupported_functions import describe_application, is_known_function

MAX_LENGTH = 100_000
_MAX_LETTERS = 40
_FUNCTION_SYMBOLS = {"√": "sqrt", "∑": "sum", "∏": "prod"}
_PROSE = re.compile(
    "or|not|if|iff|for|forall|exists|where|when|whenever|with|then|otherwise|else|implies|since|because|thus"
    "|hence|therefore|given|provided|unless|always|holds|mod|percent"
)
_INFINITY = re.compile("infty|infinity|nan", re.IGNORECASE)
_MISSING_BACKSLASH = re.compile("log|exp|sqrt|sin|cos|tan")


def _invert_table(meanings: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, words in meanings.items() for spelling in words.split()}


_SYMBOLS = _invert_table(
    {
        "<=": "≤ ⩽ ≦ <=",
        ">=": "≥ ⩾ ≧ >=",
        "!=": "≠ !=",
        "=": "==",
        "-": "− –",
        "*": "· ⋅ × ∗",
        "/": "÷",
        "^": "**",
        "in": "∈",
        "and": "∧",
        "oo": "∞",
    }
)
_SYMBOLS |= {symbol: symbol for symbol in [*"+-*/^()[]{}|,<>=_⌊⌋⌈⌉!", ".."]}
_COMMANDS = _invert_table(
    {
        "<=": "le leq leqslant",
        ">=": "ge geq geqslant",
        "!=": "ne neq",
        "<": "lt",
        ">": "gt",
        "*": "cdot times",
        "/": "div",
        "in": "in",
        "and": "land wedge",
        "oo": "infty",
        "frac": "frac tfrac dfrac nicefrac",
        "choose": "choose",
        "binom": "binom tbinom dbinom",
        "|": "vert",
        "⟦": "lvert left|",
        "⟧": "rvert right|",
        "\\{": "{",
        "\\}": "}",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
    }
)
_REMEDIES = _invert_table(
    {
        "Let a variable stand for the whole quantity.": r"\| ‖ \lVert \langle \top \Pr \E \P \mathbb{E} \mathbb{P}",
        "Write out a constant, or claim f = O(g).": r"\lesssim \gtrsim \ll \gg \approx \sim \asymp ~ ≈",
        "Write sum(f, k, 1, n) or prod(f, k, 1, n), or write out every term.": r"\dots \ldots \cdots",
        "Give the hypotheses separately; the claim is for all values.": r"\forall \implies \Rightarrow",
        r"Write \log_2 or \log_{10}.": r"\lg",
        r"Write \max(a, b).": r"\vee",
        "Let a variable stand for the derivative.": r"\nabla \partial",
        "Let a variable stand for the size or the probability of the set.": r"\cup \cap \setminus",
        "Write x/100 for a percentage, or a - b*floor(a/b) for a remainder. Remove a comment.": r"% \% \bmod",
        "State each case separately.": r"\pm \mp ± ∓",
        "Rename the variable, as in x_dagger.": r"\dagger \ddagger † ‡",
    }
)

BRACKETS = {"(": ")", "[": "]", "{": "}", "\\{": "\\}", "|": "|", "⟦": "⟧", "⌊": "⌋", "⌈": "⌉"}
OPERAND_STARTS = ("number", "name", "function", "frac", "binom", *BRACKETS)
_OPERAND_ENDS = ("number", "name", "oo", "!", *BRACKETS.values())

_LATEX_GAP = r"\$+|&|\\\\|\\q?quad(?![A-Za-z])|\\[][()]"
LINE_BREAK = re.compile(r"\n|\\\\")
GAP = re.compile(rf"\n|{_LATEX_GAP}")
WIDE_SPACE = re.compile(r"[\n~]|\\[;: ]")

_NUMBER = r"(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)"
_SYMBOL = r"(?P<symbol>\*\*|\.\.|[<>=!]=|\S)"
_TEXT_TOKEN = re.compile(
    rf"(?P<gap>\n)|(?P<number>{_NUMBER}(?:[eE][-+]?[0-9]+)?)|(?P<based>log_[0-9]+\b)"
    rf"|(?P<name>[^\W\d_]\w*'*)|{_SYMBOL}"
)
_LETTER = r"(?:[^\W\d_]|\\[A-Za-z]+)"
_LATEX_TOKEN = re.compile(
    rf"(?P<gap>{_LATEX_GAP})"
    r"|(?P<skip>\\[,;:! ]|~|\\(?:displaystyle|textstyle|(?:no)?limits)(?![A-Za-z])"
    r"|\\(?:left|right)(?![A-Za-z|])|\\[bB]igg?[lr]?(?![A-Za-z]))"
    rf"|(?P<number>{_NUMBER})"
    r"|\\(?P<font>mathrm|mathit|mathsf|mathtt|text|textrm|operatorname|mathbb) *\{(?P<word>[\w ]+)\}"
    r"|\\(?P<accent>(?:wide)?(?:hat|tilde)|bar|overline|mathcal) *"
    rf"(?:\{{ *(?P<in>{_LETTER}) *\}}|(?P<at>{_LETTER}))"
    rf"|\\(?P<command>(?:left|right)\||[A-Za-z]+|.)|(?P<letters>[A-Za-z]{{2,}})|(?P<letter>[^\W\d_])|{_SYMBOL}"
)
_DECORATION = re.compile(rf" *(?:(?P<primes>'+)|{SUBSCRIPT})")
_OPENING_BRACKET = re.compile(r" *(?:\\left)?[(\[]")
_AMBIGUOUS_LATEX = {
    r"(?<![_^0-9])[0-9]+\.?[eE][-+]?[0-9]": (
        r"This could be a power of ten or a multiple of e. Write 2 \cdot 10^{-3}."
    ),
    r"\\(?:mathrm|text|operatorname) *\{d\} *[A-Za-z\\](?!e[q ]|cdot)": (
        "A differential is not supported. For a variable, write d with no font command."
    ),
    r"\\(?:mathbf|boldsymbol|bm)(?![A-Za-z])": (
        "A bold symbol, such as a vector, is not supported. Use a plain letter for a real number."
    ),
    r"(?<=[0-9])\{,\}": "This could group digits or be a decimal comma. Write 1000 or 0.5.",
    r"(?<=[^\s\\])!=": r"This could be a factorial. Write n! = m, or n \ne m.",
    rf"frac *\{{ *d(?:\^[0-9])? *{_LETTER}? *\}} *\{{ *d *{_LETTER}(?:\^[0-9])? *\}}": (
        "A derivative is not supported. Write it out; or, in a fraction, cancel the d."
    ),
}
_AMBIGUOUS_TEXT = {
    r"\bd[A-Za-z]? */ *d[txyz]\b": (
        "A derivative is not supported. Write it out; or, in a quotient, rename the variables."
    )
}
_ESCAPE = re.compile(
    r"[\a\b\f\v]|\t(?=imes|frac|binom|ext|heta|ilde)|\r(?=ight|floor|ceil|vert)|\n(?=onumber|icefrac)"
    r"|(?:\ta[ug]|\rho|\neq?|\nu)(?![A-Za-z])"
)


class Token(Struct, frozen=True):
    kind: str  # "number", "name", "function", "end", or the symbol itself
    text: str
    start: int
    end: int


class TokenizedFormula:
    """A formula's text and tokens. It is LaTeX if it has a backslash, a brace or a dollar sign."""

    def __init__(self, text: str, spellings: Spellings) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"A formula has more than {MAX_LENGTH} characters, the limit. Split it.")
        if escape := _ESCAPE.search(text):
            raise InputError(f'The formula holds the character {escape[0][0]!r}. In Python, write LaTeX as r"...".')
        self.is_latex = bool(re.search(r"[\\{$]", text))
        self.has_commands = bool(re.search(r"[\\$]", text))
        spellings.characters |= list_symbol_variants(text)
        self.text, self._spellings = normalize_formula(text, self.is_latex), spellings
        for pattern, message in (_AMBIGUOUS_LATEX if self.is_latex else _AMBIGUOUS_TEXT).items():
            if unclear := re.search(pattern, self.text):
                self._reject_match(unclear, message)
        tokens = self._read_latex_tokens() if self.is_latex else self._read_text_tokens()
        self.tokens = [*_resolve_gaps(tokens), Token("end", "", len(self.text), len(self.text))]
        for token in self.tokens:
            if token.kind == "name" and token.text not in spellings.locations:
                spellings.locations[token.text] = self._format_location(token.start)

    def reject_position(self, position: int, message: str) -> NoReturn:
        raise InputError(message + self._format_location(position))

    def _reject_match(self, match: re.Match[str], message: str) -> NoReturn:
        self.reject_position(match.start(), message)

    def _format_location(self, position: int) -> str:
        start = max(0, position - 60)
        excerpt = self.text[start : position + 40].replace("\n", " ")
        return f"\n  {excerpt}\n  {' ' * (position - start)}^"

    def _reject_unsupported(self, match: re.Match[str], symbol: str) -> NoReturn:
        name = match.groupdict().get("word") or symbol.removeprefix("\\")
        if symbol not in _REMEDIES and is_known_function(name):
            self._reject_match(match, describe_application(name))
        remedy = _REMEDIES.get(symbol, "See docs/reference/formulas.md for the supported notation.")
        self._reject_match(match, f"{symbol} is not supported. {remedy}")

    def _read_common_token(self, match: re.Match[str]) -> Token | None:
        """Return the token for a gap, a number or a symbol, and None for any other `match`."""
        if match.lastgroup in ("gap", "number"):
            return Token(match.lastgroup, match[0], *match.span())
        if match[0] in _FUNCTION_SYMBOLS:
            return Token("function", _FUNCTION_SYMBOLS[match[0]], *match.span())
        if match[0] in _SYMBOLS:
            return Token(_SYMBOLS[match[0]], match[0], *match.span())
        if match["symbol"]:
            self._reject_unsupported(match, match[0])
        return None

    def _read_keyword(self, word: str, match: re.Match[str]) -> Token | None:
        if _PROSE.fullmatch(word):
            self._reject_match(
                match, f"A formula cannot use '{word}'. State each case separately, with its hypotheses."
            )
        if _INFINITY.fullmatch(word):
            self._reject_match(match, f"{word} is not a real number. Write oo at the end of an interval.")
        name = word.lower()
        if name in FUNCTIONS or name in SERIES or (name in RELATION_FUNCTIONS and not self.is_latex):
            if self.is_latex and not word.islower():
                self._reject_match(
                    match,
                    f"{match[0]} is not supported: LaTeX is case-sensitive. Write \\{name} if that function is meant.",
                )
            if word in ("Ln", "LN"):
                self._spellings.joined_functions.add(word)
            return Token("function", name, *match.span())
        keywords = ("and",) if self.is_latex else ("and", "in", "oo")
        return Token(word, word, *match.span()) if word in keywords else None

    def _read_text_tokens(self) -> Iterator[Token]:
        for match in _TEXT_TOKEN.finditer(self.text):
            word, stem = match[0], re.split(r"[\d_']", match[0])[0]
            if match["based"]:
                parts = (("function", "log"), ("_", "_"), ("number", word.removeprefix("log_")))
                yield from (Token(kind, text, *match.span()) for kind, text in parts)
            elif token := self._read_common_token(match) or self._read_keyword(word, match):
                yield token
            elif len(stem) > 1 and any(letter in GREEK_NAMES for letter in stem):
                self._reject_match(match, f"{stem} could be one variable or a product. Write {'*'.join(stem)}.")
            else:
                name = self._spellings.canonicalize_name(word)
                if word.isascii():
                    self._spellings.plain_text_names.add(name)
                yield Token("name", name, *match.span())

    def _read_latex_tokens(self) -> Iterator[Token]:
        position = 0
        while match := _LATEX_TOKEN.search(self.text, position):
            start, position = match.span()
            word = (match["word"] or match["command"] or match["letters"] or "").strip()
            if match["command"] in _COMMANDS:
                yield Token(_COMMANDS[word], match[0], start, position)
            elif token := self._read_common_token(match) or self._read_keyword(word, match):
                yield token
            elif not match["skip"]:
                typed, position = self._read_decorations(*self._read_stem(match))
                name = self._spellings.canonicalize_name(typed)
                self._record_form(name, match, position)
                yield Token("name", name, start, position)

    def _record_form(self, name: str, match: re.Match[str], end: int) -> None:
        """Record the font, accent command and subscript structure of the symbol up to `end`, which `name` omits."""
        source = self.text[match.start() : end]
        font = match["font"] if match["font"] in ("mathsf", "mathtt") else ""
        if match["font"] in ("mathrm", "text", "textrm") and len(match["word"]) == 1 and name != "e":
            font = "upright"
        subscripts = [
            re.sub(r"\\(?:mathrm|mathit|text)|\\(?!star)|[{} ]", "", subscript)
            for subscript in re.findall(SUBSCRIPT, source)
        ]
        form = " ".join([font, match["accent"] or "", *filter(str.isascii, subscripts)])
        self._spellings.latex_forms.setdefault(name, {}).setdefault(form, source)

    def _read_stem(self, match: re.Match[str]) -> tuple[str, int]:
        is_applied = _OPENING_BRACKET.match(self.text, match.end())
        if letters := match["letters"]:
            if is_applied and is_known_function(letters) and (len(letters) > 2 or letters in ("Pr", "KL", "lg")):
                self._reject_match(match, describe_application(letters))
            if len(letters) > 2 and COMMON_NAME.fullmatch(letters):
                self._reject_match(
                    match,
                    f"{letters} could be one variable or a product. " rf"Write \mathrm{{{letters}}}, or use \cdot.",
                )
            if letters in LETTER_NAMES or len(letters) > _MAX_LETTERS or _MISSING_BACKSLASH.search(letters):
                self._reject_match(
                    match,
                    f"In LaTeX, {letters[:_MAX_LETTERS]} is a product of letters. " r"Add the backslash, or use \cdot.",
                )
            return letters[0], match.start() + 1
        if word := match["word"]:
            is_set = word in ("Z", "R", "N") and self.text[: match.start()].rstrip().endswith((r"\in", "∈"))
            if " " in word or not {"mathbb": is_set, "operatorname": is_applied}.get(match["font"], True):
                self._reject_unsupported(match, match[0])
            return word, match.end()
        letter = match["in"] or match["at"] or match[0]
        if letter.startswith("\\") and VARIANT.sub("", letter[1:]) not in LETTER_NAMES:
            self._reject_unsupported(match, letter)
        accent = (match["accent"] or "").removeprefix("wide").removeprefix("math").replace("overline", "bar")
        return letter.removeprefix("\\") + (accent and f"_{accent}"), match.end()

    def _read_decorations(self, name: str, position: int) -> tuple[str, int]:
        """Return `name` with the subscript and primes at `position`, and the position after them."""
        primes = ""
        while match := _DECORATION.match(self.text, position):
            primes += match["primes"] or ""
            if not match["primes"]:
                subscript = re.sub(r"^ *_|\\(?:mathrm|mathit|text|math|var)?|[{} ]", "", match[0])
                if not re.fullmatch(r"[\w,]+", subscript):
                    self._reject_match(match, "A subscript may hold only letters and digits. Rename this variable.")
                name += "_" + subscript.replace(",", "_")
            position = match.end()
        return name + primes, position


def _resolve_gaps(tokens: Iterable[Token]) -> Iterator[Token]:
    """A line break, a \\quad, a & or a $ between two operands ends one formula and begins another."""
    last, gap = "", None
    for token in tokens:
        if token.kind == "gap":
            gap = token
            continue
        if gap and last in _OPERAND_ENDS and token.kind in OPERAND_STARTS:
            yield Token("and", "a break", gap.start, gap.end)
        last, gap = token.kind, None
        yield token
