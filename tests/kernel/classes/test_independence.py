"""The kernel's searches check the compiled ones, so the two share no code."""

import ast
from pathlib import Path

import exactstab

PACKAGE = Path(exactstab.__file__).parent


def list_imports(directory):
    nodes = (node for path in (PACKAGE / directory).rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))
    return {f"{node.module}.{alias.name}" for node in nodes if isinstance(node, ast.ImportFrom) for alias in node.names}


def test_the_compiled_searches_import_no_search_of_the_kernel():
    imports = list_imports("dimensions") | list_imports("replicability")
    kernel_searches = ("exactstab.kernel.classes.dimension_search", "exactstab.kernel.classes.witness_search")
    assert imports
    assert [name for name in imports if name.startswith(kernel_searches)] == []
