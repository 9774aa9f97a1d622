"""The one thread pool.

All parallel work is cut into pieces of a fixed size, and numerical libraries run single-threaded inside
each piece. Results therefore do not depend on the number of cores, and nested use never oversubscribes.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

import joblib
import numpy as np
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_limit: int | None = None
_pinning = threading.Lock()
_pins: list = []


@cache
def _available() -> int:
    # joblib and Ray tell each job its share of the machine through OMP_NUM_THREADS.
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(share)) if share.isdigit() else joblib.cpu_count()


def threads() -> int:
    return _limit or _available()


@contextmanager
def thread_limit(count: int | None) -> Iterator[None]:
    """Use `count` threads inside the block; None takes every available core."""
    global _limit
    previous, _limit = _limit, count
    try:
        yield
    finally:
        _limit = previous


@cache
def _controller(_modules_loaded: int) -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, so it is redone only after an import."""
    return ThreadpoolController()


@contextmanager
def serial_libraries() -> Iterator[None]:
    """Hold BLAS at one thread until the last such block ends, and OpenMP at one in this thread."""
    controller = _controller(len(sys.modules))
    with _pinning:
        _pins.append(controller.limit(limits=1, user_api="blas"))
    try:
        with controller.limit(limits=1, user_api="openmp"):
            yield
    finally:
        with _pinning:
            _pins.pop().restore_original_limits()


@cache
def _pool(helpers: int, _process: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(helpers, thread_name_prefix="idsbench")


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `work` to each item, in the caller's thread and in any idle ones. Put long items first."""
    pending = list(enumerate(items))[::-1]
    results: dict[int, Result] = {}

    def drain() -> None:
        while True:
            try:
                position, item = pending.pop()
            except IndexError:
                return
            try:
                results[position] = work(item)
            except BaseException:
                pending.clear()
                raise

    spare = threads() - 1
    helpers = [_pool(spare, os.getpid()).submit(drain) for _ in range(min(spare, len(pending) - 1))]
    drain()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[position] for position in range(len(results))]


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def map_rows(work: Callable[[np.ndarray], np.ndarray], rows: np.ndarray, size: int = 2048) -> np.ndarray:
    """Apply a row-wise function to blocks of rows in parallel."""
    return np.concatenate(parallel_map(lambda block: work(rows[block]), blocks(len(rows), size)))
