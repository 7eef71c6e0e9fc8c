"""The tutorial, followed to the letter."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def extract_code_blocks(language):
    page = (ROOT / "docs" / "guide" / "tutorial.md").read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


@pytest.fixture
def karatsuba(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "karatsuba.py"
    path.write_text("\n".join(extract_code_blocks("python")), encoding="utf-8")
    return path


def test_the_blocks_make_the_example(karatsuba):
    assert karatsuba.read_text() == (ROOT / "examples" / "karatsuba.py").read_text()


def test_the_wrong_guess_fails_as_shown(karatsuba, run_cli):
    so_far = "\n".join(extract_code_blocks("python")[:3])
    karatsuba.write_text(so_far.replace("c * (3*3^a - 2*2^a)", "c * 3^a"), encoding="utf-8")
    result = run_cli("check", karatsuba)
    assert result.exit_code == 1
    assert set(extract_code_blocks("text")[0].splitlines()) <= {line.rstrip() for line in result.stdout.splitlines()}
