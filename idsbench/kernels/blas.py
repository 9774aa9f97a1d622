"""SciPy's single-precision matrix product, callable from Numba without the interpreter lock.

Unlike `np.dot`, it takes slices of larger matrices as they are, and can add to its output.
"""

import llvmlite.binding
import numpy as np
from numba import types
from numba.extending import get_cython_function_address

from idsbench.kernels.compiling import compiled

llvmlite.binding.add_symbol(
    "idsbench_sgemm", get_cython_function_address("scipy.linalg.cython_blas", "sgemm")
)
_sgemm = types.ExternalFunction("idsbench_sgemm", types.void(*[types.uintp] * 13))


@compiled(inline="always")
def product(
    a: np.ndarray, b: np.ndarray, out: np.ndarray, add: bool, scratch: np.ndarray, flip: bool
) -> None:
    """`out` (+)= `a` @ `b`, or `a`.T @ `b` if `flip`. Rows are contiguous; `scratch` holds ten int32."""
    # BLAS counts in columns and takes every argument by address, so it computes outᵀ = bᵀ aᵀ.
    scratch[0], scratch[1] = ord("N"), ord("T") if flip else ord("N")
    scratch[2], scratch[3], scratch[4] = out.shape[1], out.shape[0], b.shape[0]
    # The stride of a matrix with one row is arbitrary.
    scratch[5], scratch[6] = max(b.strides[0] // 4, b.shape[1]), max(a.strides[0] // 4, a.shape[1])
    scratch[7] = max(out.strides[0] // 4, out.shape[1])
    one = 0x3F800000  # The bits of float32 1.0.
    scratch[8], scratch[9] = one, one if add else 0
    at = np.int64(scratch.ctypes.data)
    # fmt: off
    _sgemm(at, at + 4, at + 8, at + 12, at + 16, at + 32, b.ctypes.data, at + 20,
           a.ctypes.data, at + 24, at + 36, out.ctypes.data, at + 28)
    # fmt: on
