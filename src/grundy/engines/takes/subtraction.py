"""The compiled table of a subtraction game."""

import math
from collections.abc import Callable

import numpy as np

from grundy.core.compiling import compiling
from grundy.engines.arrays import Array
from grundy.engines.kernels.deferral import Deferral
from grundy.engines.tables.table import Table
from grundy.engines.takes import dense, subtraction_kernel
from grundy.engines.takes.amounts import DIVISORS_WORK, HEAP_WORK, OPTION_WORK, SPAN_WORK, Amounts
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
        self.deferral = Deferral(subtraction_kernel.tabulate, table.budget.policy.engines)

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
                divisors = subtraction_kernel.list_divisors(start, end, amounts.whole_heap)
            done, too_large, used = subtraction_kernel.tabulate(
                table.storage(), start, end, listed.reaching(end), self.spans(start, end),
                divisors, self.marks, _FUEL,
            )  # fmt: skip
            table.shape = (done,)
            table.work += used
            if too_large:
                self.make_room(too_large)
            table.advance(done, stop)

    def stand_in(self, stop: int, interpret: Callable[[int, float], None]) -> None:
        """Let Python fill the table up to `stop`, if that beats compiling."""
        table, amounts, start = self.table, self.amounts, max(1, self.table.size)
        heap_work = HEAP_WORK + DIVISORS_WORK * amounts.divisors + SPAN_WORK * len(amounts.spans)
        least = (max(stop, table.wanted) - start) * heap_work
        if stop <= start or not self.deferral.allows(0, least):
            return
        listed, spans = ListedAmounts(amounts, table, stop).reaching(stop), self.spans(start, stop)
        work = (stop - start) * heap_work + OPTION_WORK * (
            subtraction_kernel.option_count(start, stop, listed)
            + int(np.maximum(0, spans[1:, :, 1] - spans[1:, :, 0]).sum())
        )
        # The bitmaps count their work in a way of their own.
        if len(listed) < dense.LEAST_AMOUNTS and self.deferral.allows(work):
            fuel = subtraction_kernel.fuel_for(start, stop, listed, spans, amounts.divisors)
            charged = table.work + fuel
            with compiling():
                interpret(stop, math.inf)
            table.work = charged
            self.make_room(int(table.array().max()))

    def spans(self, start: int, stop: int) -> Array:
        """The ranges of options of each heap, from the one before `start`."""
        spans = np.empty((stop - start + 1, len(self.amounts.spans), 2), np.int64)
        for window, (least, most) in enumerate(self.amounts.spans):
            heaps = np.arange(start - 1, stop)
            heaps[0] = max(1, heaps[0])  # the empty heap has no moves, and so no bounds on them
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
