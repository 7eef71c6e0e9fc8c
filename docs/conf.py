"""Sphinx configuration. Build with `sphinx-build -W --keep-going docs build/docs`."""

import re
from importlib import metadata

from sphinx.application import Sphinx

project = "exactstab"
release = metadata.version("exactstab")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

html_theme = "furo"
html_show_copyright = False
smartquotes = False  # it would turn -- and ... in mathematics into dashes and ellipses
myst_heading_anchors = 4
default_role = "code"
highlight_language = "pycon"

autodoc_default_options = {"members": True}
autodoc_member_order = "bysource"
autodoc_typehints = "none"  # the docstrings state the types that users pass
napoleon_google_docstring = False
napoleon_use_ivar = True

UNLISTED_PAGES = ("bounds", "uniform-stability")  # certificates cite these paths


def add_navigation(app: Sphinx, docname: str, source: list[str]) -> None:
    """Generate a toctree from each section of index.md, so that no page shows Sphinx directives on GitHub."""
    if docname in UNLISTED_PAGES:
        source[0] = "---\norphan: true\n---\n" + source[0]
    elif docname == "index":
        toctrees = ""
        for section in source[0].split("\n## ")[1:]:
            caption = section.partition("\n")[0]
            pages = "\n".join(re.findall(r"^\| \[.*?\]\((.*?)\)", section, re.MULTILINE))
            toctrees += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"
        source[0] += toctrees


def prepend_empty_type(app: Sphinx, kind: str, name: str, obj: object, options: object, lines: list[str]) -> None:
    """Stop napoleon from reading the text before the first colon of an attribute's docstring as its type."""
    if kind in ("attribute", "data", "property") and lines and lines[0]:
        lines[0] = ": " + lines[0]


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("autodoc-process-docstring", prepend_empty_type, priority=400)  # before napoleon
