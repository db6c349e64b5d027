"""Runs of equal cells whose ends grow geometrically or as a polynomial."""

from itertools import cycle
from operator import eq

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.moves import intersect
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import K, any_of, compare, plus
from grundy.ir.nodes import Condition, Number
from grundy.laws.growth import MOST_LISTED, Growth, fit_growth
from grundy.laws.law import Law, N
from grundy.laws.strips import Strip


def find_runs(cells: Array, of: Quantity) -> Law | None:
    starts = np.flatnonzero(cells[1:] != cells[:-1]) + 1
    if not 3 <= len(starts) <= 8 * len(cells) ** 0.5:
        return None
    fitted = len(cells) // 4
    levels = _fit_levels(cells[[0, *starts]].tolist(), 1 + int((starts < fitted).sum()))
    if levels is None:
        return None
    growths = [
        (fit_growth((starts - back).tolist(), fitted, len(cells) - back), back) for back in (1, 0)
    ]
    found = (Runs(growth, back, levels) for growth, back in growths if growth is not None)
    laws = (runs.law(of) for runs in found)
    return min(laws, key=lambda law: len(law.formula()), default=None)


def _fit_levels(levels: list[int], fitted: int) -> Strip | None:
    """The cell of each run in turn: a short period, perhaps rising."""
    for size in range(1, min(fitted, 10) + 1):
        for period in range(1, size + 1):
            for rising in False, True:
                early = size - period * (1 + rising)
                if early < 0 or len(levels) < size + 2:
                    continue
                firsts = range(early, early + period)
                slopes = [levels[run + period] - levels[run] if rising else 0 for run in firsts]
                rises = (
                    after - before
                    for before, after in zip(levels[early:], levels[early + period :], strict=False)
                )
                if min(slopes) >= 0 and all(map(eq, rises, cycle(slopes))):
                    return Strip(levels[: early + period], early, slopes)
    return None


class Runs:
    """A new run starts `back` heaps after each term of `marks`. `levels` has the cell of each."""

    def __init__(self, marks: Growth, back: int, levels: Strip) -> None:
        self.marks, self.back, self.strip = marks, back, levels
        self.levels = Law("levels", "values", levels.term(N, "values"), counter=levels.count_with)

    def law(self, of: Quantity) -> Law:
        run = terms.Rank(self.marks.early, self.marks.rising, plus(N, 1 - self.back))
        term = self.intervals() if of == "outcomes" else None
        return Law("runs", of, term or self.strip.term(run, of), counter=self.count_with)

    def intervals(self) -> Number | None:
        """The outcomes as intervals of P, if these run from one strand to the other."""
        early, strands = len(self.marks.early), self.marks.strands
        cells = [self.levels(run) for run in range(early + 3)]
        if (len(strands), len(self.strip.slopes)) != (2, 2) or self.strip.preperiod > early + 1:
            return None
        if set(cells[-2:]) != {P_CELL, N_CELL} or not set(cells) <= {NO_POSITION, P_CELL, N_CELL}:
            return None
        low, high = self.marks.rising
        if cells[early + 1] != P_CELL:
            low, high = high, strands[0].term(plus(K, 1))
        above = compare(low, "<" if self.back else "<=", N)
        losing = terms.Some((above, compare(N, "<=" if self.back else "<", high)))

        def before(cell: int) -> Condition:
            runs = (self.heaps_of(run) for run in range(early + 1) if cells[run] == cell)
            return any_of(terms.one_of(N, heaps) for heaps in runs)

        return terms.unless(before(NO_POSITION), terms.losing_if(any_of([before(P_CELL), losing])))

    def heaps_of(self, run: int) -> range:
        start = self.marks.term(run - 1) + self.back if run else 0
        return range(start, self.marks.term(run) + self.back)

    def count_with(self, cell: int, span: range) -> int:
        first, last = (
            self.marks.rank(heap + 1 - self.back) for heap in (span.start, span.stop - 1)
        )
        runs = range(first, last + 1)
        if self.levels.count_with(cell, runs) > MOST_LISTED:
            raise Infeasible("this law can't be searched over so many runs")
        found = self.levels.heaps_with(cell, runs)
        return sum(length(intersect(span, self.heaps_of(run))) for run in found)
