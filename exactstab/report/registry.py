"""The three renderers, with every kind of certificate registered."""

from exactstab.report.kinds import (  # noqa: F401 (importing a kind registers it)
    analysis,
    big_o,
    bound,
    claim,
    constant,
    hard,
    render_latex,
    render_notebook,
    render_terminal,
    replicability,
    scripts,
    witness,
    witness_check,
)

__all__ = ["render_latex", "render_notebook", "render_terminal"]
