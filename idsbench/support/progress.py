"""Progress of long tasks. Stages announce it here; the command line decides how to show it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

Advance = Callable[[int], None]
Display = Callable[[str, int], AbstractContextManager[Advance]]


def _silent(name: str, total: int) -> AbstractContextManager[Advance]:
    return nullcontext(lambda steps: None)


_display: Display = _silent


def task(name: str, total: int) -> AbstractContextManager[Advance]:
    """Announce a task of `total` steps. The block gets a function to call with the steps just done."""
    return _display(name, total)


@contextmanager
def shown_by(display: Display = _silent) -> Iterator[None]:
    """Send tasks that start inside the block to `display`; by default, hide them."""
    global _display
    previous, _display = _display, display
    try:
        yield
    finally:
        _display = previous
