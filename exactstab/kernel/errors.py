"""The kernel's exceptions, and `require`, which guards soundness."""

from functools import singledispatch


class ExactstabError(Exception):
    """Base class of every error that exactstab raises on purpose.

    Examples
    --------
    >>> from exactstab import ExactstabError, InputError, NotSettled, Rejected
    >>> all(issubclass(error, ExactstabError) for error in (InputError, NotSettled, Rejected))
    True
    """


class InputError(ExactstabError, ValueError):
    """The input cannot be read, or exceeds a limit. The message names the location and the remedy.

    Examples
    --------
    >>> from exactstab import InputError, prove
    >>> try:
    ...     prove("x <=")
    ... except InputError:
    ...     print("invalid formula")
    invalid formula
    """


class Rejected(ExactstabError):
    """A certificate's evidence does not establish what the certificate states.

    Examples
    --------
    >>> from exactstab import Rejected
    >>> issubclass(Rejected, ValueError)  # unlike InputError: the certificate is well formed
    False
    """


class DeadlineExceededError(ExactstabError):
    """A deadline passed. The caller that set it catches this and reports a partial result."""


@singledispatch
def format_value(value: object) -> object:
    """Convert `value` for an error message. `logic.notation` registers terms and sets of terms."""
    return value


def require(condition: object, message: str, *values: object) -> None:
    """Raise `Rejected` unless `condition` is true; unlike `assert`, this survives `python -O`.

    `values` fill the `{}` fields of `message`. They are formatted only on failure.
    """
    if not condition:
        raise Rejected(message.format(*map(format_value, values)) if values else message)
