"""Outcomes where play need not end: only wins and losses that can be forced in finite time."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import islice

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget, MemoryWatch
from grundy.core.convention import Convention
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import State, Step, distinct, expand
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value

_MOST_OPTIONS = 10_000  # of one position
_POSITION_WORK, _OPTION_WORK = 8000, 2000


class WellFounded(Valuation):
    """Searches breadth first, and passes each settled outcome back at once."""

    knows_values = False

    def __init__(self, game: Ruleset, budget: Budget, convention: Convention) -> None:
        super().__init__(game, budget, Evidence("computation", "a bounded search for a forced end"))
        self.ended, self.allowance = convention.ended, Allowance(budget, 0)
        self.memory = MemoryWatch(budget, "the search")
        # Whether the mover wins, and when that was settled: later than all that it rests on.
        self.settled: dict[State, tuple[bool, int]] = {}
        self.options: dict[State, list[State]] = {}
        self.parents: dict[State, list[State]] = {}
        # How many options are not yet known to be wins for the other player.
        self.open: dict[State, int] = {}

    def allow(self, allowance: Allowance) -> None:
        self.allowance = allowance

    def key(self, position: State) -> State:
        canonical = self.game.space.canonical
        return position if canonical is None else canonical(position)

    def value(self, position: State) -> Value:
        root = self.key(position)
        queue, seen = deque([root]), {root}
        while root not in self.settled:
            if not queue or self.allowance.left <= 0:
                raise Infeasible("a bounded search found no forced end")
            self.budget.check()
            here = queue.popleft()
            if here not in self.options:
                self.visit(here)
            self.allowance.spend(_POSITION_WORK)
            for option in () if here in self.settled else self.options[here]:
                if option not in seen:
                    seen.add(option)
                    queue.append(option)
            if not len(self.options) % 4096:
                self.memory.check()
        return POSITIVE if self.settled[root][0] else 0

    def visit(self, position: State) -> None:
        steps = list(islice(expand(self.game.options(position)), _MOST_OPTIONS + 1))
        self.allowance.spend(_OPTION_WORK * len(steps))
        options = list(dict.fromkeys(self.key(s.parts[0]) for s in steps if len(s.parts) == 1))
        waiting = [option for option in options if option not in self.settled]
        # An option that was not listed, or that is a sum, is never settled.
        unread = len(steps) > _MOST_OPTIONS or any(len(step.parts) > 1 for step in steps)
        self.options[position], self.open[position] = waiting, len(waiting) + unread
        for option in waiting:
            self.parents.setdefault(option, []).append(position)
        if any(map(self.is_winning, steps)):
            self.settle(position, wins=True)
        elif not self.open[position]:
            self.settle(position, wins=bool(self.ended and not steps))

    def is_winning(self, step: Step) -> bool:
        if len(step.parts) != 1:
            return not step.parts
        return not self.settled.get(self.key(step.parts[0]), (True,))[0]

    def settle(self, position: State, *, wins: bool) -> None:
        news = deque([(position, wins)])
        while news:
            position, wins = news.popleft()
            if position not in self.settled:
                self.settled[position] = wins, len(self.settled)
                for parent in self.parents.pop(position, ()):
                    self.open[parent] -= wins
                    if not wins or not self.open[parent]:
                        news.append((parent, not wins))

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        if target:
            raise Infeasible(f"only the outcomes of {self.game.name} are known, not its values")
        self.allowance = self.allowance.part(self.budget.policy.first_work * 4)
        doubtful = []
        for step in distinct(expand(self.game.options(position))):
            if self.is_winning(step):
                yield step
            else:
                doubtful.append(step)
            if len(doubtful) > _MOST_OPTIONS:
                raise Infeasible(f"the position has more than {_MOST_OPTIONS:,} options")
        yield from (step for step in doubtful if self.leaves(step.parts, 0))

    def count_moves_to(self, position: State, target: int) -> int:
        return sum(1 for _ in self.moves_to(position, target))

    def meets_cycles(self, position: State) -> bool:
        return True

    def delay(self, position: State, step: Step) -> tuple[int, ...]:
        known = self.settled.get(self.key(step.parts[0])) if len(step.parts) == 1 else None
        return (known[1],) if known else ()
