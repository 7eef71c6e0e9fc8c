"""Standard output and error that record a write error, so that a command still saves its files."""

import os
import sys
from collections.abc import Buffer
from contextlib import suppress
from io import BufferedWriter, RawIOBase, TextIOWrapper
from typing import Any


class GuardedStream(RawIOBase):
    """Discards what cannot be written. A broken pipe is no error: a reader such as `head` may exit early."""

    def __init__(self, raw_stream: Any) -> None:
        self._raw_stream = raw_stream
        self.error: OSError | None = None

    def write(self, data: Buffer) -> int | None:
        try:
            byte_count: int | None = self._raw_stream.write(data)
        except OSError as error:
            if not isinstance(error, BrokenPipeError):
                self.error = error
            return memoryview(data).nbytes
        return byte_count

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return int(self._raw_stream.fileno())

    def isatty(self) -> bool:
        return bool(self._raw_stream.isatty())


def guard_standard_stream(name: str, descriptor: int) -> GuardedStream:
    """Replace `sys.stdout` or `sys.stderr`, given as `name`, with a text stream over a `GuardedStream`."""
    stream = getattr(sys, name)
    if stream is None:  # closed at startup: reserve the descriptor with a file on which writes fail
        null_descriptor = os.open(os.devnull, os.O_RDONLY)
        if null_descriptor != descriptor:
            os.dup2(null_descriptor, descriptor)
            os.close(null_descriptor)
        os.set_inheritable(descriptor, True)
        stream = open(descriptor, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
        setattr(sys, f"__{name}__", stream)
    with suppress(OSError):
        stream.flush()
    guard = GuardedStream(getattr(stream.buffer, "raw", stream.buffer))
    # backslashreplace: the encoding of a pipe on Windows, for example, has no δ
    wrapper = TextIOWrapper(BufferedWriter(guard), stream.encoding, "backslashreplace", line_buffering=True)
    setattr(sys, name, wrapper)
    return guard
