"""Recognition of the documents and plots of release 0.1.0, which have no checksum, by their fixed layout."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from io import BytesIO
from itertools import groupby
from typing import NamedTuple

lazy import numpy as np
lazy from matplotlib.figure import Figure
lazy from matplotlib.image import imread
lazy from numpy.typing import NDArray
lazy from scipy.ndimage import uniform_filter
lazy from scipy.signal import correlate

_PACKAGES = rb"\usepackage{amsmath,amssymb,array,booktabs,graphicx,longtable,tikz}" + b"\n"
_HEADER = b"% Written by exactstab 0.1.0.\n"
_FRAGMENT_HEADER = _HEADER + rb"% To \input this file, put in your preamble: " + _PACKAGES
_DOCUMENT_HEADER = (
    _HEADER + b"\\documentclass[11pt]{article}\n\\usepackage[margin=1in]{geometry}\n"
    + _PACKAGES + b"\\begin{document}\n"
)  # fmt: skip
_DOCUMENT_FOOTER = b"\\end{document}\n"
_SECTION_START = b"\n\\begingroup\n\\allowdisplaybreaks\n\\emergencystretch=3em\n"
_TEX_SECTION = re.compile(
    rb"\s*\\section\*\{.*\n\\subsection\*\{Rechecking\}\nThe kernel of exactstab~0\.1\.0 replayed this .*"
    rb"It prints the digest\n\\begin\{center\}\\small\\texttt\{[0-9a-f]{64}\}\\end\{center\}\n\\endgroup\n",
    re.DOTALL,
)
_USER_MARKUP = re.compile(rb"^%|\\(?:sub)*section\{|\\(?:cite|footnote\b|input|include)", re.MULTILINE)

_HEADING_FONT_SIZE = b"14.3462"
_PDF_PAGE = re.compile(rb"/Type\s*/Page\b")
_PDF_TEXT_START = b"Td ["  # as pdfTeX writes it
_PDF_TEXT = re.compile(rb"([\d.]+) Tf|\(((?:[^\\()]|\\.)*)\)", re.DOTALL)
_PDF_DIGEST = re.compile(rb"Itprintsthedigest[0-9a-f]{64}")
_PDF_SECTION = re.compile(  # a newline precedes each heading; only a summary of scripts has several
    rb"\n(?:Summary[\d,]+statements?:.*|[^\n]*)RecheckingThekernelofexactstab0\.1\.0replayedthis[^\n]*", re.DOTALL
)
_MAX_STREAM_BYTES = 2**24

_DPI = 160
_MIN_CORRELATION = 0.83


class _PlotLayout(NamedTuple):
    width_inches: float
    height_inches: float
    label: str
    """Text that every plot of this kind shows."""
    label_rotation: int


_PLOT_LAYOUTS = (
    _PlotLayout(8, 5.2, "bound on the estimation error", 90),
    _PlotLayout(7, 4.8, "Output, positive on", 0),
)


def is_legacy_output(data: bytes, suffix: str) -> bool:
    """Whether `data` has the layout that release 0.1.0 gave to files with the lower-case `suffix`."""
    match suffix:
        case ".tex":
            return _is_tex_document(data)
        case ".pdf" if data.startswith(b"%PDF-") and data.count(b"%%EOF") == 1:  # an annotation adds one
            return any(_is_pdf_plot(data, layout) for layout in _PLOT_LAYOUTS) or _is_pdf_document(data)
        case ".svg":
            return any(_is_svg_plot(data, layout) for layout in _PLOT_LAYOUTS)
        case ".png":
            return any(_is_png_plot(data, layout) for layout in _PLOT_LAYOUTS)
    return False


def _is_tex_document(data: bytes) -> bool:
    header, *sections = data.split(_SECTION_START)
    if not sections:
        return False
    if header == _DOCUMENT_HEADER and data.endswith(_DOCUMENT_FOOTER):
        sections[-1] = sections[-1].removesuffix(_DOCUMENT_FOOTER)
    elif header != _FRAGMENT_HEADER:
        return False
    return all(_TEX_SECTION.fullmatch(section) and not _USER_MARKUP.search(section) for section in sections)


def _is_pdf_document(data: bytes) -> bool:
    """Every page must be pdfTeX's text, and every word must lie between a certificate's heading and its digest."""
    streams = [*_decompress_streams(data)]
    objects, pages = b"".join((data, *streams)), [stream for stream in streams if _PDF_TEXT_START in stream]
    if b"/Annots" in objects or b"/XObject" in objects or len(_PDF_PAGE.findall(objects)) != len(pages):
        return False
    strings = []
    for page in pages:
        is_heading = False
        for font_size, string in _PDF_TEXT.findall(page[: page.rindex(_PDF_TEXT_START)]):  # without the page number
            if font_size:
                is_heading = font_size == _HEADING_FONT_SIZE
            else:
                strings.append((is_heading, string))
    text = b"".join(
        b"\n" * is_heading + b"".join(string for _, string in group)
        for is_heading, group in groupby(strings, key=lambda item: item[0])
    )
    *sections, remainder = _PDF_DIGEST.split(text)
    return bool(sections) and not remainder and all(map(_PDF_SECTION.fullmatch, sections))


def _is_pdf_plot(data: bytes, layout: _PlotLayout) -> bool:
    media_box = f"/MediaBox [ 0 0 {72 * layout.width_inches:g} {72 * layout.height_inches:g} ]"
    if b"/Creator (Matplotlib" not in data or data.count(b"/MediaBox") != 1 or media_box.encode() not in data:
        return False
    page = next(_decompress_streams(data), b"")
    return layout.label.encode() in b"".join(string for _, string in _PDF_TEXT.findall(page))


def _decompress_streams(data: bytes) -> Iterator[bytes]:
    for part in data.split(b"endstream"):
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(part.partition(b"stream\n")[2], _MAX_STREAM_BYTES)


def _is_svg_plot(data: bytes, layout: _PlotLayout) -> bool:
    size = f'width="{72 * layout.width_inches:g}pt" height="{72 * layout.height_inches:g}pt"'
    root = f'<svg xmlns:xlink="http://www.w3.org/1999/xlink" {size}'
    required_parts = (root, "<dc:title>Matplotlib v", f"<!-- {layout.label} -->")
    return data.endswith(b"</svg>\n") and all(part.encode() in data for part in required_parts)


def _is_png_plot(data: bytes, layout: _PlotLayout) -> bool:
    """A PNG holds no text, so the label is rendered and located by normalized cross-correlation."""
    size = struct.pack(">II", round(_DPI * layout.width_inches), round(_DPI * layout.height_inches))
    if data[16:24] != size or b"tEXtSoftware\0Matplotlib" not in data or not find_spec("matplotlib"):
        return False
    try:
        image = _decode_grayscale(data)
    except OSError, SyntaxError, ValueError:  # Pillow's errors for a damaged file
        return False
    figure, label_png = Figure(), BytesIO()
    figure.text(0.5, 0.5, layout.label, rotation=layout.label_rotation)
    figure.savefig(label_png, format="png", dpi=_DPI, bbox_inches="tight", pad_inches=0)
    template = _decode_grayscale(label_png.getvalue())
    template -= template.mean()
    covariance = correlate(image, template, mode="same", method="fft") / template.size
    mean, mean_square = (uniform_filter(image**power, template.shape, mode="constant") for power in (1, 2))
    variance = mean_square - mean**2
    correlation = covariance / (template.std() * np.sqrt(np.maximum(variance, 1e-4)))
    return bool(correlation.max() >= _MIN_CORRELATION)


def _decode_grayscale(png: bytes) -> NDArray[np.float64]:
    """Blurred, so that a subpixel offset of the text does not matter."""
    return uniform_filter(np.atleast_3d(imread(BytesIO(png)))[..., 0].astype(np.float64), 3)
