"""Wall time by stage, and stages that one job of a sweep takes over from another."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

Value = TypeVar("Value")
# Given a key and a way to compute its value: the value, and its first cost if it was already there.
Store = Callable[[Any, Callable[[], Any]], tuple[Any, float | None]]
STAGES = ("load", "normalize", "select", "tune", "train", "predict_test", "evaluate", "report")


class Clock:
    def __init__(self, store: Store | None = None) -> None:
        self._store, self._start = store, time.perf_counter()
        self._seconds = dict.fromkeys(STAGES, 0.0)
        self._saved: dict[str, float] = defaultdict(float)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self._seconds[name] += time.perf_counter() - start

    def shared(self, name: str, key: Any, compute: Callable[[], Value]) -> Value:
        """Run part of a stage, unless a job with the same `key` already has."""
        start = time.perf_counter()
        with self.stage(name):
            value, first_cost = self._store([name, key], compute) if self._store else (compute(), None)
        if first_cost is not None:
            self._saved[name] += first_cost - (time.perf_counter() - start)
        return value

    def timings(self) -> dict[str, dict[str, float]]:
        return {
            "seconds": {**self._seconds, "total": time.perf_counter() - self._start},
            "reused": {name: self._seconds[name] + saved for name, saved in self._saved.items()},
        }
