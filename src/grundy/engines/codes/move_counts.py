"""The winning moves of many heaps at once, in a finite code that leaves at most two."""

from collections.abc import Sequence

from grundy.core.period import Period
from grundy.core.valuation import Shortcuts, Valuation
from grundy.engines.codes.code import Code
from grundy.engines.tables.valuations import TableValuation

# Splits in all: fewer do not repay loading NumPy, and more would take over ten seconds.
_SPLITS = range(20_000, 5 * 10**10)
_MANY_HEAPS = 16


class CodeShortcuts(Shortcuts):
    def __init__(self, code: Code) -> None:
        self.code = code

    def steady_from(self, period: Period) -> tuple[int, int] | None:
        if self.code.has_modifiers:
            return None
        # Two periods more in the heap make one period more of smaller parts.
        return 2 * period.preperiod + len(self.code.digits) + 4, 2 * period.length

    def winning_counts(
        self, heaps: Sequence[int], total: int, values: Valuation
    ) -> Sequence[int] | None:
        if not isinstance(values, TableValuation) or not values.knows_values:
            return None
        distinct = sorted(set(heaps))
        splits = sum(distinct) // 2 * len(self.code.amounts_leaving(2))
        if len(distinct) < _MANY_HEAPS or splits not in _SPLITS:
            return None
        import numpy as np

        cells = values.table.array()[: distinct[-1] + 1]
        cells = cells.astype(np.min_scalar_type(max(int(cells.max()), total)))
        backwards, top, sizes = cells[::-1].copy(), distinct[-1], np.array(distinct)
        targets, counts = cells[sizes] ^ total, np.zeros(len(sizes), np.int64)
        for take, digit in enumerate(self.code.digits):
            rests = sizes - take
            if digit.allows(0):
                counts += (rests == 0) & (targets == 0)
            if digit.allows(1):
                counts += (rests > 0) & (cells[np.maximum(rests, 0)] == targets)
            if digit.allows(2) and digit.modifier in ("", "="):
                counts += (rests > 0) & (rests % 2 == 0) & (targets == 0)
            if not digit.allows(2) or digit.modifier == "=":
                continue
            for place, rest in enumerate(rests.tolist()):
                if not place % 64:
                    values.budget.check()
                if (half := (rest + 1) // 2) > 1:
                    sums = cells[1:half] ^ backwards[top - rest + 1 : top - rest + half]
                    counts[place] += np.count_nonzero(sums == targets[place])
        found: list[int] = counts[sizes.searchsorted(heaps)].tolist()
        return found
