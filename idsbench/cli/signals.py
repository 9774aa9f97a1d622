"""What the signals that end a program do, for a while."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


@contextmanager
def on_ending(handle: Callable[[int], None]) -> Iterator[None]:
    """A signal that is ignored, as under `nohup`, stays ignored."""
    heeded = [number for number in ENDING if signal.getsignal(number) != signal.SIG_IGN]
    before = {number: signal.signal(number, lambda received, _: handle(received)) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def interrupt(number: int) -> None:
    """Unwind as after Ctrl-C, so that jobs are cancelled and half-written files removed."""
    raise KeyboardInterrupt(number)
