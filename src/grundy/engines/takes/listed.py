"""The listed amounts of a subtraction game, produced only as far as its table has come."""

import heapq
from itertools import groupby, islice

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.tables.table import Table
from grundy.engines.takes.amounts import Amounts

_BATCH = 4096


class GrowingList:
    """Integers for a kernel, in `items[:count]`, held to what a table leaves of the memory."""

    def __init__(self, table: Table, purpose: str) -> None:
        self.table, self.purpose = table, purpose
        self.items: Array = np.zeros(0, np.int64)
        self.count = 0

    def make_room(self, more: int) -> None:
        if (needed := self.count + more) > len(self.items):
            self.table.budget.require(self.table.cells.nbytes + 16 * needed, self.purpose)
            items = np.empty(needed + self.count, np.int64)
            items[: self.count] = self.items[: self.count]
            self.items = items

    def extend(self, more: Array) -> None:
        self.make_room(len(more))
        self.items[self.count : self.count + len(more)] = more
        self.count += len(more)
        self.table.budget.check()


class ListedAmounts(GrowingList):
    def __init__(self, amounts: Amounts, table: Table, limit: int) -> None:
        super().__init__(table, "the list of amounts")
        constants = sorted(amount for amount in amounts.constants if amount <= limit)
        merged = heapq.merge(constants, *(family(limit) for family in amounts.families))
        self.rest = (amount for amount, _ in groupby(merged))

    def reaching(self, heap: int) -> Array:
        """Every amount up to `heap`, and perhaps some more, in order."""
        while not self.count or self.items[self.count - 1] < heap:
            batch = np.fromiter(islice(self.rest, _BATCH), np.int64)
            if not len(batch):
                break
            self.extend(batch)
        return self.items[: self.count]
