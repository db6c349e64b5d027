"""Counts for games in which binary columns decide: Nim, staircase Nim and Moore's game."""

from collections import Counter
from collections.abc import Iterable

from grundy.core.budget import Budget
from grundy.engines.counting.columns import BalancedRows, Kind
from grundy.engines.counting.offers import Columns
from grundy.engines.counting.work import long_work
from grundy.planning.sizes import Box
from grundy.questions.counting.selection import Tally


def by_columns(columns: Columns, boxes: Iterable[Box], total: int | None, budget: Budget) -> Tally:
    """The rows of all the boxes."""
    work = long_work(budget, "so many heaps with these bounds are too much work")
    rows, losing, every = BalancedRows(columns.modulus, total, work), 0, 0
    for box in boxes:
        work.spend(2000 * len(box))
        counted = range(len(box))[columns.heaps]
        losing += rows.count(Counter(Kind(s[0], s[-1], i in counted) for i, s in enumerate(box)))
        every += rows.count(Counter(Kind(side[0], side[-1], False) for side in box))
    return Tally(losing, every - losing)
