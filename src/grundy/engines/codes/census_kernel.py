"""Count and recode the values of a table."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import lean_kernel
from grundy.engines.kernels.vectors import peek


@lean_kernel
def count_by_parity(values: Array, start: int, stop: int, counts: Array) -> None:
    """Add heaps start..stop to `counts[parity of heap, value]`."""
    for heap in range(start, stop):
        counts[np.uint64(heap & 1), np.uint64(peek(values, heap))] += 1


@lean_kernel
def recode(values: Array, start: int, stop: int, codes: Array, out: Array, origin: int) -> None:
    for heap in range(start, stop):
        out[np.uint64(heap - origin)] = codes[heap & 1, np.uint64(peek(values, heap))]
