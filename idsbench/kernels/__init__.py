"""Numba and LLVM code that several models or searches use."""
