"""Telling exactstab's outputs, those of 0.1.0 included, from files that resemble them."""

import shutil
import subprocess
import zlib
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

from exactstab import prove
from exactstab.report.figures import save_figure
from exactstab.report.latex import compile_pdf
from exactstab.runtime.provenance import is_generated_file

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
PACKAGES = r"\usepackage{amsmath,amssymb,array,booktabs,graphicx,longtable,tikz}"
PREAMBLE = rf"""\documentclass[11pt]{{article}}
\usepackage[margin=1in]{{geometry}}
{PACKAGES}
\begin{{document}}
"""
END = "\\end{document}\n"
SECTION = r"""
\begingroup
\allowdisplaybreaks
\emergencystretch=3em
\section*{An inequality}
\noindent\textbf{Claim.} For all real $x$, $x^{2} \ge 0$.

\subsection*{Rechecking}
The kernel of exactstab~0.1.0 replayed this certificate in full, with no solver.
To do so again, run \texttt{exactstab verify d.json}. It prints the digest
\begin{center}\small\texttt{df540828bcded269e9acf6ac17fa66e37517e8d7ad3c756bad7fee2a2864f553}\end{center}
\endgroup
"""
HEADER = "% Written by exactstab 0.1.0.\n"
LEGACY_DOCUMENT = HEADER + PREAMBLE + SECTION * 2 + END
LEGACY_FRAGMENT = f"{HEADER}% To \\input this file, put in your preamble: {PACKAGES}\n{SECTION}"
PAPERS = [
    PREAMBLE + "We used exactstab 0.1.0.\n" + END,
    PREAMBLE + "\\section*{Summary}\nOur result.\n" + LEGACY_FRAGMENT + END,
    HEADER + PREAMBLE + SECTION + "Our conclusion.\n" + END,
    HEADER + PREAMBLE + SECTION + "Our remark.\n" + SECTION + END,
]


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def is_recognized(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return is_generated_file(Path(name))


@pytest.mark.parametrize("source", [LEGACY_DOCUMENT, LEGACY_FRAGMENT, LEGACY_DOCUMENT.replace("\n", "\r\n")])
def test_legacy_latex_is_recognized(source):
    assert is_recognized("a.tex", source)


@pytest.mark.parametrize("source", [*PAPERS, "", HEADER, LEGACY_FRAGMENT + "Our remark.\n"])
def test_a_paper_is_not_recognized(source):
    assert not is_recognized("a.tex", source)


@needs_pdflatex
def test_a_legacy_pdf_is_recognized_until_it_is_annotated():
    pdf = compile_pdf(LEGACY_DOCUMENT)
    assert is_recognized("a.pdf", pdf)
    assert not is_recognized("a.pdf", pdf + b"99 0 obj\n<< >>\nendobj\n%%EOF\n")


@pytest.mark.parametrize("content", [b"BT 1 0 0 1 9 9 Tm [(Notes)]TJ ET", b"BT (Notes) Tj ET", b"0 0 m 9 9 l S"])
def test_a_pdf_with_a_page_from_another_program_is_not_recognized(content):
    def format_page(stream):
        return b"<< /Type /Page >>\nstream\n" + zlib.compress(stream) + b"\nendstream\n"

    text = b"RecheckingThekernelofexactstab0.1.0replayedthisItprintsthedigest" + b"0" * 64
    pdf = b"%PDF-1.5\n" + format_page(b"14.3462 Tf Td [(Title)]TJ 10 Tf Td [(" + text + b")]TJ Td [(1)]TJ")
    assert is_recognized("a.pdf", pdf + b"%%EOF")
    assert not is_recognized("a.pdf", pdf + format_page(content) + b"%%EOF")
    assert not is_recognized("a.pdf", b"%PDF-1.5\n" + format_page(content) + b"%%EOF")


@needs_pdflatex
@pytest.mark.parametrize("source", PAPERS[1:], ids=["before", "after", "between"])
def test_the_pdf_of_a_paper_with_a_fragment_is_not_recognized(source):
    assert not is_recognized("a.pdf", compile_pdf(source))


@needs_pdflatex
def test_a_pdf_with_a_checksum_is_valid_and_recognized():
    path = prove("x^2 >= 0").save("a.pdf")[1]
    assert is_generated_file(path)
    assert subprocess.run(["pdftotext", path, "-"], capture_output=True, check=True).stderr == b""


def test_an_edit_to_latex_is_detected_but_line_endings_are_ignored():
    source = prove("x^2 >= 0").save("a.tex", fragment=True)[1].read_text()
    assert is_recognized("b.TEX", source.replace("\n", "\r\n"))
    assert not is_recognized("b.tex", source.replace("Rechecking", "Verification"))
    assert not is_recognized("b.tex", PREAMBLE + source + END)


@pytest.mark.parametrize(
    "content", ['{"kind": "claim", "format": 1}', '{"loss": [0.1, NaN]}', "", b"\xff", "[" * 100_000], ids=len
)
def test_other_json_is_not_recognized(content):
    assert not is_recognized("a.json", content)


def test_every_format_1_certificate_is_recognized():
    paths = [*(Path(__file__).parents[1] / "fixtures" / "format1").glob("*.json")]
    assert paths
    assert all(map(is_generated_file, paths))


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize(
    ("label", "expected"), [("bound on the estimation error", True), ("bound on the test error", False)]
)
def test_a_legacy_plot_is_recognized_by_size_and_label(suffix, label, expected):
    figure, path = Figure(figsize=(8, 5.2)), Path("a" + suffix)
    figure.subplots().set_ylabel(label)
    figure.savefig(path, dpi=160)
    assert is_generated_file(path) is expected


@pytest.mark.parametrize("suffix", [".png", ".SVG", ".pdf"])
def test_an_edit_to_a_plot_is_detected(suffix):
    path = save_figure(Figure(figsize=(1, 1)), Path("a" + suffix), force=False)
    assert is_generated_file(path)
    if suffix == ".png":
        assert imread(path).shape == (160, 160, 4)
    assert not is_recognized(path, path.read_bytes().replace(b"Matplotlib", b"Other tool"))
