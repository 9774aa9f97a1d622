"""Tables and progress in the terminal. Users' text is never read as markup or as control codes."""

import re
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich import box
from rich import progress as bars
from rich import table as grids
from rich.console import Console
from rich.text import Text

from idsbench.reporting.tables import Table
from idsbench.support import progress

PLAIN_LINE_SECONDS = 10


def _console(stderr: bool) -> Console:
    return Console(stderr=stderr, width=None if (sys.stderr if stderr else sys.stdout).isatty() else 170)


def _text(text: object, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(text)), style)


def say(message: str, style: str = "", stderr: bool = False) -> None:
    _console(stderr).print(_text(message, style), soft_wrap=True)


def show(tables: Iterable[Table], stderr: bool = False) -> None:
    for table in filter(lambda table: table.rows, tables):
        grid = grids.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(table.columns)
        )
        for name, numeric in zip(table.columns, table.numeric, strict=True):
            grid.add_column(_text(name), justify="right" if numeric else "left", overflow="fold")
        for row in table.rows:
            grid.add_row(*map(_text, row))
        say("\n" + table.title, "bold", stderr)
        _console(stderr).print(grid)
        if table.note:
            say(table.note, "dim", stderr)


@contextmanager
def _plain_lines(name: str, total: int) -> Iterator[progress.Advance]:
    start = last = time.monotonic()
    done, lock = 0, threading.Lock()

    def advance(steps: int) -> None:
        nonlocal done, last
        with lock:
            done, now = done + steps, time.monotonic()
            if now - last > PLAIN_LINE_SECONDS and 0 < done < total:
                last = now
                say(
                    f"{name}: {done:,} of {total:,}, about {(now - start) * (total / done - 1):.0f} s left",
                    stderr=True,
                )

    yield advance
    say(f"{name}: done in {time.monotonic() - start:.1f} s", stderr=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    """Bars on a terminal, and a line now and then elsewhere."""
    if not sys.stderr.isatty():
        with progress.shown_by(_plain_lines):
            yield
        return
    columns = [
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(elapsed_when_finished=True),
    ]
    display = bars.Progress(*columns, console=Console(file=sys.stderr), refresh_per_second=4)

    @contextmanager
    def bar(name: str, total: int) -> Iterator[progress.Advance]:
        task = display.add_task(name, total=total)
        yield lambda steps: display.advance(task, steps)
        display.update(task, completed=total)

    with display, progress.shown_by(bar):
        yield
