import gzip
import json
import re
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from exactstab import InputError, prove, verify
from exactstab.cli import app
from exactstab.report.latex.markup import escape_latex
from exactstab.runtime import files


def run_command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def extract_digest(output):
    return re.search(r"Digest: (\w{64})", output)[1]


@pytest.fixture
def certificate(tmp_path):
    return prove("log(x) <= x - 1", "x > 0").save(tmp_path / "tangent.json")[0]


def test_latex_comes_with_its_json_and_both_give_one_digest(tmp_path):
    written = run_command("prove", "exp(x) > x", "-o", tmp_path / "a b.tex")
    assert f"exactstab verify '{tmp_path / 'a b.json'}'" in written.stdout
    assert extract_digest(written.stdout) == extract_digest(run_command("verify", tmp_path / "a b.json").stdout)
    assert extract_digest(written.stdout) in (tmp_path / "a b.tex").read_text()


def test_the_digest_ignores_timings_and_layout(certificate):
    before = verify(certificate).digest
    certificate.write_text(json.dumps(json.loads(certificate.read_text()) | {"seconds": 99}, indent=2, sort_keys=True))
    assert verify(certificate).digest == before


def test_verify_loads_no_solver(certificate):
    program = f"import sys, exactstab; exactstab.verify({str(certificate)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"z3", "sympy", "numpy", "numba", "highspy", "exactstab.prover"} & set(loaded)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "truncated"),
        (b"\xff\xfe", "malformed"),
        (b"[" * 100_000, "Expected `object`"),
        (b'{"format": 7}', "reads formats 1 to 2"),
        (b'{"format": 1, "kind": "poem"}', "poem"),
        (b'{"format": 1, "kind": "claim", "extra": 1}', "unknown field `extra`"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_certificate_is_bad_input(content, cause, tmp_path):
    (tmp_path / "bad.json").write_bytes(content)
    result = run_command("verify", tmp_path / "bad.json")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_a_false_certificate_is_rejected(certificate):
    certificate.write_text(certificate.read_text().replace('"proved"', '"vacuous"'))
    for command in (["verify"], ["render", "-o", certificate.with_suffix(".tex")]):
        result = run_command(*command, certificate)
        assert result.exit_code == 1
        assert result.stderr.startswith("Rejected")
    assert not certificate.with_suffix(".tex").exists()


def test_a_file_that_expands_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 2**20)
    (tmp_path / "bomb.json.gz").write_bytes(gzip.compress(b" " * 2**22))
    with pytest.raises(InputError, match="the limit"):
        verify(tmp_path / "bomb.json.gz")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["-o", "x.docx"], ".json, .tex or .pdf"),
        (["-o", "nowhere/x.json"], "directory nowhere does not exist"),
        (["-o", "x.pdf", "--fragment"], "should end in .tex"),
        (["--fragment"], "Add -o"),
    ],
)
def test_a_bad_output_is_refused(options, cause):
    result = run_command("prove", "x < x + 1", *options)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


def test_without_tex_the_result_is_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = run_command("prove", "x < x + 1", "-o", tmp_path / "x.pdf")
    assert result.exit_code == 2
    assert "install TeX Live" in result.stderr
    assert verify(tmp_path / "x.json")


def test_a_failed_write_leaves_the_old_file(certificate, monkeypatch):
    before = certificate.read_bytes()

    def raise_interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("pathlib.Path.replace", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        files.write_bytes(certificate, b"new")
    assert [file.read_bytes() for file in certificate.parent.iterdir()] == [before]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_fragment_and_awkward_text_compile_in_a_paper(certificate, tmp_path):
    assert run_command("render", certificate, certificate, "-o", tmp_path / "part.tex", "--fragment").exit_code == 0
    preamble = re.search(r"\\usepackage\{.*\}", (tmp_path / "part.tex").read_text())[0]
    awkward = escape_latex(r"\input{x} 50% [a] 概念 a--b " + " ".join(map(chr, range(1, 400))))
    body = rf"\documentclass{{amsart}}{preamble}\begin{{document}}{awkward}\input{{part}}\end{{document}}"
    (tmp_path / "paper.tex").write_text(body)
    subprocess.run(
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"],
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    printed = subprocess.run(["pdftotext", "paper.pdf", "-"], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert r"\input{x} 50% [a] [U+6982][U+5FF5] a--b" in " ".join(printed.stdout.split())
