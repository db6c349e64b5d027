"""How every kernel is compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import intrinsic as _intrinsic

from grundy.engines.tables import windows

Function = TypeVar("Function", bound=Callable[..., Any])
Array = Any

# Numba's cache watches only a kernel's own file. Naming each kernel after all of them makes it
# notice a change to a shared helper too.
_SOURCES = [*sorted(Path(__file__).parent.glob("*.py")), Path(windows.__file__)]
_STAMP = zlib.crc32(b"".join(map(Path.read_bytes, _SOURCES)))


def kernel(function: Function, **options: Any) -> Function:
    """Compile on first use, without the GIL, and cache on disk where a folder is writable."""
    compiled: Function
    function.__qualname__ += f"_{_STAMP:x}"
    try:
        compiled = numba.njit(cache=True, nogil=True, error_model="numpy", **options)(function)
    except RuntimeError:
        compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
    return compiled


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so need not count references to its many views."""
    return kernel(function, _nrt=False)


def helper(function: Function) -> Function:
    """A function that only kernels call. It must not allocate, and so counts no references."""
    compiled: Function = numba.njit(
        _nrt=False,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        error_model="numpy",
    )(function)
    return compiled


def intrinsic(definition: Callable[..., Any]) -> Any:
    """A function written as LLVM instructions. Kernels call it without its first argument."""
    return _intrinsic(definition)
