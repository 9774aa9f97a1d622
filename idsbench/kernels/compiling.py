"""Numba's compiler, with a cache that follows all the kernels' source and needs no writable folder."""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

HERE = Path(__file__).parent


@cache
def _folder() -> str:
    """Numba watches only a function's own file, and would miss an edit to a kernel that it calls."""
    source = b"".join(path.read_bytes() for path in sorted(HERE.glob("*.py")))
    beside = HERE / "__pycache__" if os.access(HERE, os.W_OK) else platformdirs.user_cache_dir("idsbench")
    return str(Path(numba.config.CACHE_DIR or beside, f"kernels-{hashlib.sha256(source).hexdigest()[:12]}"))


def compiled(**options: Any) -> Callable[[Callable], Any]:
    """As `numba.njit`. The function releases the interpreter's lock."""

    def decorate(function: Callable) -> Any:
        dispatcher = numba.njit(nogil=True, **options)(function)
        ours, theirs = _folder(), numba.config.CACHE_DIR
        numba.config.CACHE_DIR = ours
        try:
            dispatcher.enable_caching()
        except RuntimeError:  # No folder is writable, so each process compiles.
            pass
        finally:
            numba.config.CACHE_DIR = theirs
        return dispatcher

    return decorate
