"""A sum whose components are valued, and the moves that follow from their values."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, islice
from typing import NamedTuple

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible, OutOfReach
from grundy.core.evidence import Evidence
from grundy.core.options import WIN, Parts, State, Step, distinct, expand, unlabel
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import (
    INSTANT_WIN,
    POSITIVE,
    Outcome,
    Value,
    add_values,
    outcome_of,
)

_MOST_SCANNED = 100_000


class Group(NamedTuple):
    """Components of one game, with a valuation and a value for each."""

    game: Ruleset
    positions: Parts
    valuations: Sequence[Valuation]
    values: Sequence[Value]


class Part(NamedTuple):
    """One component."""

    place: int
    game: Ruleset
    position: State
    valuation: Valuation
    value: Value


class Verdict(NamedTuple):
    """What a way of adding components makes of them."""

    outcome: Outcome
    value: int | None
    # What the rest of the sum is worth to a component of a given value: a winning move matches it.
    rest: Callable[[Value], Value]
    # The nim-sum, where a winning move simply makes it 0.
    nim_sum: int | None = None
    # Whether the sum was searched as one position, so that its components have no values.
    whole: bool = False


class Analysis:
    """A sum whose components are valued. It holds only while its valuations are in good order."""

    def __init__(
        self,
        position: Position,
        groups: list[Group],
        verdict: Verdict,
        evidence: frozenset[Evidence],
    ) -> None:
        self.position, self.groups, self.verdict = position, groups, verdict
        self.evidence = evidence

    @cached_property
    def valuations(self) -> list[Valuation]:
        lists = (group.valuations for group in self.groups)
        return [*dict.fromkeys(chain(*(v[:1] if v.count(v[0]) == len(v) else v for v in lists)))]

    def allow(self, allowance: Allowance) -> None:
        for valuation in self.valuations[: 1 if self.verdict.whole else None]:
            valuation.allow(allowance)

    def parts(self, chosen: Sequence[Sequence[int] | None] | None = None) -> Iterator[Part]:
        first = 0
        for number, (game, positions, valuations, values) in enumerate(self.groups):
            places, mask = range(len(positions)), chosen[number] if chosen else None
            for n in places if mask is None else compress(places, mask):
                valuations[n].budget.check()
                yield Part(first + n, game, positions[n], valuations[n], values[n])
            first += len(positions)

    @cached_property
    def shortcuts(self) -> list[Sequence[int] | None]:
        total = self.verdict.nim_sum
        return [
            group.valuations[0].winning_counts(group.positions, total) if total else None
            for group in self.groups
        ]

    @cached_property
    def has_cycles(self) -> bool:
        """Whether play can go round in circles. Each valuation is asked once, for all its parts."""
        unasked = set(self.valuations)
        for part in self.parts():
            if part.valuation in unasked and part.valuation.meets_cycles(part.position):
                return True
            unasked.discard(part.valuation)
            if not unasked:
                break
        return False

    def winning_moves(self) -> Iterator[Move]:
        if self.verdict.outcome != "N":
            return
        shortfall: Infeasible | None = None
        delayed: list[tuple[tuple[int, ...], Move]] = []
        found, ordered = False, self.has_cycles
        # Any other winning move may keep the win in hand for ever, and never take it.
        for part in self.parts() if self.verdict.nim_sum is None else ():
            for step in _instant_wins(part) if part.value is INSTANT_WIN else ():
                found = True
                yield Move(self.position, part.place, step)
        for part in self.parts(self.shortcuts):
            try:
                for step in self.steps(part):
                    found, move = True, Move(self.position, part.place, step)
                    if step.wins and part.value is INSTANT_WIN:
                        continue
                    if ordered and (delay := part.valuation.delay(part.position, step)):
                        delayed.append((delay, move))
                    else:
                        yield move
            except Infeasible as error:
                shortfall = error
        yield from (move for _, move in sorted(delayed, key=lambda pair: pair[0]))
        if shortfall is not None:
            raise shortfall
        if not found and next(self.position.moves(), None) is not None:
            raise NoWinningMove(
                "no move wins, so the law is wrong here; a larger --upto may mend it"
            )

    def winning_move_count(self) -> int | None:
        total = 0
        for group, counts in zip(self.groups, self.shortcuts, strict=True):
            if counts is not None:
                total += sum(counts)
                continue
            parts = list(zip(group.positions, group.valuations, group.values, strict=True))
            # A lone component is not even hashed.
            for part, times in Counter(parts).items() if parts[1:] else [(parts[0], 1)]:
                part[1].budget.check()
                if (count := self.count(Part(0, group.game, *part))) is None:
                    return None
                total += times * count
        return total

    def drawing_moves(self) -> Iterator[Move]:
        for place, game, position, valuation, value in self.parts():
            rest = self.verdict.rest(value)
            for step in distinct(expand(game.options(position))):
                valuation.budget.check()
                if outcome_of(add_values(rest, valuation.sum_value(step.parts))) == "D":
                    yield Move(self.position, place, step)

    def steps(self, part: Part) -> Iterator[Step]:
        rest = self.verdict.rest(part.value)
        if rest is POSITIVE:
            raise Infeasible("moves in one component need the value of another, which is unknown")
        if isinstance(rest, int):
            return part.valuation.moves_to(part.position, rest)
        return _instant_wins(part) if part.value is INSTANT_WIN else iter(())

    def count(self, part: Part) -> int | None:
        rest = self.verdict.rest(part.value)
        if isinstance(rest, int):
            return part.valuation.count_moves_to(part.position, rest)
        return sum(1 for _ in self.steps(part))


class NoWinningMove(OutOfReach):
    """An N-position has moves and none wins, as only a wrong law can say."""


def _instant_wins(part: Part) -> Iterator[Step]:
    """The moves that win at once. Those after the first are sought among a bounded number."""
    options = iter(part.game.options(part.position))
    first = next((option for option in options if unlabel(option)[1] is WIN), None)
    later = (option for option in islice(options, _MOST_SCANNED) if unlabel(option)[1] is WIN)
    return distinct(expand(chain(filter(None, [first]), later)))
