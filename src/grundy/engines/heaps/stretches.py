"""Bounded steps whose guards are periodic, except at finitely many heaps.

Between exceptions the last few values and the phase decide the next, so a state that recurs
starts a period, which lasts to the next exception.
"""

from __future__ import annotations

from bisect import bisect_left
from math import floor

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import length
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.engines.heaps.valuation import Piecewise
from grundy.ir.evaluation import function_of
from grundy.ir.heap_moves import HEAP, Reach
from grundy.ir.nodes import Binary, Or
from grundy.ir.regularity import Regularity

_LONGEST_STEP = 1024
_LONGEST_ORBIT = 300_000
_MOST_OPTIONS = 100_000  # of an exception
_HEAP_WORK, _OPTION_WORK = 3000, 300
# The amounts that may be taken at each phase.
_Steps = tuple[tuple[int, ...], ...]


class Stretches(Piecewise):
    method = Evidence("computation", "a period in each stretch between the rule's exceptions")

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        regularity, far = Regularity(HEAP, reach.arrays), []
        for interval in reach.intervals:
            regularity.read(interval.gate)
            ends = interval.low, interval.high, *interval.holes
            bands = [band for end in ends for band in regularity.bands(Binary("-", HEAP, end))]
            if interval.is_curved or any(b.slope or floor(b.high) > _LONGEST_STEP for b in bands):
                far.append(interval.gate)
        self.goes_far = function_of(Or(tuple(far)), [HEAP], reach.arrays)
        self.phases, self.exceptions = regularity.period, sorted(regularity.exceptions)
        self.orbits: dict[tuple[_Steps, tuple[int, ...]], Period] = {}

    def extend(self, last: int) -> None:
        start, exceptions = self.known, self.exceptions
        place = bisect_left(exceptions, start)
        stop = min([last + 1, *exceptions[place : place + 1]])
        if stop - start <= self.phases:
            spans = self.reach.options(start)
            if (count := sum(map(length, spans))) > _MOST_OPTIONS:
                raise Infeasible("a heap has too many options")
            self.spend(_HEAP_WORK + count * 2 * _OPTION_WORK)
            value = self.mex({self.value(heap) for span in spans for heap in span})
            self.add(Period([value], 0, 1), start + 1)
            return
        lap = range(start, start + self.phases)
        self.spend(_HEAP_WORK * len(lap))
        if any(map(self.goes_far, lap)):
            raise Infeasible("the steps are not bounded")
        steps = tuple(tuple(n - h for span in self.reach.options(n) for h in span) for n in lap)
        width = max((step for phase in steps for step in phase), default=1)
        # No step reads before heap 0, so what stands there is of no account.
        window = tuple(self.value(h) if h >= 0 else 0 for h in range(start - width, start))
        self.add(self.orbits.get((steps, window)) or self.orbit(steps, window, stop - start), stop)

    def orbit(self, steps: _Steps, window: tuple[int, ...], needed: int) -> Period:
        """The values that follow a window, of which only the first `needed` may be read."""
        values, width = list(window), len(window)
        work = sum(_OPTION_WORK * (len(phase) + 2) for phase in steps) + 10 * width
        # Brent's search for a cycle, which keeps one state.
        mark, marked = values[:], 0
        while (done := len(values) - width) < needed:
            if done > marked and values[-width:] == mark:
                self.orbits[steps, window] = Period(values[width:], marked, done - marked)
                return self.orbits[steps, window]
            if done > 2 * marked:
                mark, marked = values[-width:], done
            if done > _LONGEST_ORBIT:
                raise Infeasible("a stretch has no short period")
            self.spend(work)
            for phase in steps:
                values.append(self.mex({values[-step] for step in phase}))
        return Period(values[width:], 0, done)
