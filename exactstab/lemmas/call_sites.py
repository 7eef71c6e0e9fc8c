"""The lines of a user's script from which the script language is being called."""

import inspect
from pathlib import Path
from typing import NamedTuple

_INTERNAL_MODULES = (f"{__package__}.", "contextlib")


class CallSite(NamedTuple):
    filename: str
    line: int

    @property
    def path(self) -> Path:
        return Path(self.filename).resolve()


def get_call_sites() -> list[CallSite]:
    """The callers outside this package, innermost first, up to the top level of the running module."""
    call_sites, frame = [], inspect.currentframe()
    while frame:
        if not frame.f_globals.get("__name__", "").startswith(_INTERNAL_MODULES):
            call_sites.append(CallSite(frame.f_code.co_filename, frame.f_lineno))
            if frame.f_code.co_name == "<module>":
                break
        frame = frame.f_back
    return call_sites or [CallSite("", 0)]
