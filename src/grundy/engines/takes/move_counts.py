"""The winning moves of many heaps of a subtraction game at once."""

from collections.abc import Sequence
from itertools import chain
from math import isqrt

from grundy.core.options import Step
from grundy.core.period import Period
from grundy.core.valuation import Shortcuts, Valuation
from grundy.engines.tables.valuations import TableValuation
from grundy.engines.takes.amounts import Amounts

_FEW_AMOUNTS = 64
_MANY_HEAPS = 256
_SIEVED_A_HEAP = 64
# Up to this heap, all the moves are found even if few are wanted.
_LARGEST_LISTED = 1 << 17


class TakeShortcuts(Shortcuts):
    def __init__(self, amounts: Amounts) -> None:
        self.amounts = amounts
        few = amounts == Amounts(amounts.constants[:_FEW_AMOUNTS])
        self.few = tuple(dict.fromkeys(amounts.constants)) if few else None

    def moves_to(self, position: int, target: int, values: Valuation) -> list[Step] | None:
        if self.few is None or values.period is None:
            return self.moves_in_table(position, target, values)
        at = values.period.at
        return [
            Step((position - amount,))
            for amount in self.few
            if amount <= position and at(position - amount) == target
        ]

    def moves_in_table(self, heap: int, target: int, values: Valuation) -> list[Step] | None:
        amounts = self.amounts
        if amounts.spans or amounts.divisors or heap > _LARGEST_LISTED:
            return None
        if not isinstance(values, TableValuation) or not values.knows_values:
            return None
        cells = values.table.cells
        taken = chain(amounts.constants, *(family(heap) for family in amounts.families))
        left = [heap - a for a in taken if a <= heap and cells[heap - a] == target]
        return [Step((rest,)) for rest in dict.fromkeys(left)]

    def steady_from(self, period: Period) -> tuple[int, int] | None:
        largest = self.amounts.largest
        return None if largest is None else (period.preperiod + largest, period.length)

    def winning_counts(
        self, heaps: Sequence[int], total: int, values: Valuation
    ) -> Sequence[int] | None:
        amounts = self.amounts
        if amounts.spans or len(heaps) < _MANY_HEAPS:
            return None
        if not isinstance(values, TableValuation) or not values.knows_values:
            return None
        import numpy as np

        cells = values.table.array()
        if total > np.iinfo(cells.dtype).max:
            return [0] * len(heaps)
        if amounts.divisors:
            return self.divisor_counts(heaps, total, values)
        sizes, places = np.unique(heaps, return_inverse=True)
        targets, counts = cells[sizes] ^ total, np.zeros(len(sizes), np.int64)
        for amount in amounts.listed(int(sizes[-1])):
            values.budget.check()
            first = sizes.searchsorted(amount)
            counts[first:] += cells[sizes[first:] - amount] == targets[first:]
        found: list[int] = counts[places].tolist()
        return found

    def divisor_counts(
        self, heaps: Sequence[int], total: int, values: TableValuation
    ) -> Sequence[int] | None:
        """A sieve of every heap up to the largest, by the smaller of each pair of divisors."""
        import numpy as np

        top = max(heaps)
        if self.amounts.constants or self.amounts.families or top > _SIEVED_A_HEAP * len(heaps):
            return None
        cells, counts = values.table.array(), np.zeros(top + 1, np.int32)
        for small in range(1, isqrt(top) + 1):
            values.budget.check()
            large = np.arange(small, top // small + 1)
            sizes = small * large
            targets = cells[sizes] ^ total
            for taken, is_new in (small, True), (large, large != small):
                allowed = is_new & (self.amounts.whole_heap | (taken != sizes))
                counts[sizes] += allowed & (cells[sizes - taken] == targets)
        found: list[int] = counts[np.asarray(heaps)].tolist()
        return found
