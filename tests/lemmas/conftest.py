from textwrap import dedent

import pytest
from typer.testing import CliRunner

from exactstab import Theory
from exactstab.cli import app


@pytest.fixture
def halving():
    """A theory with the recursion T(2n) <= 2 T(n) + c n."""
    theory = Theory("Halving", integers="a n", constants="c")
    theory.function("T(n)")
    theory.assume("Base", "T(1) <= c", source="the algorithm")
    theory.assume("Step", "T(2*n) <= 2*T(n) + c*n", given="n >= 1", source="the algorithm")
    return theory


@pytest.fixture
def write_script(tmp_path):
    """Write a script whose first line imports `Theory`."""

    def write_file(text, name="script.py"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("from exactstab import Theory" + dedent(text), encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def run_cli():
    return lambda *arguments: CliRunner().invoke(app, list(map(str, arguments)))
