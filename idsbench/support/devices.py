"""Where tensors live."""

import ctypes
import os
from functools import cache

from idsbench.support.bounds import Device
from idsbench.support.errors import UserError


@cache
def _has_gpu() -> bool:
    try:
        # Importing PyTorch takes longer than a subset search, so look for the driver first.
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    os.environ.setdefault(
        "CUBLAS_WORKSPACE_CONFIG", ":4096:8"
    )  # Without it, recurrent layers need not repeat.
    import torch

    # By default cuDNN rounds inputs to ten bits, which steep gates magnify, and sums in any order.
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.deterministic = True
    return torch.cuda.is_available()


def resolve_device(device: Device) -> str:
    if device != "cpu" and _has_gpu():
        return "cuda"
    if device == "cuda":
        raise UserError(
            "device=cuda, but PyTorch finds no GPU. Use the CPU, or on a cluster ask the launcher for one."
        )
    return "cpu"
