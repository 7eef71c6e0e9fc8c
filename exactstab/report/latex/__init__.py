"""Certificates as LaTeX."""

import shlex
import shutil
import subprocess
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from exactstab.errors import InputError
from exactstab.kernel.certificate import Certificate, Verdict
from exactstab.kernel.classes.theorems import ClassCertificate
from exactstab.report.formatting import describe_theorems
from exactstab.report.latex.markup import render_template
lazy from exactstab.report.registry import render_latex

_PDFLATEX_OPTIONS = ("-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error")


def render_document(parts: Sequence[tuple[Verdict[Certificate], str]], *, fragment: bool) -> str:
    """One section for each verdict, ending with the command that verifies the JSON file paired with it."""
    sections = [
        {
            "body": _typeset_section(verdict.certificate),
            "not_replayed": verdict.not_replayed,
            "digest": verdict.digest,
            "command": f"exactstab verify {shlex.quote(file)}",
        }
        for verdict, file in parts
    ]
    return render_template("document", sections=sections, fragment=fragment, version=version("exactstab"))


def _typeset_section(certificate: Certificate) -> str:
    theorems = certificate.theorems if isinstance(certificate, ClassCertificate) else ()
    return render_latex(certificate) + render_template("classes_theorems", lines=describe_theorems(theorems))


def compile_pdf(source: str) -> bytes:
    remedy = "A .tex file needs no TeX installation"
    pdflatex = shutil.which("pdflatex")
    if pdflatex is None:
        packages = "texlive-latex-recommended and texlive-pictures on Debian"
        raise InputError(f"A PDF needs pdflatex: install TeX Live ({packages}). {remedy}.")
    with TemporaryDirectory() as directory:
        Path(directory, "certificate.tex").write_text(source, encoding="utf-8")
        for _ in range(2):  # the second pass resolves references and the widths of long tables
            command = [pdflatex, *_PDFLATEX_OPTIONS, "certificate.tex"]
            process = subprocess.run(command, cwd=directory, capture_output=True, text=True, errors="replace")
            if process.returncode:
                cause = next((line for line in process.stdout.splitlines() if line.startswith("!")), process.stderr)
                raise InputError(f"pdflatex stopped with: {cause} {remedy}.")
        return Path(directory, "certificate.pdf").read_bytes()
