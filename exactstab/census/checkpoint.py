"""The files of a census: the checkpoint from which it resumes, and the table while it is incomplete."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic

import msgspec

from exactstab.census.counts import Counts
from exactstab.census.table import is_census_table
from exactstab.errors import InputError
from exactstab.runtime.files import read_bytes, replace_file, report_write_errors, resolve_target, write_bytes
from exactstab.runtime.output_paths import FORCE_REMEDY, lock_outputs, reject_duplicate_outputs, validate_output_path

_SAVE_INTERVAL_SECONDS = 0.5


@contextmanager
def open_journal(
    request: str, checkpoint_path: Path | None, table_path: Path | None, *, force: bool
) -> Iterator[Journal]:
    """Lock the files of the census with the digest `request`, and resume it if it has a checkpoint."""
    options = (("-o", table_path), ("--checkpoint", checkpoint_path))
    paths_by_option = {option: path for option, path in options if path}
    reject_duplicate_outputs(paths_by_option.items())
    for path in paths_by_option.values():
        validate_output_path(path, force=True)  # the content is checked once the lock is held
    with lock_outputs(paths_by_option.values()):
        yield Journal(request, checkpoint_path, table_path, force)


class Journal:
    """Saves the counts in a checkpoint, and the rows in a partial table that is renamed when complete.

    Rows reach the disk before the counts that include them. Rows that the counts lack are truncated.
    """

    def __init__(self, request: str, checkpoint_path: Path | None, table_path: Path | None, force: bool) -> None:
        self._request, self._force = request, force
        self._checkpoint_path, self._table_path = checkpoint_path, table_path
        self._partial_path = None
        if table_path:
            target = resolve_target(table_path)
            self._partial_path = target.with_name(f"{target.name}.{request[:8]}.partial")
            resolve_target(self._partial_path)
        self._validate_table()
        self._validate_checkpoint()
        self._pending_rows: list[bytes] = []
        self._last_save_time = monotonic()
        saved = self._read_checkpoint()
        self.counts = saved if saved and saved.row_bytes <= self._get_partial_size() else Counts(request=request)

    def record_rows(self, rows: Iterable[str]) -> None:
        """Add the rows of the classes that were just counted, and save if the interval has elapsed."""
        if self._partial_path:
            self._pending_rows.append("".join(rows).encode())
        if monotonic() - self._last_save_time >= _SAVE_INTERVAL_SECONDS:
            self._save_progress()

    def commit_files(self) -> None:
        """Rename the table and remove the checkpoint. After a refusal, both remain for the next run."""
        if self._partial_path and self._table_path:
            self._save_progress()
            self._validate_table()
            replace_file(self._partial_path, self._table_path)
        if self._checkpoint_path and self._read_checkpoint():
            with report_write_errors(self._checkpoint_path):
                resolve_target(self._checkpoint_path).unlink()

    def _validate_table(self) -> None:
        if self._table_path:
            validate_output_path(self._table_path, force=self._force, is_generated=is_census_table)

    def _validate_checkpoint(self) -> None:
        if not (path := self._checkpoint_path):
            return
        if not self._force and path.exists() and not self._read_checkpoint():
            raise InputError(f"{path} is no checkpoint of this census. {FORCE_REMEDY}")
        validate_output_path(path, force=self._force, is_generated=lambda _: True)

    def _read_checkpoint(self) -> Counts | None:
        """None unless the file exists and belongs to this census."""
        if not (self._checkpoint_path and self._checkpoint_path.is_file()):
            return None
        try:
            counts = msgspec.json.decode(read_bytes(self._checkpoint_path), type=Counts)
        except InputError, msgspec.DecodeError, UnicodeDecodeError:
            return None
        return counts if counts.request == self._request else None

    def _get_partial_size(self) -> int:
        return self._partial_path.stat().st_size if self._partial_path and self._partial_path.exists() else 0

    def _save_progress(self) -> None:
        if self._partial_path:
            self._append_rows(self._partial_path)
        if self._checkpoint_path:
            self._validate_checkpoint()
            write_bytes(self._checkpoint_path, msgspec.json.encode(self.counts))
        self._last_save_time = monotonic()

    def _append_rows(self, path: Path) -> None:
        if self._get_partial_size() < self.counts.row_bytes:  # `truncate` would pad it with NUL bytes
            raise InputError(f"{path} was removed or truncated during the census. Run the census again.")
        with report_write_errors(path), path.open("ab") as file:
            file.truncate(self.counts.row_bytes)
            self.counts.row_bytes += file.write(b"".join(self._pending_rows))
            file.flush()
            os.fsync(file.fileno())
        self._pending_rows = []
