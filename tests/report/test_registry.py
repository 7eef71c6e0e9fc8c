"""Every kind of certificate has all three renderers, and a terminal report imports only what it needs."""

import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from exactstab.kernel.certificate import Certificate
from exactstab.kernel.decoding import AnyCertificate
from exactstab.report.registry import render_latex, render_notebook, render_terminal

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format1"
RENDERERS = [render_terminal, render_latex, render_notebook]


@pytest.mark.parametrize("kind", get_args(AnyCertificate))
@pytest.mark.parametrize("render", RENDERERS)
def test_every_kind_registers_every_renderer(render, kind):
    assert kind in render.registry


@pytest.mark.parametrize(
    ("render", "options"), [(render_terminal, {"in_full": False}), (render_latex, {}), (render_notebook, {})]
)
def test_an_unregistered_kind_is_named(render, options):
    class NewCertificate(Certificate, frozen=True, tag="new"):
        pass

    with pytest.raises(NotImplementedError, match="kind=new has no"):
        render(NewCertificate(format=1), **options)


def test_a_terminal_report_imports_no_typesetting_or_solver():
    program = "import exactstab, sys\nfor path in sys.argv[1:]: repr(exactstab.verify(path))\nprint(*sys.modules)"
    paths = [FIXTURES / f"{name}.json" for name in ("claim", "order", "analysis", "hard", "scripts", "replicability")]
    modules = subprocess.check_output([sys.executable, "-c", program, *paths], text=True).split()
    assert "exactstab.report.registry" in modules
    assert not {"jinja2", "matplotlib", "networkx", "numpy", "numba", "sympy", "z3"} & set(modules)
