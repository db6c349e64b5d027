"""Counts from a sweep of the outcomes, which is never kept as a table."""

from collections.abc import Iterator, Sequence

import numpy as np

from grundy.core.budget import Budget
from grundy.engines.arrays import Array
from grundy.engines.counting.arrays import Places, holding, summed
from grundy.engines.rules.outcomes.rows import OutcomeSweep, Rows
from grundy.ir.arithmetic import ONE, is_total
from grundy.ir.cases import extreme, limit, mentions
from grundy.ir.nodes import And, Binary, Condition, Constant, Number
from grundy.ir.terms import conjuncts
from grundy.laws.law import coordinates
from grundy.planning.sizes import Box
from grundy.questions.counting.listing import Chunk, Listing, failing_as_input
from grundy.questions.counting.selection import Selection, Tally

_CELLS_AT_ONCE = 1 << 18


class Swept(Listing):
    def __init__(self, sweep: OutcomeSweep, budget: Budget) -> None:
        super().__init__("outcomes", budget)
        self.sweep = sweep

    def rows(self, box: Box) -> Iterator[Rows]:
        return self.sweep.rows(_corner(box), self.budget)

    def tally(self, selection: Selection) -> Tally:
        """Only the P-positions are listed, if the condition picks an interval of each row."""
        box, where, addend = selection
        if self.sweep.has_gaps or (interval := _interval(where, box)) is None:
            return super().tally(selection)
        applies, length = interval
        losing = cells = total = 0
        for rows in self.rows(box):
            heads = _named(rows.heads(_corner(box), box)[1], box)
            places = _named(rows.positions(_corner(box), box), box)
            with failing_as_input():
                cells += summed(length, _meeting(applies, heads))
                losing += summed(ONE, met := _meeting(where, places))
                total += 0 if addend is None else summed(addend, met)
        return Tally(losing, cells - losing, total)

    def chunks(self, box: Box) -> Iterator[Chunk]:
        side = box[-1]
        at_once = max(1, _CELLS_AT_ONCE // len(side))
        for rows in self.rows(box):
            for start in range(0, len(rows.losing), at_once):
                self.budget.check()
                few = rows.part(start, at_once)
                inside, heads = few.heads(_corner(box), box)

                def locate(heads: tuple[Array, ...] = heads) -> Places:
                    last = np.tile(np.arange(side.start, side.stop), len(heads[0]))
                    return _named([*(x.repeat(len(side)) for x in heads), last], box)

                if inside.any():
                    yield locate, few.cells(inside, side).reshape(-1)


def _corner(box: Box) -> tuple[int, ...]:
    return tuple(side.stop for side in box)


def _named(arrays: Sequence[Array], box: Box) -> Places:
    return dict(zip(coordinates(len(box)), arrays, strict=False))


def _meeting(condition: Condition, places: Places) -> Places:
    if not len(next(iter(places.values()))):
        return places
    kept = holding(condition, places)
    return {x: each[kept] for x, each in places.items()}


def _interval(where: Condition, box: Box) -> tuple[Condition, Number] | None:
    """The rows in which a condition may hold, and at how many cells, if those are an interval."""
    last, side = coordinates(len(box))[-1], box[-1]
    if not is_total(where):
        return None
    tests = conjuncts(where)
    ends = [limit(test, last) for test in tests if mentions(test, last)]
    if None in ends:
        return None
    known = [(False, Constant(side.start)), (True, Constant(side.stop - 1)), *filter(None, ends)]
    low, high = (
        extreme(not top, (n for above, n in known if above == top)) for top in (False, True)
    )
    length = Binary("max", Constant(0), Binary("+", Binary("-", high, low), Constant(1)))
    return And(tuple(test for test in tests if not mentions(test, last))), length
