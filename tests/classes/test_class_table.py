"""The class in a certificate: the kernel's check, and what the reports say of it."""

import shutil

import msgspec
import pytest

from exactstab import HypothesisClass, Rejected, families
from exactstab.kernel.classes.table import ClassTable
from exactstab.report.latex import compile_pdf
from exactstab.report.latex.classes import typeset_class
from exactstab.report.terminal.classes import render_class_header

TABLE = HypothesisClass.from_rows(["+-", "++", "+-", "--"], "ab").table()


def test_lookups_on_a_decoded_table():
    table = msgspec.json.decode(msgspec.json.encode(TABLE), type=ClassTable)
    table.check_invariants()
    assert [table.get_column(0), table.get_column(1), table.get_column(1)] == [0b011, 0b010, 0b010]
    assert (table.compute_version_space([]), table.compute_version_space([("a", "+"), ("b", "-")])) == (0b111, 0b001)
    assert [table.is_consistent(concept, ("b", "-")) for concept in range(3)] == [True, False, True]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"points": ()}, "no points"),
        ({"concepts": ()}, "no concepts"),
        ({"points": ("a", "a")}, "two points have the same name"),
        ({"names": ("x",)}, "one name for each"),
        ({"names": ("x", "y", "x")}, "two concepts have the same name"),
        ({"concepts": ((0,), (0,), ())}, "two concepts are equal"),
        ({"concepts": ((0, 1), (1, 0), ())}, "increasing order"),
        ({"concepts": ((0,), (0, 0), ())}, "increasing order"),
        ({"concepts": ((0,), (-1,), ())}, "unknown point"),
        ({"concepts": ((0,), (2,), ())}, "unknown point"),
        ({"repeats": (("x", 3),)}, "unknown concept"),
    ],
)
def test_an_invalid_table_is_rejected(change, message):
    with pytest.raises(Rejected, match=message):
        msgspec.structs.replace(TABLE, **change).check_invariants()


@pytest.mark.parametrize(
    ("method", "arguments"),
    [("get_point_index", ["c"]), ("get_column", [-1]), ("get_label", [-1, 0]), ("get_label", [0, 2])],
)
def test_an_unknown_point_or_concept_is_rejected(method, arguments):
    with pytest.raises(Rejected, match="the class has no"):
        getattr(TABLE, method)(*arguments)


def test_the_heading_counts_the_repeats_and_keeps_the_source_as_text():
    table = msgspec.structs.replace(TABLE, source="[red]\x1b\n")
    assert render_class_header(table).plain == (
        "Class: 3 concepts on 2 points; 1 repeated concept merged.\nSource: [red][U+001B][U+000A]."
    )


def test_a_large_class_is_summarized():
    source = typeset_class(families.singletons(60_000).table())
    assert "60,000 concepts" in source
    assert "first 12 concepts on the first 24 points" in source
    assert len(source) < 5000


@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_special_names_compile_as_text():
    names = [r"\input{x}", "50%", "[a]", "=1+1", "概念", "*" * 500]
    body = typeset_class(families.singletons(6).renamed(names, names).table()) + typeset_class(TABLE)
    assert r"\input" not in body
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}"
    assert compile_pdf(preamble + body + r"\end{document}").startswith(b"%PDF")
