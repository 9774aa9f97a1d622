"""Time work in a process of its own, so that peak memory is its own too."""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from idsbench.reporting.tables import Number

# A child inherits its parent's peak memory, so a small go-between starts it and reads the figure.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(time.perf_counter() - start, peak)
sys.exit(status)
"""


class Measured(NamedTuple):
    seconds: float
    mebibytes: float
    value: Any  # What a function returned.


def process(*command: object) -> Measured:
    done = subprocess.run([sys.executable, "-c", MEASURE, *map(str, command)], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command} failed:\n{done.stderr[-3000:]}")
    *lines, last = done.stdout.splitlines()
    seconds, mebibytes = map(float, last.split())
    return Measured(seconds, mebibytes, lines[-1] if lines else None)


def idsbench(*words: object) -> Measured:
    return process(Path(sys.executable).with_name("idsbench"), *words)


def isolated(function: str, *arguments: Any, python: object = sys.executable) -> Measured:
    """Call `module.function` of this package with JSON arguments."""
    module = f"benchmarks.{function.partition('.')[0]}"
    found = process(
        python, "-c", f"import json, {module}; print(json.dumps(benchmarks.{function}(*{arguments!r})))"
    )
    return found._replace(value=json.loads(found.value))


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    value = work(*arguments)
    return time.perf_counter() - start, value


def ratio(value: float) -> Number:
    return Number(value, "{:.1f}×")


def tenths(value: float) -> Number:
    return Number(value, "{:,.1f}")
