"""Templates, and the escaping that keeps users' text as text in LaTeX."""

import re
import unicodedata

from jinja2 import Environment, PackageLoader, StrictUndefined

from exactstab.syntax.greek import GREEK

_ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"', "\u030c": "v"}
_ACCENTS |= {"\u0304": "=", "\u0306": "u", "\u030a": "r", "\u030b": "H", "\u0327": "c"}
_SPELLINGS = {"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ø": r"\o{}", "Ø": r"\O{}", "œ": r"\oe{}"}
_SPELLINGS |= {
    "–": "--",
    "—": "---",
    "’": "'",
    "‘": "`",
    "“": "``",
    "”": "''",
    "„": ",{},",
    "-": "-{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
}
_SPELLINGS |= {c: "\\" + c for c in "#$%&_"}
_IN_MATH = {"<": "<", ">": ">", "|": "|", "{": r"\{", "}": r"\}", "\\": r"\backslash", "−": "-"}
_IN_MATH |= {"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "×": r"\times", "±": r"\pm", "∅": r"\emptyset"}
_IN_MATH |= {"∧": r"\wedge", "¬": r"\neg", "→": r"\to"} | {c: "\\" + name for name, c in GREEK.items()}
_SPELLINGS |= {c: rf"\ensuremath{{{symbol}}}" for c, symbol in _IN_MATH.items()}
_SPELLINGS |= {c: rf"\texttt{{\char{ord(c)}}}" for c in '^~"`'}


def escape_latex(value: object) -> str:
    """LaTeX that prints `value` literally, with `[U+XXXX]` for a character that pdflatex lacks."""
    escaped = "".join(map(_escape_character, unicodedata.normalize("NFC", str(value))))
    return re.sub(r"(?<=-)\{\}(?!-)", "", escaped)  # `{}` is needed only to keep hyphens from merging


def _escape_character(c: str) -> str:
    if c in _SPELLINGS:
        return _SPELLINGS[c]
    if c.isascii() and c.isprintable():
        return c
    letter, *marks = list(unicodedata.normalize("NFD", c))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        base = "\\" + letter if letter in "ij" else letter
        return f"\\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(c):04X}{{]}}"


_templates = Environment(
    loader=PackageLoader(__package__),
    block_start_string="((*",
    block_end_string="*))",
    variable_start_string="<<",
    variable_end_string=">>",
    comment_start_string="((#",
    comment_end_string="#))",
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
    undefined=StrictUndefined,
)
_templates.filters["text"] = escape_latex


def render_template(template: str, **values: object) -> str:
    """Render `templates/<template>.tex`, in which `<< name | text >>` escapes users' text."""
    return _templates.get_template(f"{template}.tex").render(values)
