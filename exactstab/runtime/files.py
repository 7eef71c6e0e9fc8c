"""Reading and writing whole files, with errors that name the file."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from exactstab.errors import InputError

StrPath = str | os.PathLike[str]
MAX_FILE_BYTES = 256 * 2**20


def read_bytes(path: StrPath) -> bytes:
    """The content of a file, decompressed if its name ends in `.gz`."""
    path = Path(path)
    try:
        with gzip.open(path) if _is_gzipped(path) else path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {_get_cause(error)}. Check the name and the file.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} holds more than {MAX_FILE_BYTES >> 20} MB, the limit. Use a smaller file.")
    return data


def write_bytes(path: StrPath, data: bytes) -> None:
    """Replace a file atomically, whoever wrote it. A name that ends in `.gz` is compressed."""
    path = Path(path)
    with stage_file(path, data) as staged_path:
        replace_file(staged_path, path)


@contextmanager
def stage_file(path: Path, data: bytes) -> Iterator[Path]:
    """Write `data` to a temporary file for `replace_file`. It is removed on exit if it is still there."""
    target = resolve_target(path)
    staged_path = target.with_name(f".exactstab-{uuid4().hex}.tmp")
    try:
        with report_write_errors(path), staged_path.open("xb") as file:
            _copy_permissions(target, staged_path)
            file.write(gzip.compress(data, mtime=0) if _is_gzipped(path) else data)
            file.flush()
            os.fsync(file.fileno())
        yield staged_path
    finally:
        with suppress(OSError):
            staged_path.unlink()


def replace_file(staged_path: Path, path: Path) -> None:
    """Rename `staged_path` to the target of `path`, and keep that file's permissions."""
    target = resolve_target(path)
    with report_write_errors(path):
        _copy_permissions(target, staged_path)
        staged_path.replace(target)


def resolve_target(path: Path) -> Path:
    """Follow symbolic links. Raise `InputError` unless they lead to a regular file or to an unused name."""
    with report_write_errors(path):
        target = Path(os.path.realpath(path, strict=os.path.ALLOW_MISSING))
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a directory. Choose another name.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is not a regular file. Choose another name.")
    return target


@contextmanager
def report_write_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError`, or the `ValueError` of an invalid name, to an `InputError` that names `path`."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {path}: {_get_cause(error)}. Choose another path.") from None


def _copy_permissions(source: Path, destination: Path) -> None:
    """Do nothing where `source` is missing, or the user or the file system does not permit the change."""
    with suppress(OSError):
        status = source.stat()
        if hasattr(os, "chown"):
            os.chown(destination, -1, status.st_gid)
            os.chown(destination, status.st_uid, -1)
    with suppress(OSError):
        shutil.copymode(source, destination)


def _is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _get_cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
