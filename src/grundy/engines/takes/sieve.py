"""The outcomes of taking listed amounts: each P-position makes N-positions of later heaps."""

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.values import lowest_clear_bit
from grundy.engines.tables.table import Table
from grundy.engines.takes.amounts import Amounts

_STRETCH = 1 << 18  # heaps that are marked together, in the cache
_LONGEST_INTERPRETED = 1 << 16


class Sieve(Table):
    method = "sieve of P-positions"
    knows_values = False

    def __init__(self, amounts: Amounts, budget: Budget) -> None:
        super().__init__(budget)
        self.amounts = amounts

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
        self.cells[:stop] = bytes([1]) * stop
        while heap < stop:
            self.cells[heap] = 0
            wins |= amounts | 1
            skipped = lowest_clear_bit(wins)
            wins, heap = wins >> skipped, heap + skipped
        self.shape, self.work = (stop,), 100 * stop
        self.advance(stop, stop)

    def run_kernel(self, stop: int) -> None:
        import numpy as np

        from grundy.engines.kernels import subtraction

        if self.size <= _LONGEST_INTERPRETED:
            self.restart_count()
        wins, amounts = self.storage(), np.array(self.amounts.listed(stop), np.int64)
        chunks = range(0, self.size, _STRETCH)
        earlier = (at + np.flatnonzero(self.array()[at : at + _STRETCH] == 0) for at in chunks)
        losing = np.concatenate([amounts[:0], *earlier])
        found = len(losing)
        while self.size < stop:
            start, end = self.size, min(stop, self.size + _STRETCH)
            if found + _STRETCH > len(losing):
                self.budget.require(stop + 16 * (found + _STRETCH), "the list of P-positions")
                losing = np.pad(losing, (0, found // 2 + _STRETCH))
            found, marked = subtraction.sieve(wins, start, end, amounts, losing, found)
            self.shape = (end,)
            self.work += marked + end - start
            self.advance(end, stop)
