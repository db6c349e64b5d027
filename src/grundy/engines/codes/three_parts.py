"""Drives `kernels.three_parts`."""

import numpy as np

from grundy.engines.codes.code import Code, Digit
from grundy.engines.kernels import three_parts
from grundy.engines.tables.table import Table

_STEP_WORK = 30_000_000


def _bits(digit: Digit) -> int:
    return sum(1 << count for count in digit.counts)


class ThreeParts:
    def __init__(self, table: Table, code: Code) -> None:
        self.table = table
        takes = [take for take, digit in enumerate(code.digits) if not digit.is_zero]
        self.triples = code.amounts_leaving(3)
        columns = takes, [_bits(code.digits[take]) for take in takes], self.triples
        arrays = (np.array(column, np.int64) for column in (*columns, [*map(_bits, code.cycle)]))
        self.code = (*arrays, len(code.digits))
        self.ring = len(code.digits) + len(code.cycle) if code.most_parts >= 2 else 0
        self.sources = len(takes) + len(code.cycle)
        self.pairs = np.zeros((1, 0), np.int64)
        self.repeated = np.zeros((len(code.cycle), len(code.cycle), 1), np.int64)
        self.done = 0

    def fill(self, stop: int) -> None:
        table = self.table
        self.make_room(stop, int(table.array().max(initial=0)))
        while self.done < stop:
            start = self.done
            end = min(stop, start + 1 + int(_STEP_WORK / self.heap_work(start + 4096)))
            self.done, too_large = three_parts.tabulate(
                table.storage(), table.size, start, end, self.code, self.pairs, self.repeated
            )
            table.shape = (max(table.size, self.done),)
            table.work += int((self.done - start) * self.heap_work((start + self.done) // 2))
            self.make_room(stop, too_large)
            table.advance(table.size, stop)

    def heap_work(self, heap: int) -> float:
        splitting = (0.4 if self.ring else 0) + 0.6 * len(self.triples)
        return 20 + heap * splitting + len(self.pairs) * (4 * self.sources + 10)

    def make_room(self, stop: int, value: int) -> None:
        self.table.reserve(0, value)
        words = max(len(self.pairs), (1 << value.bit_length()) // 64)
        totals = stop if self.triples else self.ring
        if self.pairs.shape != (words, totals):
            size = 8 * words * (totals + len(self.repeated) ** 2)
            self.table.budget.require(size + len(self.table.buffer), "the table of splits")
            added = words - len(self.pairs)
            self.pairs = np.pad(self.pairs, ((0, added), (0, totals - self.pairs.shape[1])))
            self.repeated = np.pad(self.repeated, ((0, 0), (0, 0), (0, added)))
