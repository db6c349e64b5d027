"""Fill a table whose moves leave its box, by compiled code, in order of the coordinates' sum.

That serves every rule whose moves never raise the sum, such as one that shifts tokens between
heaps. The work is done in a wider box, which holds every position with a small enough sum.
"""

import math
from collections.abc import Generator, Iterator

import numpy as np

from grundy.core.cells import NO_POSITION, UNKNOWN, Shape
from grundy.engines.arrays import Array
from grundy.engines.rules.kernel import GapKernel, RuleKernel, Stop
from grundy.engines.rules.sweep import Cells

_FUEL = 30_000_000
_CALL_WORK = 5000
_MOST_CELLS = 1 << 22
# How many cells of the wider box are worth computing for each that is wanted.
_MOST_WASTE = 12


def fill_by_levels(
    cells: Array, kernel: RuleKernel, gaps: GapKernel | None, memory: float
) -> Generator[int, None, None]:
    """Give values to as many UNKNOWN cells as can be, and yield the work of each step.

    It stops at the first sum that the kernel can't finish.
    """
    wanted = np.argwhere(cells == UNKNOWN)
    total = int(wanted.sum(axis=1).max(initial=0))
    shape = tuple(
        size if (cells.take(-1, axis) == NO_POSITION).all() else max(size, total + 1)
        for axis, size in enumerate(cells.shape)
    )
    if math.prod(shape) > _MOST_CELLS or 32 * math.prod(shape) > memory:
        return
    wide, corner = np.full(shape, UNKNOWN, np.int32), tuple(map(slice, cells.shape))
    wide[corner], flat = cells, wide.reshape(-1)
    # A cell that is left unmarked, though it is no position, would hide a rule's bad move.
    if gaps is not None and gaps.fill(flat.data, shape, 0, flat.size, 4 * _FUEL)[1] < flat.size:
        return
    sums = sum(np.ix_(*map(np.arange, shape)), np.zeros(shape, np.int32)).reshape(-1)
    todo = np.flatnonzero((flat == UNKNOWN) & (sums <= total))
    if len(todo) > _MOST_WASTE * len(wanted):
        return
    todo, direction = todo[np.argsort(sums[todo], kind="stable")], 1
    data = flat.data  # the kernel keeps what it knows while it is given the same object
    try:
        for level in np.split(todo, np.flatnonzero(np.diff(sums[todo])) + 1):
            # Moves that keep the sum may lead either way within a level.
            for _ in range(2 * len(shape)):
                yield from _visit(level[::direction], data, shape, kernel)
                if not (level := level[flat[level] == UNKNOWN]).size:
                    break
                direction = -direction
            else:
                return
    finally:
        cells[...] = wide[corner]
        kernel.reset(kernel.size - 1)


def _visit(indices: Array, cells: Cells, shape: Shape, kernel: RuleKernel) -> Iterator[int]:
    # The kernel's marks are told apart by index, so an earlier visit's must go.
    kernel.reset(kernel.size - 1)
    for index in indices.tolist():
        status, _, fuel = kernel.fill(cells, shape, index, index + 1, _FUEL)
        if status == Stop.VALUE_TOO_LARGE:
            kernel.reset(kernel.size)
        yield _CALL_WORK + _FUEL - max(fuel, 0)
