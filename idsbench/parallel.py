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
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_limit: int | None = None
_pinning = threading.Lock()
_pins: list = []
_thread = threading.local()


@cache
def _available() -> int:
    # joblib and Ray tell each job its share of the machine through OMP_NUM_THREADS.
    share = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(share)) if share.isdigit() else joblib.cpu_count()


def threads() -> int:
    return _limit or _available()


def library_threads() -> int:
    """For a library with a pool of its own: one thread where the work is already spread over ours."""
    return 1 if getattr(_thread, "sharing", False) else threads()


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
    """Hold BLAS at one thread until the last such block ends, and OpenMP and PyTorch in this thread."""
    torch = sys.modules.get("torch")
    before = torch.get_num_threads() if torch else 1
    controller = _controller(len(sys.modules))
    with _pinning:
        _pins.append(controller.limit(limits=1, user_api="blas"))
    try:
        if torch and before > 1:
            torch.set_num_threads(1)
        with controller.limit(limits=1, user_api="openmp"):
            yield
    finally:
        with _pinning:
            _pins.pop().restore_original_limits()
        if torch and before > 1:
            torch.set_num_threads(before)


@cache
def _pool(helpers: int, _process: int) -> tuple[ThreadPoolExecutor, threading.Semaphore]:
    """With a count of idle threads: work queued behind busy ones would keep its arrays alive."""
    return ThreadPoolExecutor(max(1, helpers), thread_name_prefix="idsbench"), threading.Semaphore(helpers)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `work` to each item, in the caller's thread and in any idle ones. Put long items first."""
    pending = list(enumerate(items))[::-1]
    results: dict[int, Result] = {}
    shared = len(pending) > 1 or library_threads() == 1

    def drain(own: list[tuple[int, Item]]) -> None:
        outer, _thread.sharing = getattr(_thread, "sharing", False), shared
        try:
            while True:
                try:
                    position, item = (own or pending).pop()
                except IndexError:
                    return
                results[position] = work(item)
        except BaseException:
            pending.clear()
            raise
        finally:
            _thread.sharing = outer

    def assist() -> None:
        try:
            drain([])
        finally:
            idle.release()

    first = [pending.pop()] if pending else []
    pool, idle = _pool(threads() - 1, os.getpid())
    wanted = range(min(threads() - 1, len(pending)))
    helpers = [pool.submit(assist) for _ in wanted if idle.acquire(blocking=False)]
    drain(first)
    for helper in helpers:
        helper.result()
    return [results[position] for position in range(len(results))]


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
