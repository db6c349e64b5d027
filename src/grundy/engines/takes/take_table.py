"""The table of a subtraction game: plain Python while it is short, then a kernel."""

from __future__ import annotations

from bisect import bisect
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.values import least_missing
from grundy.engines.tables.table import Table
from grundy.engines.takes.amounts import DIVISORS_WORK, HEAP_WORK, OPTION_WORK, SPAN_WORK, Amounts
from grundy.engines.takes.primes import divisors

if TYPE_CHECKING:
    from grundy.engines.takes.subtraction import Subtraction


class TakeTable(Table):
    def __init__(self, amounts: Amounts, budget: Budget) -> None:
        super().__init__(budget)
        self.amounts = amounts
        self.kernel: Subtraction | None = None

    def fill(self, shape: Shape) -> None:
        (stop,) = shape
        self.reserve(stop)
        allowance = self.python_allowance(f"{__package__}.subtraction")
        if self.kernel is None and stop * HEAP_WORK < allowance:
            self.interpret(stop, allowance)
        if self.size < stop:
            if self.kernel is None:
                from grundy.engines.takes.subtraction import Subtraction

                self.restart_count()
                self.kernel = Subtraction(self, self.amounts)
            try:
                self.kernel.stand_in(stop, self.interpret)
                self.kernel.fill(stop)
            except BaseException:
                self.kernel = None  # its marks may be ahead of the finished cells
                raise

    def interpret(self, stop: int, allowance: float) -> None:
        """Go on until `stop`, or until loading a kernel would have been quicker."""
        amounts, listed = self.amounts, self.amounts.listed(stop)
        for heap in range(self.size, stop):
            cells, taken = self.cells, listed[: bisect(listed, heap)]
            if amounts.divisors and heap:
                taken += divisors(heap)[: None if amounts.whole_heap else -1]
                self.work += DIVISORS_WORK
            seen = {cells[heap - amount] for amount in taken}
            for span in amounts.heaps_left(heap):
                seen.update(cells[span.start : span.stop])
                self.work += SPAN_WORK + 40 * len(span)
            self.append([least_missing(seen)])
            self.work += HEAP_WORK + OPTION_WORK * len(taken)
            if self.work > allowance:
                break
        self.advance(self.size, stop)
