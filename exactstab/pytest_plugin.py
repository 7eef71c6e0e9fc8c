"""Under pytest, each statement of a `Theory` in a collected file is a test."""

import re
import sys
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

lazy from exactstab.errors import InputError
lazy from exactstab.lemmas import Lemma, Theory
lazy from exactstab.lemmas.skipped_statements import reject_skipped_statements

_SCRIPT = re.compile(rb"^(?:from|import) exactstab\b.*^\w+ *= *(?:exactstab\.)?Theory\(", re.M | re.S)


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    """In a directory that the command line names, proof scripts are collected whatever they are called."""
    collected = yield
    is_explicit_path = parent.config.args_source is pytest.Config.ArgsSource.ARGS
    if is_explicit_path and not collected and file_path.suffix == ".py" and _SCRIPT.search(file_path.read_bytes()):
        return [pytest.Module.from_parent(parent, path=file_path)]
    return collected


def pytest_pycollect_makeitem(collector: pytest.Module | pytest.Class, name: str, obj: object) -> Any:
    # A file that has not imported `exactstab.lemmas` has no theory, so the plugin need not load it.
    if "exactstab.lemmas" in sys.modules and isinstance(obj, Theory) and _select_lemmas(obj, collector.path.resolve()):
        return _TheoryTests.from_parent(collector, name=name, theory=obj)
    return None


def _select_lemmas(theory: Theory, script: Path) -> list[Lemma]:
    """The statements of a theory that `script` made, or those that it added to an imported one."""
    return [lemma for lemma in theory if lemma.is_stated_by([script])]


class _TheoryTests(pytest.Collector):
    def __init__(self, *, theory: Theory, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._theory = theory

    def collect(self) -> Iterator[pytest.Item]:
        script = self.path.resolve()
        try:
            reject_skipped_statements(script, None)  # test functions have not run yet
        except InputError as error:
            raise self.CollectError(str(error)) from None
        for lemma in _select_lemmas(self._theory, script):
            yield _StatementTest.from_parent(self, name=lemma.name, lemma=lemma)


class _StatementTest(pytest.Item):
    def __init__(self, *, lemma: Lemma, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._lemma = lemma

    def runtest(self) -> None:
        if not self._lemma:
            pytest.fail(str(self._lemma), pytrace=False)

    def reportinfo(self) -> tuple[Any, int, str]:
        return self.path, self._lemma.line - 1, self.name
