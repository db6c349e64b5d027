"""Maximum Nim: take from 1 to f(n), where f(0) = 0 and f rises by at most 1 at a time.

Levine (2006): the value is f(n) where f has just risen, and otherwise that of n - f(n) - 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.ruleset import Ruleset
from grundy.engines.heaps.slopes import FAR, SETTLED, slopes
from grundy.engines.heaps.valuation import HeapValuation
from grundy.ir.arithmetic import ONE, TRUE
from grundy.ir.evaluation import function_of
from grundy.ir.folding import fold
from grundy.ir.heap_moves import HEAP, NATURAL, Reach, first_with
from grundy.ir.nodes import Binary, Compare, Constant, Number

_STEP_WORK = 600
_STEPS_AT_ONCE = 1000


def most_taken(reach: Reach) -> Number:
    """The f of a rule that is Maximum Nim. Raises Infeasible for any other."""
    if len(reach.intervals) == 1:
        (interval,) = reach.intervals
        most = fold(Binary("-", HEAP, interval.low), NATURAL)
        takes_one = fold(Compare("==", Binary("+", interval.high, ONE), HEAP), FAR) == TRUE
        is_plain = not (interval.holes or interval.is_curved) and fold(interval.gate, FAR) == TRUE
        if takes_one and is_plain and set(slopes(most)) <= {0, 1}:
            early = list(map(function_of(most, [HEAP], reach.arrays), range(SETTLED + 1)))
            gentle = early[0] == 0 and all(0 <= b - a <= 1 for a, b in pairwise(early))
            if gentle and all(
                reach.options(n) == [range(n - f, n)] * (f > 0) for n, f in enumerate(early)
            ):
                return most
    raise Infeasible("the rule is not Maximum Nim")


def fraction_taken(reach: Reach) -> int | None:
    """The k of a rule that takes up to n // k. Raises Infeasible unless it is Maximum Nim."""
    match most_taken(reach):
        case Binary("//", top, Constant(parts)) if top == HEAP:
            return parts
    return None


class MaximumNim(HeapValuation):
    method = Evidence("theorem", "the rule is Maximum Nim; Levine's recurrence")
    spells_loops = False

    def __init__(self, game: Ruleset, budget: Budget, reach: Reach, ended: int) -> None:
        super().__init__(game, budget, reach, ended)
        if ended:
            raise Infeasible("the recurrence is for normal play")
        self.most = function_of(most_taken(reach), [HEAP], reach.arrays)
        self.known: dict[int, int] = {}
        self.found: dict[tuple[int, range], int] = {}

    def first_taking(self, amount: int, stop: int) -> int:
        return first_with(lambda heap: self.most(heap) >= amount, 0, stop)

    def landing_at(self, heap: int, stop: int) -> int:
        return first_with(lambda later: later - self.most(later) > heap, heap, stop)

    def value(self, position: int) -> int:
        most, heap = self.most, position
        while position not in self.known:
            self.spend(_STEP_WORK * _STEPS_AT_ONCE)
            # All the steps that keep the amount, at once.
            amount = most(heap)
            heap -= (heap - self.first_taking(amount, heap)) // (amount + 1) * (amount + 1)
            for _ in range(_STEPS_AT_ONCE):
                if not heap or (amount := most(heap)) > most(heap - 1):
                    self.known[position] = most(heap)
                    break
                heap -= amount + 1
        return self.known[position]

    def following(self, value: int, start: int, stop: int) -> int:
        """The first heap from `start` that has a value, or one at least `stop`."""
        most, heap = self.most, self.first_taking(value, stop)
        while heap < start:
            self.spend(2 * _STEP_WORK * _STEPS_AT_ONCE)
            stride = most(heap) + 1
            heap += max(0, self.first_taking(stride, start) - 1 - heap) // stride * stride
            for _ in range(_STEPS_AT_ONCE):
                # The recurrence backwards: the least heap whose step lands here.
                later = heap + most(heap) + 1
                for _ in range(4):
                    if later == (later := heap + most(later) + 1):
                        break
                else:
                    later = self.landing_at(heap, stop)
                if (heap := later) >= start:
                    break
        return heap

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """The span is within a heap's options, which all differ in value."""
        if (value, span) not in self.found:
            self.found[value, span] = self.following(value, span.start, span.stop)
        if (heap := self.found[value, span]) in span:
            yield heap
