"""The winning moves of many heaps of a subtraction game at once."""

from collections.abc import Sequence

from grundy.core.options import Step
from grundy.core.period import Period
from grundy.core.valuation import Shortcuts, Valuation
from grundy.engines.tables.valuations import TableValuation
from grundy.engines.takes.amounts import Amounts

_FEW_AMOUNTS = 64
_MANY_HEAPS = 256


class TakeShortcuts(Shortcuts):
    def __init__(self, amounts: Amounts) -> None:
        self.amounts = amounts
        few = amounts == Amounts(amounts.constants[:_FEW_AMOUNTS])
        self.few = tuple(dict.fromkeys(amounts.constants)) if few else None

    def moves_to(self, position: int, target: int, values: Valuation) -> list[Step] | None:
        if self.few is None or values.period is None:
            return None
        at = values.period.at
        return [
            Step((position - amount,))
            for amount in self.few
            if amount <= position and at(position - amount) == target
        ]

    def steady_from(self, period: Period) -> tuple[int, int] | None:
        largest = self.amounts.largest
        return None if largest is None else (period.preperiod + largest, period.length)

    def winning_counts(
        self, heaps: Sequence[int], total: int, values: Valuation
    ) -> Sequence[int] | None:
        amounts = self.amounts
        if amounts.spans or amounts.divisors or len(heaps) < _MANY_HEAPS:
            return None
        if not isinstance(values, TableValuation) or not values.knows_values:
            return None
        import numpy as np

        cells = values.table.array()
        if total > np.iinfo(cells.dtype).max:
            return [0] * len(heaps)
        sizes, places = np.unique(heaps, return_inverse=True)
        targets, counts = cells[sizes] ^ total, np.zeros(len(sizes), np.int64)
        for amount in amounts.listed(int(sizes[-1])):
            values.budget.check()
            first = sizes.searchsorted(amount)
            counts[first:] += cells[sizes[first:] - amount] == targets[first:]
        found: list[int] = counts[places].tolist()
        return found
