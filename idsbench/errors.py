"""The error that users are meant to read."""

from collections.abc import Iterable


class UserError(ValueError):
    """Bad input or configuration. The message names the cause, and is shown without a traceback."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(str(name)[:80]) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest
