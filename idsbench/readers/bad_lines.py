"""On a stream, a line that cannot be read is counted and skipped, so that the others are still scored."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from idsbench.support.errors import UserError

Value = TypeVar("Value")


@dataclass
class BadLines:
    count: int = 0
    latest: str = ""  # What was wrong with the last of them.

    def add(self, cause: str, count: int = 1) -> None:
        if count:
            self.count, self.latest = self.count + count, cause


def salvaged(lines: Any, read: Callable[[Any], Value], bad: BadLines | None) -> Iterator[Value]:
    """`read` of all the lines or rows; failing that, of each half in turn. Without `bad`, it just fails."""
    try:
        found = read(lines)
    except UserError as error:
        if not bad:
            raise
        if len(lines) < 2:
            bad.add(str(error), len(lines))
            return
        middle = len(lines) // 2
        yield from salvaged(lines[:middle], read, bad)
        yield from salvaged(lines[middle:], read, bad)
    else:
        yield found
