"""Runs of equal cells whose ends grow geometrically or as a polynomial."""

from typing import Any

import numpy as np

from grundy.core.cells import P_CELL
from grundy.core.errors import Infeasible
from grundy.core.finding import intersect
from grundy.core.integers import length
from grundy.core.values import Quantity
from grundy.laws.growth import Growth, fit_growth
from grundy.laws.law import Law, Program
from grundy.laws.linear import Linear, with_strips
from grundy.laws.sparse import MOST_LISTED
from grundy.laws.words import listing, say


def find_runs(cells: Any, of: Quantity) -> Law | None:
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
    laws = [Runs(growth, back, levels) for growth, back in growths if growth is not None]
    return min(laws, key=lambda law: len(law.formula(of)), default=None)


def _fit_levels(levels: list[int], fitted: int) -> Linear | None:
    """The cell of each run in turn: a short period, perhaps rising."""
    for size in range(1, min(fitted, 10) + 1):
        for period in range(1, size + 1):
            for rising in False, True:
                early = size - period * (1 + rising)
                if early < 0 or len(levels) < size + 2:
                    continue
                firsts = range(early, early + period)
                slopes = [levels[run + period] - levels[run] if rising else 0 for run in firsts]
                law = Linear(levels[: early + period], early, slopes)
                if min(slopes) >= 0 and list(map(law.at, range(len(levels)))) == levels:
                    return law
    return None


class Runs(Law):
    """A new run starts `back` heaps after each term of `marks`."""

    kind = "runs"

    def __init__(self, marks: Growth, back: int, levels: Linear) -> None:
        self.marks, self.back, self.levels = marks, back, levels

    def at(self, position: int) -> int:
        return self.levels.at(self.marks.rank(position - self.back))

    def heaps_of(self, run: int) -> range:
        start = self.marks.term(run - 1) + self.back if run else 0
        return range(start, self.marks.term(run) + self.back)

    def count_with(self, cell: int, span: range) -> int:
        first, last = (self.marks.rank(heap - self.back) for heap in (span.start, span.stop - 1))
        runs = range(first, last + 1)
        if self.levels.count_with(cell, runs) > MOST_LISTED:
            raise Infeasible("this law can't be searched over so many runs")
        found = self.levels.heaps_with(cell, runs)
        return sum(length(intersect(span, self.heaps_of(run))) for run in found)

    def formula(self, of: Quantity) -> str:
        levels, marks = self.levels, self.marks
        early, strands = len(marks.early), [strand.formula() for strand in marks.strands]
        alternates = len(levels.slopes) == 2 and levels.preperiod <= early + 1
        before = [self.heaps_of(run) for run in range(early + 1) if levels.at(run) == P_CELL]
        if (
            of == "outcomes"
            and alternates
            and len(strands) == 2
            and all(strand.is_closed for strand in marks.strands)
        ):
            if levels.at(early + 1) != P_CELL:
                strands = [
                    strands[1],
                    strands[0].replace("(k+1)", "(k+2)")
                    if "(k+1)" in strands[0]
                    else strands[0].replace("k", "(k+1)"),
                ]
            between = "{} < n ≤ {}" if self.back else "{} ≤ n < {}"
            spans = [f"n = {s[0]}" if len(s) == 1 else f"{s[0]} ≤ n ≤ {s[-1]}" for s in before]
            return f"P iff {' or '.join([*spans, between.format(*strands)])} for some k ≥ 0"
        shown = range(len(levels.values) + max(2, len(levels.slopes)))
        cells = listing(say(levels.at(run), of) for run in shown)
        return f"runs of {cells}, ... that {'end' if self.back else 'change'} at {marks.formula()}"

    def program(self) -> Program:
        ranks = self.marks.program(f"\ndef law(n):\n    return strip(0, rank(n - {self.back}))\n")
        functions, constants = with_strips([self.levels], ranks.functions)
        return Program(functions, constants | ranks.constants)
