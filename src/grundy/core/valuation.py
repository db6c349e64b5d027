"""A valuation is one way of knowing a game's values: a theorem, a table, a period, a search."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, cast

from grundy.core import moves
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief, length
from grundy.core.options import Option, Parts, State, Step
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.unlisted import Each, Unlisted, chunks, thinned
from grundy.core.values import POSITIVE, Value, sum_of

# The longest range whose heaps are valued one by one.
LONGEST_LISTED_RANGE = 3_000_000
# A long range with no period is summed by counting its heaps of each value, up to this one.
MOST_TALLIED = 64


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
    # Whether what was found for a position holds for the smaller ones that are covered.
    holds_below = False
    # Some positions whose values need no work. A negative number stands for none.
    at_hand: Mapping[State, int] = MappingProxyType({})
    # Where a proof has shown every option to be a position that it covers: the cell of each.
    proved_cell: Callable[[State], int | None] | None = None

    def __init__(self, game: Ruleset, budget: Budget, evidence: Evidence) -> None:
        self.game, self.budget, self.evidence = game, budget, evidence

    def allow(self, allowance: Allowance) -> None:
        """Charge any further search to an allowance."""

    @cached_property
    def is_exact(self) -> bool:
        """Whether `value` gives values, and as cheaply as `leaves` tests one."""
        return self.knows_values

    @cached_property
    def shortcuts(self) -> Shortcuts:
        return self.game.offer(Shortcuts) or Shortcuts()

    def has_computed(self, position: State) -> bool:
        """Whether the work for other positions has given this one its value as well."""
        return False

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

    def covered_values(self, positions: Sequence[State]) -> Sequence[Value] | None:
        """The values of some positions, or None unless all are covered."""
        return self.values(positions) if self.total or all(map(self.covers, positions)) else None

    def sum_value(self, parts: Parts) -> Value:
        if isinstance(few := thinned(parts), Unlisted):
            return sum_of(
                self.box_value(t) if type(t) is Each else self.value(t) for t in few.terms
            )
        return sum_of(map(self.value, few))

    def box_value(self, box: Each) -> Value:
        """The value of the sum of a box's cells. Override this where they need not be visited."""
        if not self.knows_values:
            raise Infeasible(f"only the outcomes of {self.game.name} are known, not its values")
        if len(box.sides) == 1:
            span = moves.ascending(box.sides[0])
            if self.period is not None and (value := self.period.xor_over(span)) is not None:
                return value
            if box.size > LONGEST_LISTED_RANGE and (value := self._tallied(span)) is not None:
                return value
        if box.size > LONGEST_LISTED_RANGE:
            raise Infeasible(
                f"the values of {box!r:.80} have no known closed form, and are too many to add"
            )
        total: Value = 0
        for chunk in chunks(box.listed()):
            self.budget.check()
            if (values := self.covered_values(chunk)) is None:
                raise Infeasible(f"{self.evidence.source} does not cover all of {box!r:.80}")
            total = sum_of([total, *values])
        return total

    def _tallied(self, span: range) -> int | None:
        if type(self).count_with is Valuation.count_with:
            return None
        total, left = 0, length(span)
        for value in range(MOST_TALLIED):
            count = self.count_with(value, span)
            total, left = total ^ count % 2 * value, left - count
            if not left:
                return total
        return None

    def leaves(self, parts: Parts, target: int) -> bool:
        """Whether the sum of `parts` has the value `target`."""
        if type(parts) is tuple and len(parts) == 1 and self.knows_values:
            return self.value(parts[0]) == target
        parts = cast(Parts, thinned(parts))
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
        if (steps := self.shortcuts.moves_to(position, target, self)) is not None:
            return iter(steps)
        return (self.game.offer(MoveFinder) or LITERALLY).moves_to(position, target, self)

    def count_moves_to(self, position: State, target: int) -> int | None:
        """How many moves `moves_to` gives, or None where they can't be counted."""
        if (count := self.shortcuts.count(position, target, self)) is not None:
            return count
        return (self.game.offer(MoveFinder) or LITERALLY).count(position, target, self)

    def winning_counts(self, positions: Sequence[State], total: int) -> Sequence[int] | None:
        """A shortcut to each component's number of winning moves in a sum of value `total`."""
        return self.shortcuts.winning_counts(positions, total, self)

    def winning_count_in(self, span: range, total: int) -> int | None:
        """The sum of `winning_counts` over any ascending range, if it has a closed form."""
        return None

    def winning_count_in_box(self, box: Each, total: int) -> int | None:
        """The same over a box of several sides, if its cells need not be visited."""
        return None

    def hopeful_places(self, box: Each, total: int) -> Iterator[int] | None:
        """The places in such a box that may have a winning move, if others can be passed over."""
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


class Shortcuts:
    """Quick ways that a game may offer for the components of a long sum. Each may give None."""

    def moves_to(self, position: State, target: int, values: Valuation) -> list[Step] | None:
        return None

    def count(self, position: State, target: int, values: Valuation) -> int | None:
        steps = self.moves_to(position, target, values)
        return None if steps is None else len(steps)

    def winning_counts(
        self, positions: Sequence[State], total: int, values: Valuation, /
    ) -> Sequence[int] | None:
        return None

    def short_list(self, position: State, values: Valuation) -> list[Option] | None:
        """All the options, where they are few."""
        return None

    def steady_from(self, period: Period) -> tuple[int, int] | None:
        """A heap and a lap: from there, each lap adds equally many moves to any one value.

        The period has no saltus, and the lap is a multiple of it.
        """
        return None
