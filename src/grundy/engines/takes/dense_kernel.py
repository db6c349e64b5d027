"""Values of a subtraction game with many amounts, trying 64 of them at a time."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import lean_kernel


@lean_kernel
def tabulate(
    values: Array,
    marked: int,
    start: int,
    stop: int,
    amounts: Array,
    holders: Array,
    ends: Array,
    fuel: int,
) -> tuple[int, int]:
    """Fill heaps from `start` until `stop`, the end of the fuel, or a value with no row.

    `holders[value]` is a bitmap of the heaps below `marked` that have a value, and is empty from
    word `ends[value]` on. Bit `i` of `amounts[shift]` says whether `stop - shift - i` may be taken.
    Returns where it stopped, and the fuel used.
    """
    used = 0
    for heap in range(marked, stop):
        if heap >= start:
            options = amounts[(stop - heap) & 63, (stop - heap) >> 6 :]
            least = 0
            while least < len(holders):
                row, word = holders[least], ends[least] - 1
                while word >= 0 and not row[np.uint64(word)] & options[np.uint64(word)]:
                    word -= 1
                used += 8 + ends[least] - word
                if word < 0:
                    break
                least += 1
            if least == len(holders):
                return heap, used
            values[heap] = least
        value = values[heap]
        holders[value, heap >> 6] |= np.uint64(1) << np.uint64(heap & 63)
        ends[value] = (heap >> 6) + 1
        if used > fuel:
            return heap + 1, used
    return stop, used
