"""The compiled table of a subtraction game."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.tables.table import Table
from grundy.engines.takes import dense, subtraction_kernel
from grundy.engines.takes.amounts import Amounts
from grundy.engines.takes.array_arithmetic import clipped_values
from grundy.engines.takes.listed import ListedAmounts
from grundy.engines.takes.subtraction_kernel import Divisors, Marks

_CHUNK = 1 << 16
_FUEL = 40_000_000


class Subtraction:
    def __init__(self, table: Table, amounts: Amounts) -> None:
        self.table = table
        self.amounts = amounts
        self.tries_bitmaps = not (amounts.spans or amounts.divisors)
        self.make_room(int(table.array().max(initial=0)))

    def fill(self, stop: int) -> None:
        table, amounts = self.table, self.amounts
        if not table.size:
            table.append([0])
        listed, nothing = ListedAmounts(amounts, table, stop), np.zeros(0, np.int64)
        chunk = _CHUNK // (1 + len(amounts.spans) // 4) + 1
        while table.size < stop:
            start, end = table.size, min(stop, table.size + chunk)
            if self.tries_bitmaps and dense.suits(table, listed.reaching(end), end):
                self.tries_bitmaps = dense.fill(table, listed.reaching(end), end)
                self.make_room(int(table.array().max()))
                continue
            divisors = Divisors(nothing, nothing)
            if amounts.divisors:
                divisors = Divisors(
                    *subtraction_kernel.list_divisors(start, end, amounts.whole_heap)
                )
            done, too_large, used = subtraction_kernel.tabulate(
                table.storage(), start, end, listed.reaching(end), self.spans(start, end),
                divisors, self.marks, _FUEL,
            )  # fmt: skip
            table.shape = (done,)
            table.work += used
            if too_large:
                self.make_room(too_large)
            table.advance(done, stop)

    def spans(self, start: int, stop: int) -> Array:
        spans = np.empty((stop - start, len(self.amounts.spans), 2), np.int64)
        for window, (least, most) in enumerate(self.amounts.spans):
            heaps = np.arange(start, stop)
            spans[:, window, 0] = np.maximum(0, heaps - clipped_values(most, heaps))
            spans[:, window, 1] = heaps + 1 - np.maximum(1, clipped_values(least, heaps))
        return spans

    def make_room(self, value: int) -> None:
        self.table.reserve(0, value)
        size = max(256, 1 << value.bit_length())
        self.table.budget.require(14 * size + self.table.cells.nbytes, "counting the values")
        self.marks = Marks(
            stamps=np.zeros(size, np.int64),
            counts=np.zeros(size, np.int32),
            full=np.zeros(2 * size, np.uint8),
            bounds=np.zeros(2 * len(self.amounts.spans), np.int64),
        )
