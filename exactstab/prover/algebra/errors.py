"""Exceptions that abort a part of the search. The caller of that part logs them and continues."""

from exactstab.kernel.logic.terms import SizeLimitError


class NormalizationError(Exception):
    """A term has no normal form, as a denominator is not known to differ from 0."""


class SolverError(Exception):
    """A solver stopped without an answer, so nothing is known about the existence of a solution."""


class StepLimitError(Exception):
    """A part of the search has used all its steps."""


TACTIC_ERRORS = (NormalizationError, SolverError, SizeLimitError)
