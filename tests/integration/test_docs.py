"""Runs the examples of README.md and docs/, and checks their links. docs/development.md describes the code blocks."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import exactstab
from exactstab.cli import app

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.rglob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TIMING = re.compile(r"(?<=  )\d+\.\d{3}(?=  )|\b\d+\.\d+(?= s\b)|(?<=\"seconds\": )[\d.e-]+")


def get_page_id(page):
    return page.relative_to(ROOT).as_posix()


def has_examples(page):
    return any(block[1] in ("python", "console") for block in BLOCK.finditer(page.read_text(encoding="utf-8")))


def read_prose(page):
    return BLOCK.sub("", page.read_text(encoding="utf-8"))


def find_links(page):
    """The relative links of `page`, each as a resolved path and an anchor, which may be empty."""
    prose = re.sub(r"`[^`\n]*`", "", read_prose(page))
    links = re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose)
    return [((page.parent / path if path else page).resolve(), anchor) for path, anchor in links]


def find_anchors(page):
    """The anchors that GitHub and MyST generate for the headings of `page`."""
    headings = re.findall(r"^#+ (.*)", read_prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def assert_output_matches(actual, expected):
    actual, expected = (TIMING.sub("0", text).strip() for text in (actual, expected))
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(expected, actual, flags), f"Expected:\n{expected}\nActual:\n{actual}"


def run_command(command, expected):
    if shutil.which("pdflatex") is None:
        command, expected = command.replace(".pdf", ".tex"), expected.replace(".pdf", ".tex")
    program, *arguments = shlex.split(command.replace("\\\n", " "), comments=True)
    assert program == "exactstab", f"{command} belongs in an sh block"
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if expected.strip():
        assert_output_matches(result.output, expected)
    else:
        assert result.exit_code == 0, f"{command}\n{result.output}"


@pytest.mark.parametrize("page", [page for page in PAGES if has_examples(page)], ids=get_page_id)
def test_examples_run_as_shown(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    for directory in ("examples", "proofs"):
        Path(directory).symlink_to(ROOT / directory)
    text, namespace = page.read_text(encoding="utf-8"), {"__name__": "__main__"}
    script = ""
    for block in BLOCK.finditer(text):
        language, code, expected = block.groups()
        if language == "python":
            script += code
            capsys.readouterr()
            padding = "\n" * text.count("\n", 0, block.start(2))  # so that a traceback has the page's line numbers
            exec(compile(padding + code, page, "exec"), namespace)
            if expected:
                assert_output_matches(capsys.readouterr().out, expected)
        elif language == "console":
            for filename in re.findall(r"^\$ .* ([\w-]+\.py)\b", code, re.MULTILINE):
                Path(filename).write_text(script, encoding="utf-8")
            for command, expected in COMMAND.findall(code):
                run_command(command, expected)
    assert all(value for value in namespace.values() if isinstance(value, exactstab.Theory))


@pytest.mark.parametrize("page", PAGES, ids=get_page_id)
def test_links_resolve_to_files_and_headings(page):
    links = find_links(page)
    assert [path for path, _ in links if not path.exists()] == []
    assert [(path, anchor) for path, anchor in links if anchor and anchor not in find_anchors(path)] == []


def test_pages_cited_by_the_source_exist():
    sources = [path for directory in ("exactstab", "proofs") for path in (ROOT / directory).rglob("*.py")]
    cited = {page for path in sources for page in re.findall(r"docs/[\w/-]+\.md", path.read_text(encoding="utf-8"))}
    assert "docs/bounds.md" in cited
    assert [page for page in cited if not (ROOT / page).exists()] == []


def test_the_reference_lists_every_command():
    page = (DOCS / "reference/cli.md").read_text(encoding="utf-8")
    commands = get_command(app).commands
    assert [name for name in commands if not re.search(rf"`exactstab {name}\b", page)] == []


@pytest.mark.parametrize(("filename", "prefix"), [("python.md", "`"), ("api.rst", r":: exactstab\.(\w+\.)?")])
def test_the_reference_lists_every_public_name(filename, prefix):
    page = (DOCS / "reference" / filename).read_text(encoding="utf-8")
    assert [name for name in exactstab.__all__ if not re.search(rf"{prefix}{name}\b", page)] == []
