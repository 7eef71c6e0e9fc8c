"""`check` never succeeds with a statement of a script left unchecked."""

import sys
import warnings
from importlib import import_module

import pytest

from exactstab import InputError, check

HEADER = '\npaper = Theory("It")\npaper.lemma("True", "1 < 2")\n'
FALSE = 'paper.lemma("False", "2 < 1")'
STATE = 'def state(name, claim):\n    paper.lemma(name, claim)\nstate("A", "0 < 1")\n'
MAIN_GUARD = 'if __name__ == "__main__":\n    '
HELPER = """
    def state(paper, name, claim):
        paper.lemma(name, claim)
    def build():
        Theory("Other").lemma("False", "2 < 1")
"""


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (f'if __name__ == "__main__":\n    {FALSE}', "line 5: .*`__name__`"),
        (f'def main():\n    {FALSE}\nif "__main__" == __name__:\n    main()', "line 7: .*`__name__`"),
        (f'if __name__ != "__main__":\n    paper.lemma("A", "0 < 1")\nelse:\n    {FALSE}', "line 7: .*`__name__`"),
        ('from _helper import state\nif __name__ == "__main__":\n    state(paper, "A", "2 < 1")', "line 6: "),
        (f"def unused():\n    {FALSE}", "line 5: this statement was not made"),
        ('from _helper import state as add\ndef unused():\n    add(paper, "A", "2 < 1")', "line 6: .*not made"),
        ("import _helper\nif False:\n    _helper.build()", "line 6: .*not made"),
        (STATE + 'def unused():\n    state("B", "2 < 1")', "line 8: .*not made"),
        (STATE + MAIN_GUARD + 'state("B", "2 < 1")', "line 8: .*`__name__`"),
        (f"def state(flag):\n    if flag:\n        {FALSE}\n{MAIN_GUARD}state(True)", "line 8: .*`__name__`"),
        (f"def state(flag):\n    if flag:\n        {FALSE}\nstate(False)", "line 6: .*not made"),
        (f'add = lambda n, c: paper.lemma(n, c)\nadd("A", "0 < 1")\n{MAIN_GUARD}add("B", "2 < 1")', "line 7: "),
        (f'from functools import partial\nadd = partial(paper.lemma, "A")\n{MAIN_GUARD}add("2 < 1")', "line 7: "),
        (f'{MAIN_GUARD}paper.lemma(*("A", "2 < 1"))', "line 5: .*`__name__`"),
        (f"for _ in []:\n    {FALSE}", "line 5: this statement was not made"),
        ('add = paper.lemma\nif False:\n    add("False", "2 < 1")', "line 6: this statement was not made"),
        ('paper.tested("A", "Words.", on=[1], over="one")', "line 4: this statement was not made"),
        (f"try:\n    1/0\n    {FALSE}\nexcept Exception:\n    pass", "line 6: this statement was not made"),
        (
            'for claim in ("0 < 1", "x <="):\n    try:\n'
            "        paper.lemma(claim, claim)\n    except Exception:\n        pass",
            "(?s)line 6: .*caught this error",
        ),
        (f"import sys\nsys.exit(0)\n{FALSE}", r"line 5: SystemExit.*exit\(0\)"),
        (f"raise GeneratorExit\n{FALSE}", "line 4: GeneratorExit"),
    ],
)
def test_a_skipped_statement_is_refused(write_script, body, message):
    write_script(HELPER, "_helper.py")
    with pytest.raises(InputError, match=message):
        check(write_script(HEADER + body))


@pytest.mark.parametrize(
    "body",
    [
        "from _helper import build\nbuild()",
        "import _failing",
        'from threading import Thread\nthread = Thread(target=lambda: Theory("T").lemma("False", "2 < 1"))\n'
        "thread.start()\nthread.join()",
    ],
)
def test_a_theory_without_a_name_in_the_script_is_checked(write_script, body):
    write_script(HELPER, "_helper.py")
    write_script('\nTheory("Other").lemma("False", "2 < 1")', "_failing.py")
    assert check(write_script(HEADER + body))["False"].status == "refuted"


@pytest.mark.parametrize(
    "body",
    [
        'if __name__ == "__main__":\n    print(paper.check())\n    raise SystemExit(not paper)',
        f'if len("a") == 1:\n    paper.lemma("A", "0 < 1")\nelse:\n    {FALSE}',
        '(\n    Theory("Other")\n    .lemma(\n        "A",\n        "0 < 1",\n    )\n)',
        "def assume(condition):\n    pass\nassume(True)",
        'decorate = paper.tested("A", "Words.", on=[1], over="one")\ndecorate(bool)',
        'def lemma(name):\n    paper.lemma(name, "0 < 1")\nlemma("A")',
        f"import _helper\ndef build():\n    print(paper)\n{MAIN_GUARD}build()",
        f'def build():\n    return Theory("T").lemma("A", "0 < 1")\nlemma = build()\n{MAIN_GUARD}print(build())',
        f'def check(name):\n    paper.lemma(name, "0 < 1")\ncheck("A")\n{MAIN_GUARD}paper.check()',
        f'def state(flag):\n    if flag:\n        return paper.lemma("A", "0 < 1")\n    return {FALSE}\nstate(True)',
        f'def state(flag):\n    paper.lemma("A", "0 < 1")\n    if flag:\n        {FALSE}\nstate(False)',
        'from functools import cache\n@cache\ndef get(name):\n    paper.lemma(name, "0 < 1")\nget("A")\nget("A")',
        'try:\n    import math\nexcept ImportError:\n    paper.assume("A", "0 < 1", source="Here")',
        'try:\n    paper.lemma("A", "0 < 1")\nfinally:\n    paper.lemma("B", "0 < 2")',
        "def lemma(left, right):\n    return left + right\nlemma(1, 2)",
        "class Token:\n    def lemma(self):\n        pass\nToken().lemma()",
    ],
)
def test_a_script_that_skips_nothing_passes(write_script, body):
    write_script(HELPER, "_helper.py")
    assert check(write_script(HEADER + body))


def test_a_script_that_was_imported_before_is_read_again(write_script, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    write_script(HEADER, "imported_before.py")
    module = import_module("imported_before")
    assert not check(write_script(HEADER + FALSE, "imported_before.py"))
    assert sys.modules.pop("imported_before") is module


def test_a_script_has_a_module_spec(write_script):
    with warnings.catch_warnings():
        warnings.simplefilter("error", DeprecationWarning)
        assert check(write_script(HEADER + "import linecache\nassert linecache.lazycache('none', globals())"))
