"""Nim, except at finitely many heaps.

A heap that reaches every smaller one has a value that none of them has, so values first appear
in order. An exception either has the next new value too, or repeats an old one.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.engines.heaps.valuation import HeapValuation
from grundy.ir.arithmetic import ONE, ZERO
from grundy.ir.folding import fold, negated
from grundy.ir.heap_moves import HEAP, NATURAL, Interval, Reach
from grundy.ir.nodes import And, Binary, Compare, Condition, Or
from grundy.ir.regularity import where

_MOST_EXCEPTIONS = 3_000_000
_HEAP_WORK, _VALUE_WORK = 8000, 500


def _is_whole(interval: Interval) -> Condition:
    outside = (Or((Compare("<", h, ZERO), Compare(">=", h, HEAP))) for h in interval.holes)
    ends = Compare("==", interval.low, ZERO), Compare("==", Binary("+", interval.high, ONE), HEAP)
    return And((interval.gate, *ends, *outside))


class AlmostNim(HeapValuation):
    method = Evidence("computation", "Nim in each stretch between the rule's exceptions")

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        if ended:
            raise Infeasible("the method is for normal play")
        whole = Or(tuple(_is_whole(each) for each in reach.intervals if not each.is_curved))
        unusual = fold(Or((negated(whole), *(each.strays for each in reach.intervals))), NATURAL)
        self.exceptions: list[int] = []
        for start, stop in where(unusual, HEAP, reach.arrays):
            if stop is None or len(self.exceptions) + stop - start > _MOST_EXCEPTIONS:
                raise Infeasible("the rule is not Nim at almost every heap")
            self.exceptions += range(start, stop)
        self.exceptions.reverse()  # those that are still to be valued, with the next one last
        # The heaps that repeat a value, in order, and how many values had appeared before each.
        self.repeats: list[int] = []
        self.appeared: list[int] = []
        self.repeated: dict[int, int] = {}
        self.holders: defaultdict[int, list[int]] = defaultdict(list)

    def new_values(self, stop: int) -> int:
        """How many values the heaps below `stop` have."""
        return stop - bisect_right(self.repeats, stop - 1)

    def has_computed(self, position: State) -> bool:
        return type(position) is int and (not self.exceptions or position < self.exceptions[-1])

    def value(self, position: int) -> int:
        while self.exceptions and self.exceptions[-1] <= position:
            heap = self.exceptions[-1]
            if (value := self.old_value(heap)) is not None:
                self.appeared.append(self.new_values(heap))
                self.repeats.append(heap)
                self.repeated[heap] = value
                self.holders[value].append(heap)
            self.exceptions.pop()
        return self.repeated[position] if position in self.repeated else self.new_values(position)

    def old_value(self, heap: int) -> int | None:
        """The least value whose every heap lies in a gap between the options."""
        self.spend(_HEAP_WORK)
        spans, start = sorted(self.reach.options(heap), key=lambda span: span.start), 0
        for following in *spans, range(heap, heap):
            for value in range(self.new_values(start), self.new_values(following.start)):
                self.spend(_VALUE_WORK)
                if not any(h in span for h in self.holders.get(value, ()) for span in spans):
                    return value
            start = max(start, following.stop)
        return None

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        first = value + bisect_right(self.appeared, value)
        return (heap for heap in [first, *self.holders.get(value, ())] if heap in span)
