"""The compiled table of a hexadecimal code, or of an octal one that repeats or never splits."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.codes import three_parts_kernel
from grundy.engines.codes.code import Code, Digit
from grundy.engines.codes.three_parts_kernel import Digits, Room, Splits
from grundy.engines.kernels.deferral import Deferral
from grundy.engines.tables.table import Table

_STEP_WORK = 30_000_000
_LEAST_TOTALS = 1 << 14


def _bits(digit: Digit) -> int:
    return sum(1 << count for count in digit.counts)


def _words_for(value: int) -> int:
    return max(1, (1 << value.bit_length()) // 64)


class ThreeParts:
    def __init__(self, table: Table, code: Code) -> None:
        self.table = table
        takes = [take for take, digit in enumerate(code.digits) if not digit.is_zero]
        columns = takes, [_bits(code.digits[take]) for take in takes], [*map(_bits, code.cycle)]
        amounts, digits, cycle = (np.array(column, np.int64) for column in columns)
        self.code = Digits(amounts, digits, cycle, len(code.digits))
        self.sources = len(takes) + len(code.cycle)
        ring = len(code.digits) + len(code.cycle)
        self.words = 1
        self.pairs: Array = np.zeros((ring if code.most_parts >= 2 else 0, 1), np.int64)
        self.triples: Array = np.zeros((ring if code.most_parts == 3 else 0, 1), np.int64)
        self.repeated: Array = np.zeros((len(code.cycle), len(code.cycle), 1), np.int64)
        self.done = self.charged = self.largest = 0
        self.deferral = Deferral(three_parts_kernel.tabulate, table.budget.policy.engines)

    def fill(self, stop: int) -> None:
        table = self.table
        too_large = int(table.array().max(initial=0))
        while table.size < stop:
            start = self.done
            self.make_room(min(stop, 2 * start + _LEAST_TOTALS), too_large)
            end = min(stop, start + 1 + int(_STEP_WORK / self.heap_work(start + 4096, self.words)))
            end = min(end, len(self.pairs)) if len(self.triples) else end
            splits, words = Splits(self.pairs, self.triples), self.words
            seen, groups = np.zeros(64 * words, np.uint8), np.zeros((64, words), np.int64)
            room = Room(seen, seen.view(np.int64), groups, options=np.zeros(words, np.int64))
            self.done, too_large = three_parts_kernel.tabulate(
                table.storage(), table.size, start, end, self.code, splits, self.repeated, room
            )
            table.shape = (max(table.size, self.done),)
            table.advance(table.size, stop)
        self.charge(stop)

    def charge(self, stop: int) -> None:
        """Count the work from the values alone, whatever computed them."""
        start, self.charged = self.charged, stop
        self.largest = int(self.table.array()[start:stop].max(initial=self.largest))
        heap_work = self.heap_work((start + stop) // 2, _words_for(self.largest))
        self.table.work += int((stop - start) * heap_work)

    def heap_work(self, heap: int, words: int) -> float:
        work = 20.0 + words * (4 * self.sources + 10)
        if len(self.pairs):
            work += 0.4 * heap
        if len(self.triples):
            work += (heap / 3 + 100) * (2 + 0.6 * words)
        return work

    def make_room(self, totals: int, value: int) -> None:
        self.table.reserve(0, value)
        words = max(self.words, _words_for(value))
        if not len(self.triples) or self.done < len(self.pairs):
            totals = len(self.pairs)
        if self.pairs.shape == (totals, words):
            return
        size = 8 * words * (totals + len(self.triples) + len(self.repeated) ** 2)
        self.table.budget.require(
            size + self.pairs.nbytes + self.table.cells.nbytes, "the table of splits"
        )
        wider, self.words = (0, words - self.words), words
        self.pairs = np.pad(self.pairs, ((0, totals - len(self.pairs)), wider))
        self.triples = np.pad(self.triples, ((0, 0), wider))
        self.repeated = np.pad(self.repeated, ((0, 0), (0, 0), wider))
