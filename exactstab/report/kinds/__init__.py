"""One module for each kind of certificate, which registers its three renderers here.

The callers of the renderers append the theorems that a `ClassCertificate` rests on.
`report.registry` imports every kind, so a kind imports rich, jinja2 and the typesetter lazily.
"""

from collections.abc import Iterator
from functools import singledispatch

lazy from rich.console import Group

from exactstab.kernel.certificate import Certificate


@singledispatch
def render_terminal(certificate: Certificate, *, in_full: bool) -> Group:
    """The terminal report. With `in_full`, it also shows the input as the kernel read it."""
    raise NotImplementedError(f"kind={certificate.kind} has no terminal renderer")


@singledispatch
def get_replay_advice(certificate: Certificate) -> str:
    """How to have the kernel replay what it skipped. A kind may override this."""
    return "To replay: save with -o FILE.json and run `exactstab verify FILE.json`, or call verify(result)."


@singledispatch
def render_latex(certificate: Certificate) -> str:
    """One section of a LaTeX document."""
    raise NotImplementedError(f"kind={certificate.kind} has no LaTeX renderer")


@singledispatch
def render_notebook(certificate: Certificate) -> Iterator[str]:
    """Markdown paragraphs with the result as mathematics, its hypotheses, and what it rests on."""
    raise NotImplementedError(f"kind={certificate.kind} has no notebook renderer")
