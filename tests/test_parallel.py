import threading
import weakref

import numpy as np
import pytest
import torch

from idsbench.support.parallel import library_threads, parallel_map, serial_libraries, thread_limit


def test_sixteen_threads_all_get_work():
    everyone = threading.Barrier(16, timeout=60)
    with thread_limit(16):
        assert sorted(parallel_map(lambda _: everyone.wait(), range(16))) == list(range(16))


def test_nested_work_keeps_order_and_the_thread_count():
    seen = set()

    def inner(number):
        seen.add(threading.get_ident())
        return number, library_threads()

    with thread_limit(3):
        found = parallel_map(lambda start: parallel_map(inner, range(start, start + 20)), range(0, 200, 20))
        assert library_threads() == 3
    assert [pair for part in found for pair in part] == [(number, 1) for number in range(200)]
    assert len(seen) <= 3


def test_work_done_while_helpers_are_busy_is_not_kept_alive():
    checked = threading.Event()

    def job(first):
        if not first:
            return checked.wait(60)
        array = np.zeros(3)
        alive = weakref.ref(array)
        parallel_map(array.item, range(3))
        del array
        freed = alive() is None
        checked.set()
        return freed

    with thread_limit(2):
        assert parallel_map(job, [True, False]) == [True, True]


def test_a_failure_reaches_the_caller():
    with thread_limit(2), pytest.raises(ZeroDivisionError):
        parallel_map(lambda number: 1 / number, [3, 2, 1, 0, 4])


def test_pytorch_gets_its_threads_back():
    torch.set_num_threads(2)
    with serial_libraries():
        assert torch.get_num_threads() == 1
    assert torch.get_num_threads() == 2
