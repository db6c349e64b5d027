"""Values of biting a corner off a staircase of rows, for every shape inside a given one.

Shapes are ranked in lexicographic order, so that each comes after its options. A shape's rank is
the sum over its rows of `weights[row, length]`.
"""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import kernel
from grundy.engines.kernels.vectors import peek


@kernel
def tabulate(
    values: Array, start: int, stop: int, shape: Array, bounds: Array, weights: Array
) -> None:
    """Fill ranks start..stop. `shape` holds that of rank `start`, and is moved on to `stop`."""
    seen = np.zeros(bounds.sum() + 2, np.int64)
    width = weights.shape[1]
    own = np.empty(len(shape), np.int64)
    for rank in range(start, stop):
        height = 0
        while height < len(shape) and shape[height]:
            own[height] = weights[height, shape[height]]
            height += 1
        for column in range(shape[0]):
            while shape[height - 1] <= column:
                height -= 1
            # Each bite one row higher cuts one more row. The corner itself may not be taken.
            option = rank
            for row in range(height - 1, -1 if column else 0, -1):
                option += peek(weights, row * width + column) - peek(own, row)
                seen[np.uint64(peek(values, option))] = rank
        value = 0
        while rank and seen[value] == rank:
            value += 1
        values[rank] = value
        row = len(shape) - 1
        while row and shape[row] == min(bounds[row], shape[row - 1]):
            shape[row] = 0
            row -= 1
        shape[row] += 1
