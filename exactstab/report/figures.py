"""Making and saving a figure. matplotlib comes with the extra `plot`."""

from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

lazy from matplotlib.figure import Figure

from exactstab.errors import InputError
from exactstab.kernel.threads import create_fork_safe_lock
from exactstab.runtime.output_paths import validate_output_path, write_outputs
from exactstab.runtime.provenance import embed_checksum

SUFFIXES = (".pdf", ".png", ".svg")
_render_lock = create_fork_safe_lock()  # matplotlib shares one formula parser between threads


def validate_figure_path(path: Path, *, force: bool) -> None:
    """Raise `InputError` if no figure can be written to `path`. Call it before the search."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot tell what to draw in {path}. End its name in .pdf, .png or .svg.")
    validate_output_path(path, force=force)


def create_figure(width: float, height: float) -> Figure:
    """A figure of `width` by `height` inches, which needs no display."""
    if find_spec("matplotlib") is None:
        raise InputError("A plot needs matplotlib. Install it with: pip install matplotlib")
    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Figure, path: Path, *, force: bool) -> Path:
    image = BytesIO()
    with _render_lock:
        figure.savefig(image, format=path.suffix[1:].lower(), dpi=160)
    write_outputs({path: embed_checksum(image.getvalue(), path.suffix)}, force=force)
    return path
