"""A binary search for kernels. NumPy's takes half a second to compile."""

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import peek


@helper
def count_below(ascending: Array, number: int) -> int:
    low, high = 0, len(ascending)
    while low < high:
        middle = low + high >> 1
        if peek(ascending, middle) < number:
            low = middle + 1
        else:
            high = middle
    return low
