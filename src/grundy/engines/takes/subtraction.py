"""Drives `kernels.subtraction`."""

from typing import Any

import numpy as np

from grundy.engines.kernels import subtraction
from grundy.engines.tables.table import Table
from grundy.engines.takes.amounts import Amounts
from grundy.engines.takes.array_arithmetic import clipped_values

_CHUNK = 1 << 16
_FUEL = 40_000_000


class Subtraction:
    def __init__(self, table: Table, amounts: Amounts) -> None:
        self.table = table
        self.amounts = amounts
        self.state: tuple[Any, ...] = ()
        self.make_room(int(table.array().max(initial=0)))

    def fill(self, stop: int) -> None:
        table, amounts = self.table, self.amounts
        if not table.size:
            table.append([0])
        listed = np.array(amounts.listed(stop), np.int64)
        chunk = _CHUNK // (1 + len(amounts.spans) // 4) + 1
        while table.size < stop:
            start, end = table.size, min(stop, table.size + chunk)
            divisors = (listed[:0], listed[:0])
            if amounts.divisors:
                divisors = subtraction.list_divisors(start, end, amounts.whole_heap)
            done, too_large, used = subtraction.tabulate(
                table.storage(), start, end, listed, self.spans(start, end), divisors,
                self.state, _FUEL,
            )  # fmt: skip
            table.shape = (done,)
            table.work += used
            if too_large:
                self.make_room(too_large)
            table.advance(done, stop)

    def spans(self, start: int, stop: int) -> Any:
        spans = np.empty((stop - start, len(self.amounts.spans), 2), np.int64)
        for window, (least, most) in enumerate(self.amounts.spans):
            heaps = np.arange(start, stop)
            spans[:, window, 0] = np.maximum(0, heaps - clipped_values(most, heaps))
            spans[:, window, 1] = heaps + 1 - np.maximum(1, clipped_values(least, heaps))
        return spans

    def make_room(self, value: int) -> None:
        self.table.reserve(0, value)
        size = max(256, 1 << value.bit_length())
        self.table.budget.require(14 * size + len(self.table.buffer), "counting the values")
        self.state = (
            np.zeros(size, np.int64),
            np.zeros(size, np.int32),
            np.zeros(2 * size, np.uint8),
            np.zeros(2 * len(self.amounts.spans), np.int64),
        )
