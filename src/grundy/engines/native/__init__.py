"""Compile a user's rule to native code with LLVM, the back end of Numba.

Going to LLVM directly takes a tenth of Numba's time to compile, and lets every operation keep
Python's meaning: whatever would overflow or raise "escapes", and Python computes that position.
"""
