"""Tables as Excel, pandas, R, numpy and people write them."""

import gzip

import numpy as np
import pytest
from openpyxl import Workbook

from exactstab import HypothesisClass, InputError

ROWS = [[1, 0, 1], [0, 1, 1], [0, 0, 0], [1, 1, 0]]
BARE = "1,0,1\n0,1,1\n0,0,0\n1,1,0\n"
HEADED = "a,b,c\n" + BARE
NAMED = "concept,a,b,c\nfrog,1,0,1\ndog,0,1,1\ncat,0,0,0\nfish,1,1,0\n"
INDEXED = "0,1,0,1\n1,0,1,1\n2,0,0,0\n3,1,1,0\n"
R_TABLE = '"a" "b" "c"\n"1" TRUE FALSE TRUE\n"2" FALSE TRUE TRUE\n"3" FALSE FALSE FALSE\n"4" TRUE TRUE FALSE\n'


def spell_labels(content, positive, negative):
    return content.translate({ord("1"): positive, ord("0"): negative})


FORMS = {
    "as it is": lambda s: s,
    "byte-order mark": lambda s: "\ufeff" + s,
    "CRLF": lambda s: s.replace("\n", "\r\n"),
    "CR": lambda s: s.replace("\n", "\r"),
    "no final newline": str.strip,
    "semicolons": lambda s: s.replace(",", ";"),
    "tabs": lambda s: s.replace(",", "\t"),
    "aligned": lambda s: s.replace(",", "   "),
    "spaces after commas": lambda s: s.replace(",", ", "),
    "quotes": lambda s: "".join('"' + line.replace(",", '","') + '"\n' for line in s.split()),
    "signs": lambda s: spell_labels(s, "+", "-"),
    "Unicode minus": lambda s: spell_labels(s, "+1", "−1"),
    "TRUE": lambda s: spell_labels(s, "TRUE", "false"),
    "T": lambda s: spell_labels(s, "T", "F"),
    "1.0": lambda s: spell_labels(s, "1.0", "0.000000e+00"),
    "decimal commas": lambda s: spell_labels(s.replace(",", ";"), "1,0", "0,0"),
    "title": lambda s: "My animals\n" + s,
    "padded title": lambda s: "Animals,,\nExported,2024-01-01,\n,,\n" + s,
    "comments": lambda s: f"# made by hand\n\n{s}# the end\n",
    "code fence": lambda s: f"```csv\n{s}```\n",
    "blank rows": lambda s: "\n" + s.replace("\n", "\n \n,,\n"),
    "empty margins": lambda s: "".join(f",{line},\n" for line in s.split()),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(("content", "points"), [(BARE, "123"), (HEADED, "abc"), (NAMED, "abc")])
def test_a_form_does_not_change_the_class(read_file, form, content, points):
    for name in ("class.csv", "class.txt"):
        H = read_file(name, FORMS[form](content))
        assert (H.matrix().tolist(), H.points) == (ROWS, tuple(points))


@pytest.mark.parametrize(
    ("content", "points", "first_name"),
    [
        (",0,1,2\n" + INDEXED, "012", "0"),
        (",a,b,c\n" + INDEXED, "abc", "0"),
        ("Unnamed: 0,a,b,c\n" + INDEXED, "abc", "0"),
        ("#,a,b,c\n" + INDEXED, "abc", "0"),
        (INDEXED, "123", "0"),
        ("0,1,2\n" + BARE, "012", "h1"),
        ("1,5,9\n" + BARE, "159", "h1"),
        ("x,y,n\n" + BARE, "xyn", "h1"),
        ("# a,b,c\n" + BARE, "abc", "h1"),
        (NAMED.replace("concept,a,b,c", "animal,1,2,3"), "123", "frog"),
        (NAMED.partition("\n")[2], "123", "frog"),
        ("a,b,c,name\n1,0,1,frog\n0,1,1,dog\n0,0,0,cat\n1,1,0,fish\n", "abc", "frog"),
        (R_TABLE, "abc", "1"),
        (R_TABLE.replace('"a" "b" "c"', '"1" "2" "3"'), "123", "1"),
        (BARE.replace(",", ""), "123", "h1"),
        ("+-+\n-++\n---\n++-\n", "123", "h1"),
    ],
)
def test_headers_and_row_names(read_file, content, points, first_name):
    H = read_file("class.csv", content)
    assert (H.matrix().tolist(), H.points, H.names[0]) == (ROWS, tuple(points), first_name)


def test_an_index_of_two_rows_is_no_point(read_file):
    assert read_file("class.csv", ",0,1\n0,1,1\n1,0,1\n").matrix().tolist() == [[1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0,1\n1,2\n", "Row 2, column 2 holds '2'"),
        ("0,1\n2,0\n", "Row 2, column 1 holds '2'"),
        ("0,1\n1,0\n2,1\n", "Row 3, column 1 holds '2'"),
        ("1,0,x\n0,1,1\n", "Row 1, column 3 holds 'x'"),
        ("x,0,1\n0,1,1\n", "Row 1, column 1 holds 'x'"),
        ("?,NA,1\n0,1,1\n", r"Row 1, column 1 holds '\?'"),
        (",0,1\n0,1,1\n0,0,0\n1,1,0\n", "Row 1, column 1 is empty"),
        ("a,b,c\n1,,0\n", r"Row 2, column 2 \(point 'b'\) is empty"),
        ("a,b,c\n1,1,0\n1,0\n", r"Row 3, column 3 \(point 'c'\) is empty"),
        ("1,0\n0,1,1\n0,0,1\n", "Row 1, column 3 is empty"),
        ("frog,1\ndog,0,1,1\ncat,0,0,1\n", "Row 1, column 3 is empty"),
        ("1,0\n0,1\n0,0,1\n", "Row 3 has 3 cells, not 2"),
        ("1,0\n-1,1\n", "Row 2, column 1: 0 and -1 both occur"),
        ("a,b\n" + BARE, "Row 1 has 2 names"),
        ("a,b,c\nx,z,w\n" + BARE, "Row 2, column 1 .* holds 'x'"),
        ("a,a,c\n" + BARE, "Two points are named 'a'"),
        ("pos,1\npos,0\nneg,1\nneg,0\n", "Row 1, column 1 holds 'pos'"),
        ("p,1,0\nq,0,1\nTotal,1,1\n", "Row 3 holds the totals"),
        (NAMED.replace("dog", "#dog"), "Row 3 may be a concept or a comment"),
        (NAMED.replace("dog", '"dog'), "Row 3 cannot be split"),
        (NAMED.replace("dog", "Bär").encode("cp1252"), "Line 3 is not plain UTF-8"),
        ("a,b,c\n", "no concepts"),
        ("", "no concepts"),
    ],
)
def test_a_fault_is_named_with_its_location(read_file, content, message):
    with pytest.raises(InputError, match=message):
        read_file("class.csv", content)


def test_the_source_says_how_the_file_was_read(read_file):
    H = read_file("Zoo.CSV.gz", gzip.compress(f"Zoo\n{NAMED}toad,1,0,1\nfrog,1,1,1\n".encode()))
    assert H.source == (
        "Zoo.CSV.gz, read as a table with a concept in each row "
        "(row 1 skipped as a heading; point names in row 2; concept names in column 1)"
    )
    assert (H.names, H.repeats) == (("frog", "dog", "cat", "fish", "frog (2)"), (("toad", 0),))


def test_a_workbook_with_a_title_a_margin_and_a_sheet_of_notes(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes"])
    sheet = workbook.create_sheet("Data")
    for row in (["Animals"], [], [10, 20, 30], *np.array(ROWS, dtype=bool).tolist()):
        sheet.append([None, *row])
    workbook.save(tmp_path / "class.xlsx")
    assert HypothesisClass.read(tmp_path / "class.xlsx") == HypothesisClass.from_rows(ROWS, [10, 20, 30])
    workbook.active.append([0, 1])
    workbook.save(tmp_path / "class.xlsx")
    with pytest.raises(InputError, match="'Sheet', 'Data' all hold labels"):
        HypothesisClass.read(tmp_path / "class.xlsx")


def test_a_concept_called_f_is_not_a_label(read_file):
    assert read_file("class.csv", "f,1,0\ng,0,1\n").names == ("f", "g")


def test_column_numbers_over_other_labels_are_a_header(read_file):
    assert read_file("class.csv", "0,1\n1,1\n-1,1\n").points == ("0", "1")


def test_a_row_of_dashes_among_numbers_is_no_concept(read_file):
    with pytest.raises(InputError, match="-1 and - both occur"):
        read_file("class.csv", "a,b\n-,-\n1,-1\n-1,1\n")


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ("a,b,c,Remarks\n" + BARE.replace("\n", ",checked\n"), 4),
        ("a,b,c,notes\n1,0,1,\n0,1,1,see page 3\n0,0,0\n1,1,0,\n", 4),
        ("a,b,c,notes\n" + BARE, 4),
        ("name,Description,a,b,c\nfrog,green,1,0,1\ndog,,0,1,1\ncat,,0,0,0\nfish,wet,1,1,0\n", 2),
    ],
)
def test_a_column_of_remarks_is_skipped_and_reported(read_file, content, column):
    H = read_file("class.csv", content)
    assert (H.matrix().tolist(), H.points) == (ROWS, tuple("abc"))
    assert H.source.endswith(f"the remarks in column {column} skipped)")


def test_a_column_with_labels_is_a_point_whatever_its_name(read_file):
    assert read_file("class.csv", "a,b,note\n" + BARE).points == ("a", "b", "note")
    with pytest.raises(InputError, match=r"Row 3, column 2 \(point 'note'\) holds 'x'"):
        read_file("class.csv", "a,note\n1,0\n0,x\n1,1\n")


def test_a_column_of_other_words_is_not_dropped(read_file):
    with pytest.raises(InputError, match=r"point 'kind'.*delete it or head it 'notes'"):
        read_file("class.csv", "a,kind,c\n1,pos,0\n0,neg,1\n")


def test_two_rows_that_r_has_numbered(read_file):
    H = read_file("class.txt", "".join(R_TABLE.splitlines(keepends=True)[:3]))
    assert (H.matrix().tolist(), H.points, H.names) == (ROWS[:2], tuple("abc"), ("1", "2"))


def test_an_empty_column_is_reported(read_file):
    assert "1 empty column skipped" in read_file("class.csv", "1,,0\n0,,1\n").source


def test_a_concept_may_be_named_sum(read_file):
    assert read_file("class.csv", "and,1,0\nor,1,1\nsum,0,1\n").names == ("and", "or", "sum")
