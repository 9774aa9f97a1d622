"""How long OpenMP's threads spin while they wait for each other.

Beside a busy process, GNU OpenMP's own 300,000 turns make LightGBM ten times slower or more, and never
spinning halves its speed on an idle machine.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager

TURNS = "300"


@contextmanager
def brief_spinning() -> Iterator[None]:
    """For OpenMP libraries that are loaded, and processes that start, inside the block."""
    is_ours = not {"GOMP_SPINCOUNT", "OMP_WAIT_POLICY"} & os.environ.keys()
    if is_ours:
        os.environ["GOMP_SPINCOUNT"] = TURNS
    try:
        yield
    finally:
        if is_ours:
            os.environ.pop("GOMP_SPINCOUNT", None)
