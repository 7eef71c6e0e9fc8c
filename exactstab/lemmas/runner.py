"""Running proof scripts. A script is a Python program, so run only those that you trust."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib import import_module
from itertools import count
from pathlib import Path

from exactstab.errors import InputError
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
from exactstab.lemmas.run_context import CheckRun, activate_run
from exactstab.lemmas.skipped_statements import reject_skipped_statements
from exactstab.lemmas.statements import Checks, Lemma
from exactstab.lemmas.theory import Theory
from exactstab.runtime import user_code
from exactstab.runtime.files import StrPath

_PROOFS = "exactstab.proofs"
_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]
_PAPERS = ("replicability", "uniform_stability")


def check(
    *paths: StrPath, time_limit: float = DEFAULT_TIME_LIMIT, progress: Callable[[str], None] = lambda _: None
) -> Checks:
    """Run proof scripts and check every statement.

    Parameters
    ----------
    *paths : str or Path
        Scripts, or directories of them. The default is the two papers in `exactstab.proofs`.
    time_limit : float
        The timeout for each statement, in seconds.
    progress : callable
        Called with a message as each script starts.

    Returns
    -------
    Checks
        True if every statement has the status that its script expects.

    Raises
    ------
    InputError
        If a script cannot run, or has a statement that running it does not make. The message names the line.

    Examples
    --------
    >>> from exactstab.proofs.bounds import tails
    >>> bool(check(tails.__file__))
    True
    """
    paths = paths or tuple(_get_shipped_directory() / paper for paper in _PAPERS)
    scripts = list(dict.fromkeys(script for path in paths for script in _find_scripts(Path(path))))
    run, script_numbers, completed = CheckRun(time_limit, scripts), count(1), {}
    for directory in dict.fromkeys(script.parent for script in scripts):
        scope = nullcontext() if _is_shipped(directory) else user_code.import_from_directory(directory)
        with scope, activate_run(run):
            for script in (script for script in scripts if script.parent == directory):
                progress(f"Script {next(script_numbers)} of {len(scripts)}: {script.name}")
                with _locate_errors(script, run):
                    _run_script(script, run)
                    completed[script] = _find_imported_files(directory)
    _reject_lost_statements(run, completed)
    lemmas = _select_lemmas(run)
    if not lemmas:
        raise InputError(f"{', '.join(map(str, paths))} states nothing. Make a Theory, and call its lemma().")
    return Checks(lemmas)


@cache
def _get_shipped_directory() -> Path:
    return Path(import_module(_PROOFS).__path__[0]).resolve()


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(_get_shipped_directory())


def _is_internal(path: Path) -> bool:
    """Whether `path` is exactstab's own code, which makes theories of its own when a script calls it."""
    return path.is_relative_to(_PACKAGE_DIRECTORY) and not _is_shipped(path)


def _find_scripts(path: Path) -> list[Path]:
    if not path.is_dir():
        if not path.is_file() or path.suffix.lower() != ".py":
            raise InputError(f"{path} is not a proof script. Give a .py file, or a directory of them.")
        return [path.resolve()]
    scripts = [
        file.resolve()
        for file in sorted(path.rglob("*.py", case_sensitive=False))
        if not any(part.startswith(("_", ".")) for part in file.relative_to(path).parts)
    ]
    if not scripts:
        raise InputError(f"{path} holds no proof script. Give a .py file, or a directory of them.")
    return scripts


def _run_script(script: Path, run: CheckRun) -> None:
    if _is_shipped(script):
        parts = script.relative_to(_get_shipped_directory()).with_suffix("").parts
        module = import_module(".".join([_PROOFS, *parts]))
    else:
        module = user_code.load_module(script)
    # A module that was imported before this run made its statements then.
    run.lemmas += [lemma for value in vars(module).copy().values() if isinstance(value, Theory) for lemma in value]
    for lemma in run.lemmas:
        lemma.get_outcome()


def _find_imported_files(directory: Path) -> list[Path]:
    """In the order of `sys.modules`, where a module comes after those that it imports."""
    files = {file.stem: file for file in directory.glob("*.py")}
    return [files[name] for name in sys.modules.copy() if name in files]


def _reject_lost_statements(run: CheckRun, completed: dict[Path, list[Path]]) -> None:
    """`completed` maps each script that ran to its end to the files beside it that were imported."""
    for error, call_site in run.errors:
        if not _is_internal(call_site.path):
            raise InputError(
                f"{call_site.path.name}, line {call_site.line}: {user_code.describe_error(error)} "
                "(The script caught this error, so the statement is not checked.)"
            ) from error
    call_sites = {call_site for lemma in run.lemmas for call_site in lemma.call_sites}
    locations = [(call_site.path, call_site.line) for call_site in call_sites]
    for script, helpers in completed.items():
        reject_skipped_statements(script, {line for path, line in locations if path == script}, helpers)


def _select_lemmas(run: CheckRun) -> list[Lemma]:
    """The statements of `run.scripts`, or all if those have none, and any failure in an imported script."""
    lemmas = [lemma for lemma in dict.fromkeys(run.lemmas) if not _is_internal(lemma.path)]
    own = {lemma for lemma in lemmas if lemma.is_stated_by(run.scripts)}
    failed = {lemma for lemma in lemmas if not lemma and not _is_shipped(lemma.path)}
    return [lemma for lemma in lemmas if not own or lemma in own or lemma in failed]


@contextmanager
def _locate_errors(script: Path, run: CheckRun) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        if isinstance(error, AssertionError):
            if not all(lemma for lemma in _select_lemmas(run) if lemma.is_stated_by([script])):
                return  # the report says why, and the exit status is not 0
        stating_files = (lemma.path for lemma in run.lemmas if not _is_internal(lemma.path))
        user_files = {script, *script.parent.glob("*.py"), *stating_files}
        path, line = user_code.locate_error(error, user_files.__contains__) or (script, 1)
        raise InputError(f"{path.name}, line {line}: {user_code.describe_error(error)}") from error
