"""The outcomes of taking listed amounts: each P-position makes N-positions of later heaps."""

from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.values import lowest_clear_bit
from grundy.engines.tables.table import Table
from grundy.engines.takes.amounts import Amounts

if TYPE_CHECKING:
    from grundy.engines.kernels.deferral import StandIns

_STRETCH = 1 << 18  # heaps that are marked together, in the cache
_LONGEST_INTERPRETED = 1 << 16
_MARKS_A_STEP = 100_000_000
_NUMPY_CALL_WORK, _NUMPY_MARK_WORK = 2500, 2


class Sieve(Table):
    method = "sieve of P-positions"
    knows_values = False

    def __init__(self, amounts: Amounts, budget: Budget) -> None:
        super().__init__(budget)
        self.amounts = amounts
        self.stand_ins: StandIns | None = None

    def fill(self, shape: Shape) -> None:
        (stop,) = shape
        self.reserve(stop)
        if stop <= _LONGEST_INTERPRETED:
            self.interpret(stop)
        else:
            self.run_kernel(stop)

    def interpret(self, stop: int) -> None:
        """With the heaps as the bits of an integer, one shift marks all that a P-position does."""
        amounts, wins, heap = sum(1 << amount for amount in self.amounts.listed(stop)), 0, 0
        cells = bytearray([1]) * stop
        while heap < stop:
            cells[heap] = 0
            wins |= amounts | 1
            skipped = lowest_clear_bit(wins)
            wins, heap = wins >> skipped, heap + skipped
        self.cells[:stop] = cells
        self.shape, self.work = (stop,), 100 * stop
        self.advance(stop, stop)

    def run_kernel(self, stop: int) -> None:
        import numpy as np

        from grundy.engines.kernels.deferral import StandIns
        from grundy.engines.takes.listed import GrowingList, ListedAmounts
        from grundy.engines.takes.sieve_kernel import sieve, sieve_by_numpy

        if self.size <= _LONGEST_INTERPRETED:
            self.restart_count()
        wins, amounts = self.storage(), ListedAmounts(self.amounts, self, stop)
        losing, stretch = GrowingList(self, "the list of P-positions"), _STRETCH // 16
        for start in range(0, self.size, _STRETCH):
            losing.extend(start + np.flatnonzero(self.array()[start : start + _STRETCH] == 0))
        self.stand_ins = self.stand_ins or StandIns(self.budget.policy.engines)
        while self.size < stop:
            start, end = self.size, min(stop, self.size + stretch)
            losing.make_room(end - start)
            listed = amounts.reaching(end)
            # NumPy's work for a heap, which goes by the share of P-positions so far.
            share = (losing.count + 1) / (start + 20)
            work = share * (_NUMPY_CALL_WORK + _NUMPY_MARK_WORK * int(listed.searchsorted(end)))
            ahead = work * (end - start), work * (max(stop, self.wanted) - start)
            chosen = self.stand_ins.choose(sieve, sieve_by_numpy, *ahead)
            losing.count, marked = chosen(wins, start, end, listed, losing.items, losing.count)
            stretch = min(_STRETCH, 2 * stretch, stretch * _MARKS_A_STEP // (marked + 1) + 1)
            self.shape = (end,)
            self.work += marked + end - start
            self.advance(end, stop)
