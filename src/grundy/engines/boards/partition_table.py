"""The values of every shape of Chomp that fits inside a given one."""

from itertools import accumulate

from grundy.core.budget import Budget

Rows = tuple[int, ...]

_STEP_WORK = 30_000_000
_PYTHON_CELL_WORK = 200
_MOST_COUNTED_CELLS = 1_000_000


def rank_weights(bounds: Rows) -> list[list[int]] | None:
    """For each row and length, how many ways there are to go on from a shorter one.

    The last weight of the first row is the number of shapes. None if that is beyond any memory.
    """
    if len(bounds) * bounds[0] > _MOST_COUNTED_CELLS:
        return None
    weights, below = [], [1] * (bounds[0] + 1)
    for bound in reversed(bounds):
        weights.append([0, *accumulate(below[: bound + 1])])
        weights[-1] += weights[-1][-1:] * (bounds[0] - bound)
        below = weights[-1][1:]
        if below[-1] >> 50:
            return None
    return weights[::-1]


class PartitionTable:
    def __init__(self, bounds: Rows, weights: list[list[int]], budget: Budget) -> None:
        import numpy as np

        from grundy.engines.boards import partition_kernel
        from grundy.engines.kernels.deferral import StandIns, interpreted

        self.bounds, self.weights = bounds, weights
        count, dtype = weights[0][-1], np.min_scalar_type(sum(bounds))
        budget.require(count * dtype.itemsize, f"a table of {count:,} shapes")
        self.values = np.zeros(count, dtype)
        arrays = np.zeros(len(bounds), np.int64), np.array(bounds), np.array(weights)
        step = _STEP_WORK // sum(bounds) + 1
        plain = interpreted(partition_kernel.tabulate, peek=np.ndarray.item)
        tabulate = StandIns(budget.policy.engines).choose(
            partition_kernel.tabulate, plain, count * (sum(bounds) + 10) * _PYTHON_CELL_WORK
        )
        for start in range(0, count, step):
            budget.report("tabulating", start, count)
            tabulate(self.values, start, min(count, start + step), *arrays)

    def holds(self, rows: Rows) -> bool:
        return len(rows) <= len(self.bounds) and all(map(int.__le__, rows, self.bounds))

    def value(self, rows: Rows) -> int:
        return int(self.values[sum(map(list.__getitem__, self.weights, rows))])
