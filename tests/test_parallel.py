import subprocess
import sys
import threading
import weakref
from pathlib import Path
from textwrap import dedent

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


def in_a_new_process(code):
    """PyTorch is imported only once a network trains, and this process has it already."""
    found = subprocess.run([sys.executable, "-c", dedent(code)], capture_output=True, text=True, timeout=200)
    assert found.returncode == 0, found.stderr
    return found.stdout.split()


def test_a_first_blend_imports_pytorch_before_its_members_start_and_holds_it_to_one_thread():
    found = in_a_new_process("""
        import sys
        import numpy as np
        from idsbench.models.blend import Blend
        from idsbench.support.parallel import thread_limit

        class Watched(Blend):
            def members(self):
                print(sys.modules["torch"].get_num_threads())
                return super().members()

        x = np.random.default_rng(0).random((80, 3))
        print("torch" in sys.modules)
        with thread_limit(4):
            Watched(trees=2, epochs=1).fit(x, x[:, 0] > 0.5)
    """)
    assert found == ["False", "1"]


def test_work_can_start_while_another_thread_imports_pytorch():
    Path("torch.py").write_text(
        "import time, __main__\n__main__.begun.set()\ntime.sleep(0.3)\nget_num_threads = lambda: 1\n"
    )
    found = in_a_new_process("""
        import threading
        from idsbench.support.parallel import serial_libraries

        begun = threading.Event()
        threading.Thread(target=__import__, args=["torch"]).start()
        assert begun.wait(60)
        with serial_libraries():
            print("started")
    """)
    assert found == ["started"]
