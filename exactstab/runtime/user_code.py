"""Running a user's Python file (a proof script, a class or a learner), and locating its errors.

Importing the modules beside a file changes `sys.path` and `sys.modules`, so one thread at a time does it.
"""

import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, chdir, contextmanager, suppress
from dataclasses import dataclass
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock, get_ident
from types import ModuleType
from typing import Any

from exactstab.errors import InputError
from exactstab.runtime.files import read_bytes


@dataclass(frozen=True)
class _ImportScope:
    thread_id: int
    directory: Path
    cleanup: ExitStack


_lock = RLock()
_scopes: list[_ImportScope] = []  # outermost first


def _reset_after_fork() -> None:
    """Undo the changes of a thread that the child process lacks. A fork does not wait for a user's code."""
    global _lock
    if not _scopes or _scopes[0].thread_id != get_ident():
        _lock = RLock()
        for scope in _scopes[::-1]:
            scope.cleanup.close()
        _scopes.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_reset_after_fork)


def load_definitions(file: str) -> dict[str, Any]:
    """Run the file and return its global names. Call this within `guard_user_code`."""
    if not os.path.isfile(file):  # noqa: PTH113 (Path raises on long names)
        raise InputError(f"There is no file {file}. Check the name.")
    return vars(load_module(Path(file).resolve()))


@contextmanager
def guard_user_code(file: str) -> Iterator[None]:
    """Let the file import the modules beside it, send its prints to stderr, and name a failing line."""
    path = Path(os.path.realpath(file))
    with import_from_directory(path.parent) as cleanup:
        cleanup.enter_context(_redirect_thread_stdout())
        try:
            yield
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            location = locate_error(error, lambda source: source == path)
            if location is None and isinstance(error, InputError | MemoryError):
                raise
            source, line = location or (path, None)
            prefix = f"{file if source == path else source}{f', line {line}' if line else ''}"
            raise InputError(f"{prefix}: {describe_error(error)}") from error


def load_module(path: Path) -> ModuleType:
    """Run the file at the resolved `path`, at most once within `import_from_directory(path.parent)`."""
    if (loaded := sys.modules.get(path.stem)) and get_module_path(loaded) == path:
        return loaded
    spec = spec_from_file_location(path.stem, path)  # None unless the name ends in ".py"
    module = module_from_spec(spec) if spec else ModuleType(path.stem)
    module.__file__ = str(path)
    if spec and path.stem not in sys.stdlib_module_names:
        sys.modules.setdefault(path.stem, module)
    exec(compile(read_bytes(path), path, "exec"), vars(module))  # not the loader: its cache can be stale
    return module


def get_module_path(module: object) -> Path | None:
    file = getattr(module, "__dict__", {}).get("__file__")
    return Path(file).resolve() if isinstance(file, str) else None


def locate_error(error: BaseException, is_user_file: Callable[[Path], bool]) -> tuple[Path, int] | None:
    """The file and line of a syntax error, or else of the innermost frame in a user's file."""
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).is_file():
        return Path(error.filename).resolve(), error.lineno or 1
    frames = [
        (Path(frame.f_code.co_filename).resolve(), line) for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return next((frame for frame in reversed(frames) if is_user_file(frame[0])), None)


def describe_error(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, SystemExit):
        return f"SystemExit: the file called exit({error.code!r}) while it was being loaded. Remove that call."
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


@contextmanager
def import_from_directory(directory: Path) -> Iterator[ExitStack]:
    """Make the modules in the resolved `directory` importable, from their current source.

    They are unloaded afterwards, so that edits take effect and another directory may use the same names.
    The working directory is restored, so that a user's `os.chdir` does not redirect a relative output path.
    Callbacks on the yielded stack run on exit, and in the child if another thread forks.
    """
    with _lock, ExitStack() as cleanup:
        is_nested = any(scope.directory == directory for scope in _scopes)
        _scopes.append(_ImportScope(get_ident(), directory, cleanup))
        cleanup.callback(_scopes.pop)
        if not is_nested:
            with suppress(OSError):  # the working directory may have been deleted
                cleanup.enter_context(chdir(os.curdir))
            names = _list_module_names(directory)
            hidden = _unload_modules(directory, names)
            cleanup.callback(_restore_modules, directory, names - set(sys.modules), hidden)
            cleanup.callback(setattr, sys, "dont_write_bytecode", sys.dont_write_bytecode)
            sys.dont_write_bytecode = True
            # A file such as `numbers.py` must not shadow a standard module that exactstab imports lazily.
            sys.path.insert(0 if names.isdisjoint(sys.stdlib_module_names) else len(sys.path), str(directory))
            cleanup.callback(_remove_from_path, str(directory))
            sys.path_importer_cache.pop(str(directory), None)
        yield cleanup


def _list_module_names(directory: Path) -> set[str]:
    try:
        names = {name.removesuffix(".py") for name in os.listdir(directory)}  # noqa: PTH208
    except OSError:
        return set()
    return names - {"exactstab", "__main__"}


def _unload_modules(directory: Path, names: set[str]) -> dict[str, ModuleType]:
    """Remove from `sys.modules`, and return, those of `names` that are single files in `directory`."""
    return {
        name: sys.modules.pop(name)
        for name in names & set(sys.modules)
        if get_module_path(sys.modules[name]) == (directory / f"{name}.py").resolve()
    }


def _restore_modules(directory: Path, new_names: set[str], hidden: dict[str, ModuleType]) -> None:
    """Unload the modules and packages of `directory` among `new_names`, and put back those in `hidden`."""
    _unload_modules(directory, new_names)
    for package in new_names & set(sys.modules):
        if str(directory / package) in getattr(sys.modules[package], "__path__", ()):
            for name in sys.modules.copy():
                if name.partition(".")[0] == package:
                    del sys.modules[name]
    sys.modules.update(hidden)


def _remove_from_path(directory: str) -> None:
    if directory in sys.path:
        sys.path.remove(directory)


class _ThreadStdout:
    """Replaces `sys.stdout`: the creating thread writes to stderr, and other threads are not affected."""

    def __init__(self) -> None:
        self.original, self._thread_id = sys.stdout, get_ident()

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if get_ident() == self._thread_id else self.original, name)


@contextmanager
def _redirect_thread_stdout() -> Iterator[None]:
    sys.stdout = proxy = _ThreadStdout()
    try:
        yield
    finally:
        if sys.stdout is proxy:
            sys.stdout = proxy.original
