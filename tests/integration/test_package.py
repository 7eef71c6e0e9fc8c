import ast
import doctest
import importlib
import subprocess
import sys
from pathlib import Path

import networkx
import pytest
from typer.testing import CliRunner

import exactstab
from exactstab.cli import app

ROOT = Path(__file__).parents[2]


def get_module_name(file):
    parts = file.relative_to(ROOT).with_suffix("").parts
    return ".".join(["exactstab"] * (parts[0] == "proofs") + [part for part in parts if part != "__init__"])


def test_every_public_name_exists():
    assert all(getattr(exactstab, name) is not None for name in exactstab.__all__)


def test_help_lists_the_exit_statuses_and_the_shared_options():
    assert "Exit status: 0 established" in CliRunner().invoke(app, ["--help"]).stdout
    usage = CliRunner().invoke(app, ["witness", "--help"]).stdout
    assert all(option in usage for option in ("--format", "--no-header", "--output", "--force", "--json"))


def test_help_loads_nothing_heavy():
    program = "import sys, exactstab.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "numba", "sympy", "z3", "networkx", "flint"} & set(loaded)


@pytest.mark.parametrize(
    "name", [get_module_name(file) for file in sorted((ROOT / "exactstab").rglob("*.py")) if ">>> " in file.read_text()]
)
def test_docstring_examples(name):
    outcome = doctest.testmod(importlib.import_module(name), optionflags=doctest.ELLIPSIS)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def test_no_modules_import_each_other_in_a_cycle():
    paths = {get_module_name(file): file for file in (ROOT / "exactstab").rglob("*.py")}
    graph = networkx.DiGraph()
    for name, path in paths.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                targets = (f"{node.module}.{alias.name}" for alias in node.names)
                graph.add_edges_from((name, target if target in paths else node.module) for target in targets)
    assert [cycle for cycle in networkx.strongly_connected_components(graph) if len(cycle) > 1] == []
