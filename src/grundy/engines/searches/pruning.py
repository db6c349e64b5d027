"""Search that asks "is the value v?" instead of computing every value.

One option of value v answers no, so most of the tree is never seen (Lemoine and Viennot 2012).
"Is the value 0?" is the outcome, and stops at the first winning move.
"""

from collections.abc import Generator, Iterable, Sized
from itertools import chain, count, islice
from typing import Any

from grundy.core.cells import WINS_AT_ONCE
from grundy.core.method import Method
from grundy.core.options import Parts, Step, expand
from grundy.core.values import INSTANT_WIN, POSITIVE, Value
from grundy.engines.searches.search import POSITION_OPTIONS, CollectorPause, CycleMet, Search

# A question yields the (position, value) questions that it needs, and is sent their answers.
Question = Generator[tuple[Any, int], bool, bool]

_LOOKAHEAD = 256
_OPTION_COST = 10  # in options of the plain search


def _weight(position: Any) -> int:
    """A guess at how hard a position is."""
    if isinstance(position, int):
        return position
    if isinstance(position, tuple):
        return sum(1 + _weight(item) for item in position)
    return len(position) if isinstance(position, Sized) else 0


class Pruning(Method):
    """Shares its exact values, and its allowance, with a plain search."""

    name = "pruned search"

    def __init__(self, search: Search, knows_values: bool) -> None:
        super().__init__(search.game, search.budget)
        self.search = search
        self.knows_values = knows_values
        self.refuted: dict[Any, int] = {}  # the values that a position does not have, as bits
        self.next_look = 0

    def value(self, position: Any) -> Value:
        key = self.search.key(position)
        for value in count():
            if self.leaves((position,), value):
                return value
            if self.search.memo.get(key) == WINS_AT_ONCE:
                return INSTANT_WIN
            if self.search.loopy:
                return self.search.value(position)
            if not self.knows_values:
                break
        return POSITIVE

    def leaves(self, parts: Parts, target: int) -> bool:
        if not self.search.loopy:
            try:
                with CollectorPause():
                    return self.answer(self.sum_is(parts, target))
            except CycleMet:
                pass
        return self.search.leaves(parts, target)

    @property
    def loopy(self) -> bool:  # type: ignore[override]
        return self.search.loopy

    def delay(self, position: Any, step: Step) -> tuple[int, ...]:
        self.search.value(position)
        return self.search.delay(position, step)

    def answer(self, root: Question) -> bool:
        stack: list[tuple[Any, Question]] = [(None, root)]
        asked: set[tuple[Any, int]] = set()
        reply: Any = None
        while stack:
            try:
                question = stack[-1][1].send(reply)
            except StopIteration as finished:
                asked.discard(stack.pop()[0])
                reply = finished.value
                continue
            reply = self.recall(*question)
            if reply is None:
                if question in asked:
                    raise CycleMet
                asked.add(question)
                self.search.depth = len(stack)
                stack.append((question, self.position_is(*question)))
        return bool(reply)

    def recall(self, key: Any, value: int) -> bool | None:
        exact = self.search.recall(key)
        if exact is not None:
            return exact == value
        return False if self.refuted.get(key, 0) >> value & 1 else None

    def position_is(self, key: Any, value: int) -> Question:
        search = self.search
        search.options_seen += 2 * POSITION_OPTIONS
        steps: Iterable[Step] = expand(self.game.options(key))
        if search.splits_seen:
            ahead = list(islice(steps, _LOOKAHEAD))
            steps = chain(sorted(ahead, key=lambda step: self.effort(step, value)), steps)
        reached = False
        for step in steps:
            search.options_seen += _OPTION_COST
            if search.options_seen > self.next_look:
                self.next_look = search.look(search.options_seen)
            if step.wins:
                search.memo[key] = WINS_AT_ONCE
                return False
            if reached := (yield from self.sum_is(step.parts, value)):
                break
        for smaller in range(0 if reached else value):
            if (yield key, smaller):
                return False
        if reached:
            self.refuted[key] = self.refuted.get(key, 0) | 1 << value
        else:
            search.memo[key] = value
            self.refuted.pop(key, None)
        return not reached

    def effort(self, step: Step, value: int) -> int:
        """What is left to learn about an option; negative if it settles the question now."""
        self.search.options_seen += _OPTION_COST
        unknown, rest = self.reduce(step.parts, value)
        if step.wins or (not unknown and rest == 0):
            return -1
        return sum(_weight(part) ** 2 for part in unknown)

    def reduce(self, parts: Parts, value: int) -> tuple[list[Any], int]:
        """The parts without a known value, and the value that they must make: -1 for none."""
        unknown = []
        self.search.splits_seen |= len(parts) > 1
        for key in map(self.search.key, parts):
            exact = self.search.recall(key)
            if exact is None:
                unknown.append(key)
            elif exact == WINS_AT_ONCE:
                return [], -1
            else:
                value ^= exact
        return unknown, value

    def sum_is(self, parts: Parts, value: int) -> Question:
        unknown, value = self.reduce(parts, value)
        if not unknown:
            return value == 0
        if len(unknown) > 1:
            unknown.sort(key=_weight)
        for key in unknown[:-1]:
            exact = 0
            while not (yield key, exact):
                if self.search.memo.get(key) == WINS_AT_ONCE:
                    return False
                if key in self.search.infinite:
                    raise CycleMet
                exact += 1
            value ^= exact
        return (yield unknown[-1], value)
