"""The error that users are meant to read."""

from collections.abc import Iterable


class UserError(ValueError):
    """Bad input or configuration. The message names the cause, and is shown without a traceback."""


class ResultWarning(UserWarning):
    """A run finished, but its headline figures could mislead, or its detector could not be saved."""


class TrafficWarning(UserWarning):
    """Traffic was scored, but is unlike the training data in a way that makes the scores doubtful."""


def listed(names: Iterable[object], most: int = 12) -> str:
    """Quote names for a message, cutting a long list short."""
    quoted = [repr(str(name)[:80]) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def describe(error: BaseException) -> str:
    """The cause of a failure, in one line."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror + (f": {error.filename}" if error.filename else "")
    if isinstance(error, MemoryError):
        return "Out of memory. Cap the data with dataset.rows."
    return " ".join(
        (str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}").split()
    )
