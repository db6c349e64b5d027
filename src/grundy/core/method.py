"""A method is one way of knowing a game's values: a theorem, a table, a period, a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, cast

from grundy.core.errors import Infeasible
from grundy.core.integers import brief, length
from grundy.core.options import Parts, Step
from grundy.core.values import POSITIVE, Certainty, Value, sum_of

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.core.game import Game
    from grundy.core.period import Period

# The longest range whose heaps are valued one by one.
LONGEST_LISTED_RANGE = 3_000_000


class Method:
    """Values for a position, and for every position that can be reached from it."""

    name: str
    certainty: Certainty = "proved"
    # False where only P and N are known, as 0 and POSITIVE.
    knows_values = True
    # Whether every position of the game is covered, so that no other method is needed.
    total = False
    # Whether play can return to a position, so that winning moves must be put in order.
    loopy = False
    # The period that the values follow, where they do.
    period: Period | None = None
    # How many options may be listed in looking for a move, where the position may have more.
    patience: int | None = None

    def __init__(self, game: Game, budget: Budget) -> None:
        self.game = game
        self.budget = budget

    def covers(self, position: Any) -> bool:
        return True

    def value(self, position: Any) -> Value:
        raise NotImplementedError

    def values(self, positions: Sequence[Any]) -> Sequence[Value]:
        return list(map(self.value, positions))

    def sum_value(self, parts: Parts) -> Value:
        return sum_of(map(self.value, parts))

    def leaves(self, parts: Parts, target: int) -> bool:
        """Whether the sum of `parts` has the value `target`."""
        if not self.knows_values and (target or len(parts) > 1):
            values = [value for part in parts if (value := self.value(part)) != 0]
            if POSITIVE in values and (target or len(values) > 1):
                raise Infeasible(f"{self.name} tells who wins {self.game.name}, but not its values")
        return self.sum_value(parts) == target

    def run(self, span: range) -> Sequence[int]:
        """The values of a short range of heaps, in a game where every heap has one."""
        return cast(Sequence[int], self.values(span))

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """The heaps of an ascending range that have a value, in order."""
        for listed, heap in enumerate(span):
            if not listed % 4096:
                self.budget.check()
                if listed > LONGEST_LISTED_RANGE:
                    raise Infeasible(f"a range of {brief(length(span))} options is too long")
            if self.leaves((heap,), value):
                yield heap

    def count_with(self, value: int, span: range) -> int:
        return sum(1 for _ in self.heaps_with(value, span))

    def delay(self, position: Any, step: Step) -> tuple[int, ...]:
        """A sort key: always playing the winning move with the least key ends the game."""
        return ()

    def reason(self, position: Any) -> str:
        """One sentence on where the value comes from, or none where it is the plain mex."""
        return ""


class Formula(Method):
    """A game's theorem, as its `formula` states it."""

    def __init__(self, game: Game, budget: Budget) -> None:
        super().__init__(game, budget)
        self.name = game.theorem or ""
        self.knows_values = self.total = game.formula_is_total

    def covers(self, position: Any) -> bool:
        return self.total or self.game.formula(position, self.budget) is not None

    def value(self, position: Any) -> Value:
        value = self.game.formula(position, self.budget)
        if value is None:
            raise Infeasible(f"{self.name} does not cover every option")
        return value

    def reason(self, position: Any) -> str:
        return self.game.reason(position)
