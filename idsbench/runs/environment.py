"""What a reader needs to know about the machine behind a run's timings."""

import os
import platform
import resource
import sys
from functools import cache
from importlib.metadata import version

LIBRARIES = ("idsbench", "lightgbm", "numba", "numpy", "pandas", "pyarrow", "scikit-learn", "scipy", "torch")


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in LIBRARIES}}


def environment(threads: int) -> dict:
    from llvmlite.binding import get_host_cpu_name

    torch = sys.modules.get("torch")
    # Linux counts in KiB, macOS in bytes.
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "versions": _versions(),
        "system": f"{platform.system()} {platform.machine()}",
        "processor": get_host_cpu_name(),
        "cores": os.cpu_count(),
        "threads": threads,
        "gpu": torch.cuda.get_device_name() if torch and torch.cuda.is_initialized() else None,
        "peak_memory_mib": round(peak),
    }
