"""A valuation is one way of knowing a game's values: a theorem, a table, a period, a search."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import ClassVar, cast

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief, length
from grundy.core.options import Parts, State, Step
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.values import POSITIVE, Value, sum_of

# The longest range whose heaps are valued one by one.
LONGEST_LISTED_RANGE = 3_000_000


class Valuation:
    """Values for a position, and for every position that can be reached from it."""

    # False where only P and N are known, as 0 and POSITIVE.
    knows_values = True
    # Whether every position of the game has its value, so that nothing else is needed.
    total = False
    # The period that the values follow, where they do.
    period: Period | None = None
    # How many options may be listed in looking for a move, where the position may have more.
    patience: int | None = None

    def __init__(self, game: Ruleset, budget: Budget, evidence: Evidence) -> None:
        self.game, self.budget, self.evidence = game, budget, evidence

    def allow(self, allowance: Allowance) -> None:
        """Charge any further search to an allowance."""

    def covers(self, position: State) -> bool:
        return True

    def value(self, position: State) -> Value:
        raise NotImplementedError

    def values(self, positions: Sequence[State]) -> Sequence[Value]:
        found: list[Value] = []
        for start in range(0, len(positions), 256):
            self.budget.check()
            found += map(self.value, positions[start : start + 256])
        return found

    def sum_value(self, parts: Parts) -> Value:
        return sum_of(map(self.value, parts))

    def leaves(self, parts: Parts, target: int) -> bool:
        """Whether the sum of `parts` has the value `target`."""
        if not self.knows_values and (target or len(parts) > 1):
            values = [value for part in parts if (value := self.value(part)) != 0]
            if POSITIVE in values and (target or len(values) > 1):
                raise Infeasible(f"only the outcomes of {self.game.name} are known, not its values")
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

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        """Lazily, each distinct move that leaves the value `target` or wins at once."""
        return (self.game.offer(MoveFinder) or LITERALLY).moves_to(position, target, self)

    def count_moves_to(self, position: State, target: int) -> int | None:
        """How many moves `moves_to` gives, or None where they can't be counted."""
        return (self.game.offer(MoveFinder) or LITERALLY).count(position, target, self)

    def winning_counts(self, positions: Parts, total: int) -> Sequence[int] | None:
        """A shortcut to each component's number of winning moves in a sum of value `total`."""
        return None

    def meets_cycles(self, position: State) -> bool:
        """Whether play can go round in circles, so that winning moves must be put in order."""
        return False

    def delay(self, position: State, step: Step) -> tuple[int, ...]:
        """A sort key: always playing the winning move with the least key ends the game."""
        return ()

    def argument(self) -> list[str]:
        """The sentences of the machine's proof, where the values rest on one."""
        return []

    def reason(self, position: State) -> str:
        """One sentence on where the value comes from, or none where it is the plain mex."""
        return ""


class Theorem(Valuation):
    """Values from a formula. One that tells only who wins clears `knows_values` and `total`."""

    name: ClassVar[str]
    total = True

    def __init__(self, game: Ruleset, budget: Budget) -> None:
        super().__init__(game, budget, Evidence("theorem", self.name))

    def count_moves_to(self, position: State, target: int) -> int | None:
        return sum(1 for _ in self.moves_to(position, target))


class MoveFinder:
    """Finds moves by going through the options. A game may offer a subclass that knows better."""

    def moves_to(self, position: State, target: int, values: Valuation) -> Iterator[Step]:
        options = patient_options(values.game, position, values.patience)
        return moves.moves_to(options, target, values)

    def count(self, position: State, target: int, values: Valuation) -> int:
        options = patient_options(values.game, position, values.patience)
        return moves.count_moves_to(options, target, values)


LITERALLY = MoveFinder()
