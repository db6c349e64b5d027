"""Bounded steps and a few divisions, as in Sopena's i-Mark.

A value is at most the number of options. So every possible start is run from some way below the
heap, with the quotients valued in the same way. Once all the runs agree, the value is exact.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.ruleset import Ruleset
from grundy.engines.heaps.valuation import HeapValuation
from grundy.ir.heap_moves import HEAP, Reach, never
from grundy.ir.nodes import And, Compare
from grundy.ir.regularity import Regularity
from grundy.ir.terms import difference

_LONGEST_STEP = 64
# Over all the runs towards one heap.
_MOST_STATES = 10_000
_DEEPEST = 250
_HEAP_WORK, _STATE_WORK = 6000, 2500
# The last values, where None is one that no move has yet read.
_Window = tuple[int | None, ...]


class Forgetful(HeapValuation):
    method = Evidence("computation", "every possible start below the heap gives this value")

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        self.width = 1
        for interval in reach.intervals:
            step = difference(HEAP, interval.low)
            several = And((interval.gate, Compare("<", interval.low, interval.high)))
            if not (never(several, reach.arrays) and never(interval.strays, reach.arrays)):
                raise Infeasible("a move may not leave one smaller heap")
            if not step.weights and step.constant <= _LONGEST_STEP:
                self.width = max(self.width, step.constant)
            elif any(
                band.slope >= 1 for band in Regularity(HEAP, reach.arrays).bands(interval.low)
            ):
                raise Infeasible("a move is neither a short step nor a division")
        self.known: dict[int, int] = {}

    def value(self, position: int) -> int:
        return self.exact(position, 0)

    def exact(self, heap: int, depth: int) -> int:
        run = states = 0
        while heap not in self.known:
            if depth > _DEEPEST:
                raise Infeasible("the heap is too many divisions from the end")
            states = self.follow(max(0, heap - run), heap, depth, states)
            run = 2 * run + self.width
        return self.known[heap]

    def follow(self, start: int, last: int, depth: int, states: int) -> int:
        """Run every start, and keep each value on which they agree. Counts on from `states`."""
        width = self.width
        windows: set[_Window] = {tuple(map(self.known.get, range(start - width, start)))}
        for heap in range(start, last + 1):
            options = [span.start for span in self.reach.options(heap)]
            steps = {heap - left for left in options if heap - left <= width}
            far = set()
            for left in options:
                if heap - left > width:
                    far.add(self.exact(left, depth + 1))
            following: set[_Window] = set()
            for window in windows:
                for filled in self.guesses(window, steps, heap):
                    self.spend(_STATE_WORK)
                    value = self.mex(far | {filled[-step] or 0 for step in steps})
                    if self.known.get(heap, value) == value:
                        following.add((*filled[1:], value))
                    if (states := states + 1) > _MOST_STATES:
                        raise Infeasible("the game does not forget how it began")
            self.spend(_HEAP_WORK)
            windows = following
            if len(values := {window[-1] or 0 for window in windows}) == 1:
                self.known[heap] = values.pop()
        return states

    def guesses(self, window: _Window, steps: set[int], heap: int) -> Iterator[_Window]:
        """A window with each possible value in the places that the steps read."""
        choices: list[range | list[int | None]] = [[value] for value in window]
        for step in steps:
            if window[-step] is None:
                choices[-step] = range(max(self.ended, len(self.reach.options(heap - step))) + 1)
        return product(*choices)
