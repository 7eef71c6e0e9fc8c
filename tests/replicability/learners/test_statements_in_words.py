"""Tested and assumed statements in words, remarks, and errata about classes."""

import json
from functools import reduce
from operator import getitem

import pytest

from exactstab import (
    InputError,
    Rejected,
    Theory,
    all_classes,
    analyze,
    check,
    families,
    find_witness,
    hollow_star_number,
    vc_dimension,
    verify,
)

FOUR = families.singletons(4)


def small_paper():
    paper = Theory("Example", integers="k s")
    square = paper.lemma("Square", "x^2 >= 0")
    cited = paper.assume_in_words("Cited", "All n² is well.", source="a book", rests_on=square)
    paper.tested("Even", "Doubles are even.", on=range(5), over="0 to 4", rests_on=cited)(lambda n: 2 * n % 2 == 0)
    numbers = {"s": hollow_star_number(FOUR), "k": find_witness(FOUR, proper=True, literal=True)}
    paper.erratum("Stars", "k >= s - 2", on=numbers)
    paper.question("Open", "Why?", answer="Because.", source="a later book")
    return paper


def test_statuses_and_reports(tmp_path):
    checks = small_paper().check()
    assert checks
    assert [entry.status for entry in checks.statements] == ["proved", "assumed", "tested", "refuted"]
    assert checks["Even"].assumes == ("Cited",)
    assert checks["Stars"].counterexample == {"k": "1", "s": "4"}
    assert "5 instances: 0 to 4" in str(checks)
    assert "{+---, -+--, --+-, ---+}" in str(checks)
    _, document = checks.save(tmp_path / "paper.tex")
    assert "Tested, not proved" in document.read_text()
    assert "U+" not in document.read_text()


def test_verify_names_the_tests_and_nothing_else():
    first, second = (verify(small_paper().check()) for _ in range(2))
    (gap,) = first.not_replayed
    assert gap.endswith(": Even")
    assert "its hollow star number" in repr(first)
    assert first.digest == second.digest


def test_the_digest_ignores_the_timings_of_a_class_but_not_words_like_them(tmp_path):
    (file,) = small_paper().save(tmp_path / "paper.json")
    data, digests = json.loads(file.read_text()), []
    numbers = data["evidence"][3]["measures"]
    for seconds, words in [(0, '"seconds":1'), (2.5e-9, '"seconds":1'), (0, '"seconds":2')]:
        numbers["k"]["seconds"] = numbers["s"]["results"]["hollow_star"]["seconds"] = seconds
        data["input"][1]["words"] = words
        file.write_text(json.dumps(data))
        digests.append(verify(file).digest)
    assert digests[0] == digests[1] != digests[2]


def test_a_failing_instance_is_reported():
    paper = Theory("Example")
    lemma = paper.tested("Small", "All is small.", on={"one": 1, "ten": 10}, over="two")(lambda n: n < 5)
    assert (bool(lemma), lemma.status, paper.check().certificate.failed) == (False, "failed", True)
    assert "fails on the instance ten" in str(paper.check())


def test_a_test_out_of_time_is_unknown(tmp_path):
    script = tmp_path / "slow.py"
    script.write_text(
        "from exactstab import Theory\nTheory('T').tested('A', 'So.', on=[1], over='one')(lambda _: True)\n"
    )
    assert check(script, time_limit=0)["A"].status == "unknown"


def test_what_rests_on_a_false_lemma_is_unknown():
    paper = Theory("Example")
    false = paper.lemma("False", "x >= 0")
    assert paper.assume_in_words("Cited", "So.", source="a book", rests_on=false).status == "unknown"
    assert paper.tested("Test", "So.", on=[1], over="one", rests_on=false)(bool).status == "unknown"


def test_a_class_that_is_no_counterexample_confirms_nothing():
    numbers = {"s": hollow_star_number(FOUR), "k": find_witness(FOUR, proper=True)}
    assert Theory("Example").erratum("Stars", "k >= s - 2", on=numbers).status == "unknown"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda p: p.lemma("L", "1 <= 2", by=p["Even"]), "no proof can cite it"),
        (lambda p: p.lemma("L", "1 <= 2", by=p["Cited"].at()), "no proof can cite it"),
        (lambda p: p.assume_in_words("A", "So.", source="s", rests_on=p["Even"]), "can rest only on"),
        (lambda p: p.assume_in_words("A", "So.", source=" "), "needs a source"),
        (lambda p: p.assume_in_words("A", " ", source="s"), "says nothing"),
        (lambda p: p.tested("T", "So.", on=[], over="none")(bool), "no instance"),
        (lambda p: p.tested("T", "So.", on=[1], over="one")(lambda _: None), "True or False"),
        (lambda p: p.erratum("E", "k >= 9", on={"k": 3}), "no certified number"),
        (lambda p: p.erratum("E", "k >= s", on={"k": vc_dimension(FOUR)}), "for each variable"),
        (lambda p: p.erratum("E", "k >= 9", on={"k": analyze(FOUR, "vc,hollow_star")}), "not several"),
        (
            lambda p: p.erratum("E", "k >= s", on={"k": vc_dimension(FOUR), "s": vc_dimension(families.cube(2))}),
            "one class",
        ),
    ],
)
def test_misuse(misuse, message):
    with pytest.raises(InputError, match=message):
        misuse(small_paper())


MEASURES = ["evidence", 3, "measures"]


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (["evidence", 2, "status"], "proved", "cannot be proved"),
        (["evidence", 1, "status"], "tested", "cannot be tested"),
        (["evidence", 4, "status"], "assumed", "cannot be assumed"),
        (["input", 2, "role"], "lemma", "needs a formula"),
        (["input", 0, "role"], "test", "is in words"),
        (["input", 0, "words"], "More than the formula.", "neither in words nor tested"),
        (["evidence", 0, "status"], "tested", "only a statement in words"),
        (["evidence", 0], {"status": "unknown"}, "neither proved nor assumed"),
        (["evidence", 2, "trial"], None, "has instances"),
        (["evidence", 2, "trial", "failing"], "3", "just when an instance does"),
        (["evidence", 2, "trial", "passed"], 0, "needs an instance"),
        (["evidence", 1, "proof"], {"results": [0]}, "has no proof"),
        (["input", 3, "role"], "lemma", "only a false claim"),
        ([*MEASURES, "k", "upper"], 2, "not known exactly"),
        ([*MEASURES, "k", "literal"], False, "witness larger than 1"),
        ([*MEASURES, "k", "format"], 2, "another format"),
        ([*MEASURES, "s", "results", "hollow_star"], {"lower": 3, "upper": 3, "seconds": 0}, "class's s"),
        ([*MEASURES, "s", "input", "concepts", 0], [], "one class"),
    ],
)
def test_a_false_certificate_is_rejected(tmp_path, path, value, message):
    (file,) = small_paper().save(tmp_path / "paper.json")
    data = json.loads(file.read_text())
    reduce(getitem, path[:-1], data)[path[-1]] = value
    file.write_text(json.dumps(data))
    with pytest.raises(Rejected, match=message):
        verify(file)


def test_small_classes_are_counted_as_known():
    """The numbers of NP-equivalence classes of Boolean functions are 3, 6, 22, 402, with the empty one."""
    assert [len(list(all_classes(points))) for points in (1, 2, 3, 4)] == [2, 5, 21, 401]
