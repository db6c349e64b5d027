"""The table of a subtraction game whose amounts are many and whose values are few."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.tables.table import Table
from grundy.engines.takes import dense_kernel

LEAST_AMOUNTS = 2000
# The bitmaps pay where at least one number in so many is an amount.
_SPARSEST = 32
_VALUES = 256
_BYTES_A_HEAP = (_VALUES + 3 * 64) // 8
_FUEL = 40_000_000


def suits(table: Table, amounts: Array, stop: int) -> bool:
    """Whether bitmaps fit in memory, and promise to repay their making."""
    size = _BYTES_A_HEAP * stop
    return (
        len(amounts) >= max(LEAST_AMOUNTS, stop // _SPARSEST)
        and (stop - table.size) * len(amounts) >= size
        and size <= table.budget.memory_limit // 4
        and int(table.array().max(initial=0)) < _VALUES
    )


def fill(table: Table, amounts: Array, stop: int) -> bool:
    """Go on to `stop`, unless the values grow so many that trying each amount does better."""
    shifted, marked = _reversed_bitmaps(amounts, stop), 0
    holders = np.zeros((_VALUES, stop // 64 + 1), np.uint64)
    ends = np.zeros(_VALUES, np.int64)
    while (start := table.size) < stop:
        marked, used = dense_kernel.tabulate(
            table.storage(), marked, start, stop, shifted, holders, ends, _FUEL
        )
        table.shape = (marked,)
        table.work += used
        table.advance(marked, stop)
        if marked < stop and not _FUEL < used <= (marked - start) * len(amounts):
            return False
    return True


def _reversed_bitmaps(amounts: Array, stop: int) -> Array:
    """Bit `i` of row `shift` says whether `stop - shift - i` is an amount."""
    bits = 64 * (stop // 64 + 2)
    flags = np.zeros(bits + 64, bool)
    flags[stop - amounts[amounts < stop]] = True
    rows = [np.packbits(flags[shift : shift + bits], bitorder="little") for shift in range(64)]
    return np.stack(rows).view("<u8")
