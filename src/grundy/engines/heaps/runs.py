"""Moves to intervals whose ends never fall as the heap grows, and stay well below it.

The value can change only where an end passes into another run of equal values, or a guard
changes. So whole runs are found by bisection.
"""

from __future__ import annotations

from bisect import bisect_left

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.engines.heaps.slopes import SETTLED, slopes
from grundy.engines.heaps.valuation import Piecewise
from grundy.ir.heap_moves import BOTH_NATURAL, HEAP, NATURAL, Reach, first_with
from grundy.ir.regularity import Regularity

# Past this many pieces, the values do not come in runs.
_MOST_PIECES = 2000
_INTERVAL_WORK, _CURVE_WORK, _PIECE_WORK = 3000, 40_000, 30


class Runs(Piecewise):
    method = Evidence("computation", "runs of equal values, found by bisection")

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        regularity = Regularity(HEAP, reach.arrays)
        for interval in reach.intervals:
            regularity.read(interval.gate)
            # An end that keeps pace with the heap never lets a run be skipped.
            closes = NATURAL.given([interval.gate]).bounds(HEAP)[1] is not None
            least = (0, 1) if interval.is_curved or closes else (0,)
            below, above = (BOTH_NATURAL.truth_trend(curve, HEAP, 1) for curve in interval[4:])
            curves_rise = below is not None and above is not None and below <= 0 <= above
            ends_rise = slopes(interval.low)[0] >= 0 and slopes(interval.high)[0] in least
            if interval.holes or regularity.period > 1 or not (curves_rise and ends_rise):
                raise Infeasible("the options do not rise with the heap")
        self.changes = sorted(regularity.exceptions)
        self.work = sum(_CURVE_WORK if i.is_curved else _INTERVAL_WORK for i in reach.intervals)

    def extend(self, last: int) -> None:
        heap = self.known
        self.spend(self.work + _PIECE_WORK * len(self.pieces))
        if len(self.pieces) > _MOST_PIECES:
            raise Infeasible("the values do not come in long runs")
        met = (
            self.pieces[self.place(s[0]) : self.place(s[-1]) + 1] for s in self.reach.options(heap)
        )
        value = self.mex({piece.values[0] for pieces in met for piece in pieces})
        stop, place = heap + 1, bisect_left(self.changes, heap)
        if heap >= SETTLED:
            limit, ends, size = (
                min([last + 1, *self.changes[place : place + 1]]),
                self.reach.ends(heap),
                1,
            )
            while heap + size < limit and self.is_alike(ends, heap + size):
                stop, size = heap + size + 1, 2 * size
            limit = max(stop, min(limit, heap + size))
            stop = first_with(lambda later: not self.is_alike(ends, later), stop, limit)
        if self.pieces and self.pieces[-1].values[0] == value:
            self.known = stop
        else:
            self.add(Period([value], 0, 1), stop)

    def is_alike(self, first: list[tuple[int, int] | None], later: int) -> bool:
        """Whether every heap from the next unknown one to `later` reaches the same runs."""
        self.spend(self.work)
        for interval, old, new in zip(
            self.reach.intervals, first, self.reach.ends(later), strict=True
        ):
            if old is None or new is None or old[0] > new[1]:
                continue  # it is empty throughout
            never_empty = new[0] <= old[1] or (
                interval.low == interval.high and not interval.is_curved
            )
            same_runs = all(self.place(a) == self.place(b) for a, b in zip(old, new, strict=True))
            if not (never_empty and same_runs and new[1] < self.known):
                return False
        return True
