"""Which paths may be written: the checks before the work starts, and again under a lock when writing."""

import os
import stat
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from itertools import combinations
from pathlib import Path

lazy from filelock import FileLock, Timeout

from exactstab.errors import InputError
from exactstab.runtime.files import StrPath, replace_file, report_write_errors, resolve_target, stage_file
from exactstab.runtime.provenance import is_generated_file

FORCE_REMEDY = "Choose another name, or replace it with --force (in Python, force=True)."
LOCK_TIMEOUT_SECONDS = 10.0


def validate_output_path(path: Path, *, force: bool, is_generated: Callable[[Path], bool] = is_generated_file) -> None:
    """Raise `InputError` unless `path` can be written and no data is lost by that.

    An existing file must be writable and satisfy `is_generated`, unless `force` is true.
    """
    target = resolve_target(path)
    for directory in (path.parent, target.parent):
        if not directory.is_dir():
            raise InputError(f"Cannot write {path}: directory {directory} does not exist. Create it first.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: directory {target.parent} is read-only. Choose another.")
    if force or not target.exists():
        return
    with report_write_errors(path):
        if not (target.stat().st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
            raise InputError(f"Cannot write {path}: the file is read-only. {FORCE_REMEDY}")
        if not is_generated(path):
            problem = "it exists, and exactstab did not write it or it was edited since"
            raise InputError(f"Refusing to overwrite {path}: {problem}. {FORCE_REMEDY}")


def reject_input_overwrite(output_paths: Iterable[Path], input_paths: Iterable[StrPath]) -> None:
    """Raise `InputError` if an output is an input under any name. `force` does not override this."""
    input_paths = [*filter(os.path.exists, input_paths)]
    for path in filter(os.path.exists, output_paths):
        if any(map(path.samefile, input_paths)):
            raise InputError(f"The output would overwrite the input {path}. Choose another name.")


def reject_duplicate_outputs(paths_by_option: Iterable[tuple[str, Path]]) -> None:
    """Raise `InputError` if two outputs, each given with the option that requests it, are one file."""
    for (first_option, first), (second_option, second) in combinations(paths_by_option, 2):
        if resolve_target(first) == resolve_target(second):
            problem = f"{first_option} and {second_option} would both write {second}"
            raise InputError(f"{problem}. Choose another name for one.")


def write_outputs(contents: Mapping[Path, bytes], *, force: bool) -> None:
    """Write several files as one unit: a refusal or a full disk changes none, and runs do not interleave."""
    with lock_outputs(contents), ExitStack() as stack:
        staged_paths = {path: stack.enter_context(stage_file(path, data)) for path, data in contents.items()}
        for path in contents:
            validate_output_path(path, force=force)
        for path, staged_path in staged_paths.items():
            replace_file(staged_path, path)


@contextmanager
def lock_outputs(paths: Iterable[Path]) -> Iterator[None]:
    """Exclude other threads and processes from `paths`. Raise `InputError` after `LOCK_TIMEOUT_SECONDS`."""
    paths_by_lock = {_get_lock_path(path): path for path in paths}
    with ExitStack() as stack:
        for lock_path, path in sorted(paths_by_lock.items()):  # a global order prevents deadlock
            with report_write_errors(path):
                try:
                    stack.enter_context(FileLock(lock_path, timeout=LOCK_TIMEOUT_SECONDS))
                except Timeout:
                    remedy = "Wait for it to finish, or choose another name."
                    raise InputError(f"Another run of exactstab is writing {path}. {remedy}") from None
            stack.callback(_remove_lock_file, lock_path, os.getpid())
        yield


def _get_lock_path(path: Path) -> Path:
    """Beside the target, where every user and host finds it. Some file systems ignore letter case."""
    target = resolve_target(path)
    name_digest = sha256(os.fsencode(target.name.casefold())).hexdigest()
    return target.with_name(f".exactstab-{name_digest[:16]}.lock")


def _remove_lock_file(lock_path: Path, owner_pid: int) -> None:
    """Called with the lock held. filelock makes a waiter retry if it acquires an unlinked file."""
    if os.getpid() == owner_pid:
        with suppress(OSError):
            lock_path.unlink()
