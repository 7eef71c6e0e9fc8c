"""Conversion between strings and rich's renderables."""

from io import StringIO

from rich.console import Console, RenderableType
from rich.text import Text

_UNWRAPPED_WIDTH = 400  # columns, so that lines written to a file or a pipe do not wrap


def escape_text(text: str, style: str = "") -> Text:
    """`text` with no markup read into it, and with its control characters spelled out."""
    return Text("".join(c if c.isprintable() else f"[U+{ord(c):04X}]" for c in text), style)


def export_text(renderable: RenderableType) -> str:
    buffer = StringIO()
    Console(file=buffer, width=_UNWRAPPED_WIDTH, force_jupyter=False, color_system=None).print(renderable)
    return "\n".join(line.rstrip() for line in buffer.getvalue().splitlines())
