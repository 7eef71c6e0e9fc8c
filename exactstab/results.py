"""What every job returns: a certificate that the kernel has accepted, ready to print, save and recheck."""

from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Final

import msgspec

from exactstab.errors import InputError, NotSettled
from exactstab.kernel.certificate import Certificate, Verdict, accept_certificate
from exactstab.kernel.deadline import DEFAULT_TIME_LIMIT
from exactstab.runtime.files import StrPath, read_bytes
from exactstab.runtime.output_paths import (
    reject_duplicate_outputs,
    reject_input_overwrite,
    validate_output_path,
    write_outputs,
)
from exactstab.runtime.provenance import embed_checksum
lazy from exactstab.kernel.decoding import decode_certificate
lazy from exactstab.report import latex, notebook, terminal

OUTPUT_SUFFIXES = (".json", ".tex", ".pdf")
_DOCUMENT_REPLAY_SECONDS = 2.0  # seconds for each exhaustive search; the document names any that needs more


class Result[Kind: Certificate]:
    """The outcome of a job. Its evidence has been checked; `verify` also redoes its exhaustive searches."""

    def __init__(self, certificate: Kind, advice: str = "") -> None:
        self.verdict: Final = accept_certificate(certificate, time_limit=0)
        self.advice = advice
        """What to do next, which depends on the run and so is no part of the certificate."""

    @property
    def certificate(self) -> Kind:
        return self.verdict.certificate

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return self.certificate.summary()

    def save(self, path: StrPath, *, fragment: bool = False, force: bool = False) -> list[Path]:
        """Write the certificate. A document gets the JSON beside it.

        Parameters
        ----------
        path : path
            A name that ends in `.json`, `.tex` or `.pdf`.
        fragment : bool
            Write LaTeX for `\\input`, without a preamble.
        force : bool
            Replace a file that exactstab did not write, or that was edited since.

        Returns
        -------
        list of Path
            The files written, the JSON first.

        Raises
        ------
        InputError
            If a file may not or cannot be written, or typesetting fails.
        """
        path = Path(path)
        json_path = validate_save_paths(path, fragment=fragment, force=force)[0]
        contents = {json_path: msgspec.json.encode(self.certificate) + b"\n"}
        if path != json_path:
            verdict = self.verdict
            if verdict.not_replayed:
                verdict = accept_certificate(self.certificate, _DOCUMENT_REPLAY_SECONDS)
            try:
                contents[path] = _build_document([(verdict, json_path.name)], path, fragment)
            except InputError as error:
                if path.exists():  # the old document keeps its own JSON
                    raise
                write_outputs(contents, force=force)
                remedy = f"The certificate is in {json_path}, and `exactstab render` typesets it."
                raise InputError(f"{error} {remedy}") from None
        write_outputs(contents, force=force)
        return [*contents]

    def __repr__(self) -> str:
        return "\n".join(filter(None, [terminal.export_text(terminal.render_report(self.verdict)), self.advice]))

    def _repr_markdown_(self) -> str:
        return notebook.render_markdown(self.verdict)


class BoundedResult[Kind: Certificate](Result[Kind]):
    """A number that lies between `lower` and `upper`."""

    def _get_bounds(self) -> tuple[str, int, int]:
        """What the number is called, and its two ends."""
        raise NotImplementedError

    @property
    def lower(self) -> int:
        return self._get_bounds()[1]

    @property
    def upper(self) -> int:
        return self._get_bounds()[2]

    @property
    def value(self) -> int:
        """Raises `NotSettled` if only an interval is known."""
        title, lower, upper = self._get_bounds()
        if lower != upper:
            remedy = "Raise the time limit, or use .lower and .upper."
            raise NotSettled(f"{title}: between {lower} and {upper}. {remedy}")
        return lower


class Verification:
    """What `verify` found: true when everything that the certificate states was replayed."""

    def __init__(self, verdict: Verdict[Certificate]) -> None:
        self.verdict = verdict
        self.certificate = verdict.certificate
        self.not_replayed = verdict.not_replayed

    @property
    def digest(self) -> str:
        return self.verdict.digest

    def __bool__(self) -> bool:
        return not self.not_replayed

    def __repr__(self) -> str:
        return terminal.export_text(terminal.render_verification(self.verdict))


def verify(source: Result[Certificate] | StrPath, *, time_limit: float = DEFAULT_TIME_LIMIT) -> Verification:
    """Replay a result or a saved certificate in the kernel, with no solver.

    Parameters
    ----------
    source : Result or path
        A result, or a `.json` certificate.
    time_limit : float
        In seconds, for each exhaustive search.

    Returns
    -------
    Verification
        True if everything was replayed. Otherwise `not_replayed` names the rest.

    Raises
    ------
    Rejected
        If the certificate states something that its evidence does not establish.
    InputError
        If the file is no certificate.

    Examples
    --------
    >>> from exactstab import prove
    >>> bool(verify(prove("x^2 >= 0")))
    True
    """
    certificate = source.certificate if isinstance(source, Result) else _read_certificate(source)
    return Verification(accept_certificate(certificate, time_limit))


def render(
    certificates: Sequence[StrPath],
    path: StrPath,
    *,
    fragment: bool = False,
    force: bool = False,
    time_limit: float = DEFAULT_TIME_LIMIT,
) -> list[Verification]:
    """Verify saved certificates, and typeset them as one `.tex` or `.pdf` document.

    Parameters
    ----------
    certificates : sequence of path
        The `.json` certificates. The document never replaces one, even with `force`.
    path : path
        A name that ends in `.tex` or `.pdf`.
    fragment : bool
        Write LaTeX for `\\input`, without a preamble.
    force : bool
        Replace a file that exactstab did not write, or that was edited since.
    time_limit : float
        In seconds, for each exhaustive search.

    Returns
    -------
    list of Verification
        One for each certificate.

    Raises
    ------
    Rejected
        If a certificate states something that its evidence does not establish.
    InputError
        If a file is no certificate, or `path` may not or cannot be written.

    Examples
    --------
    >>> render(["claim.json"], "appendix.tex", fragment=True)  # doctest: +SKIP
    """
    path = Path(path)
    if len(_list_save_paths(path, fragment)) == 1:
        raise InputError(f"Cannot typeset to {path}. Give a name that ends in .tex or .pdf.")
    reject_input_overwrite([path], certificates)
    validate_output_path(path, force=force)
    verifications = [(verify(file, time_limit=time_limit), Path(file).name) for file in certificates]
    document = _build_document([(outcome.verdict, name) for outcome, name in verifications], path, fragment)
    write_outputs({path: document}, force=force)
    return [outcome for outcome, _ in verifications]


def validate_save_paths(path: Path, *, fragment: bool, force: bool, input_paths: Sequence[StrPath] = ()) -> list[Path]:
    """The files that saving to `path` writes, the JSON first. Raises `InputError` if one is refused."""
    paths = _list_save_paths(path, fragment)
    reject_input_overwrite(paths, input_paths)
    reject_duplicate_outputs(zip(("The JSON", "the document"), paths, strict=False))
    validate_output_path(path, force=force)
    if path != paths[0]:
        try:
            validate_output_path(paths[0], force=force)
        except InputError as error:
            raise InputError(f"{path} needs its certificate in {paths[0]}. {error}") from None
    return paths


def _list_save_paths(path: Path, fragment: bool) -> list[Path]:
    suffix = path.suffix.lower()
    if suffix not in OUTPUT_SUFFIXES:
        raise InputError(f"Cannot tell what to write to {path}. End its name in .json, .tex or .pdf.")
    if fragment and suffix != ".tex":
        raise InputError(f"A fragment is LaTeX to \\input, so {path} should end in .tex.")
    return [path] if suffix == ".json" else [path.with_suffix(".json"), path]


def _read_certificate(path: StrPath) -> Certificate:
    data = read_bytes(path).removeprefix(BOM_UTF8)  # which editors on Windows add
    try:
        return decode_certificate(data)
    except InputError as error:
        remedy = "Give a .json file that exactstab wrote with -o."
        raise InputError(f"Cannot read {path} as a certificate: {error}. {remedy}") from None


def _build_document(parts: Sequence[tuple[Verdict[Certificate], str]], path: Path, fragment: bool) -> bytes:
    source = latex.render_document(parts, fragment=fragment)
    return embed_checksum(latex.compile_pdf(source) if path.suffix.lower() == ".pdf" else source.encode(), path.suffix)
