"""Counts of winning moves under a period, where each lap adds as many as the last."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.valuation import Valuation

if TYPE_CHECKING:
    from grundy.engines.arrays import Array

# Fewer heaps than this do not repay loading NumPy.
MANY_HEAPS = 1 << 15


def as_array(heaps: Sequence[int]) -> Array | None:
    """The heaps as machine integers, if they are many and fit."""
    if len(heaps) < MANY_HEAPS:
        return None
    import numpy as np

    try:
        return np.fromiter(heaps, np.int64, len(heaps))
    except OverflowError:
        return None


class SteadyCounts:
    """From heap `start` on, each `lap` adds as many moves that change a value by `total`."""

    def __init__(self, values: Valuation, total: int, start: int, lap: int) -> None:
        self.values, self.total, self.start, self.lap = values, total, start, lap
        self.counted: dict[int, int] = {}

    def literal(self, heap: int) -> int:
        if (count := self.counted.get(heap)) is None:
            values = self.values
            values.budget.check()
            count = values.count_moves_to(heap, values.run(range(heap, heap + 1))[0] ^ self.total)
            if count is None:
                raise Infeasible("the moves can't be counted")
            self.counted[heap] = count
        return count

    def at(self, heap: int) -> int:
        if heap < self.start + 2 * self.lap:
            return self.literal(heap)
        laps, place = divmod(heap - self.start, self.lap)
        first = self.literal(self.start + place)
        return first + laps * (self.literal(self.start + place + self.lap) - first)

    def each(self, heaps: Sequence[int]) -> list[int]:
        start, lap = self.start, self.lap
        if start + lap > len(heaps) // 16 or (numbers := as_array(heaps)) is None:
            return list(map(self.at, heaps))
        import numpy as np

        counts = np.array([*map(self.literal, range(start + 2 * lap))])
        laps = np.maximum(numbers - start, 0) // lap
        places = numbers - laps * lap
        gains = counts[places + lap] - counts[places]
        if int(laps.max()) * int(gains.max()) >> 62:
            laps = laps.astype(object)
        found: list[int] = (counts[places] + laps * gains).tolist()
        return found

    def over(self, span: range) -> int:
        """The sum of the counts of an ascending range."""
        early = span[: length(range(span.start, self.start, span.step))]
        late, classes = span[len(early) :], self.lap // gcd(self.lap, span.step)
        lines = (late[place::classes] for place in range(length(late[:classes])))
        ends = ((self.at(line[0]) + self.at(line[-1])) * length(line) for line in lines)
        return sum(map(self.literal, early)) + sum(ends) // 2
