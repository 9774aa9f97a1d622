"""The one thread pool.

All parallel work is cut into pieces of a fixed size, and numerical libraries run single-threaded inside
each piece. Results therefore do not depend on the number of cores, and nested use never oversubscribes.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib import import_module
from queue import SimpleQueue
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
    import pyarrow

    global _limit
    previous, arrows, _limit = _limit, pyarrow.cpu_count(), count
    pyarrow.set_cpu_count(threads())
    try:
        yield
    finally:
        _limit = previous
        pyarrow.set_cpu_count(arrows)


@cache
def _controller(_modules_loaded: int) -> ThreadpoolController:
    """Finding the loaded libraries takes milliseconds, so it is redone only after an import."""
    return ThreadpoolController()


@contextmanager
def serial_libraries() -> Iterator[None]:
    """Hold BLAS at one thread until the last such block ends, and OpenMP and PyTorch in this thread."""
    # Another thread may be halfway through the import, and importing it here waits for that.
    torch = import_module("torch") if "torch" in sys.modules else None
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


@contextmanager
def library_pools() -> Iterator[None]:
    """Let another library's estimator use the threads that are free, through joblib or OpenMP."""
    count = library_threads()
    with (
        joblib.parallel_config(backend="threading", n_jobs=count),
        _controller(len(sys.modules)).limit(limits=count, user_api="openmp"),
    ):
        yield


def _taken(items: list[Item]) -> Item | None:
    """The last item, unless another thread was quicker."""
    try:
        return items.pop()
    except IndexError:
        return None


def _serve(inbox: SimpleQueue) -> None:
    while True:
        inbox.get()()


@cache
def _idle(helpers: int, _process: int) -> list[SimpleQueue]:
    """The inboxes of the threads that are free. Work queued behind busy ones would keep its arrays alive.

    A training step hands work over four times, and an executor's futures would cost it a twentieth.
    """
    inboxes: list[SimpleQueue] = [SimpleQueue() for _ in range(helpers)]
    for inbox in inboxes:
        threading.Thread(target=_serve, args=[inbox], name="idsbench", daemon=True).start()
    return inboxes


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Apply `work` to each item, in the caller's thread and in any idle ones. Put long items first."""
    pending = list(enumerate(items))[::-1]
    results: dict[int, Result] = {}
    shared = len(pending) > 1 or library_threads() == 1
    idle, ended = _idle(threads() - 1, os.getpid()), SimpleQueue[BaseException | None]()

    def drain(own: list[tuple[int, Item]]) -> BaseException | None:
        outer, _thread.sharing = getattr(_thread, "sharing", False), shared
        try:
            while job := _taken(own) or _taken(pending):
                results[job[0]] = work(job[1])
        except BaseException as error:
            pending.clear()
            return error
        finally:
            _thread.sharing = outer
        return None

    def assist(inbox: SimpleQueue) -> None:
        error = drain([])
        idle.append(inbox)
        ended.put(error)

    first, helpers = [pending.pop()] if pending else [], 0
    wanted = len(pending)
    while helpers < wanted and (inbox := _taken(idle)):
        inbox.put(partial(assist, inbox))
        helpers += 1
    if isinstance(own_error := drain(first), KeyboardInterrupt):
        raise own_error
    for error in [own_error, *(ended.get() for _ in range(helpers))]:
        if error:
            raise error
    return [results[position] for position in range(len(results))]


def blocks(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
