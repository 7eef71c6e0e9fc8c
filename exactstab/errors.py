"""The errors that users may catch."""

from exactstab.kernel.errors import ExactstabError, InputError, Rejected

__all__ = ["ExactstabError", "InputError", "NotSettled", "Rejected"]


class NotSettled(ExactstabError):
    """`value` was requested where only an interval is known. Increase `time_limit`, or use `lower` and `upper`.

    Examples
    --------
    >>> from exactstab import NotSettled, families, littlestone_dimension
    >>> result = littlestone_dimension(families.cube(3))
    >>> try:
    ...     print(result.value)
    ... except NotSettled:
    ...     print(result.lower, result.upper)
    3
    """
