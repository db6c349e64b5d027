"""The answer for one position, with its moves found lazily."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

from grundy.core import finding
from grundy.core.errors import Infeasible, OutOfReach
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.method import Method
from grundy.core.options import Parts, Step, distinct, expand
from grundy.core.position import Move, Position
from grundy.core.summary import Summary
from grundy.core.values import (
    INSTANT_WIN,
    POSITIVE,
    Certainty,
    Outcome,
    Value,
    add_values,
    outcome_of,
)


class Group(NamedTuple):
    """Components of one game, with a method and a value for each."""

    game: Game
    positions: Parts
    methods: Sequence[Method]
    values: Sequence[Value]


class Verdict(NamedTuple):
    """What a way of adding components makes of them."""

    outcome: Outcome
    value: int | None
    # What the rest of the sum is worth to a component of a given value: a winning move matches it.
    rest: Callable[[Value], Value]
    # The nim-sum, where a winning move simply makes it 0.
    nim_sum: int | None = None
    # Whether a game's own ways to find moves are unsound here, as in a misère search.
    literal: bool = False
    theorem: str = ""


class Solution(Summary):
    """Who wins a position, its value, how certain that is, and the moves that win."""

    def __init__(
        self, position: Position, misere: bool, groups: list[Group], verdict: Verdict
    ) -> None:
        self.position = position
        self.misere = misere
        self.outcome = verdict.outcome
        self.value = verdict.value
        methods = dict.fromkeys(m for group in groups for m in _distinct_methods(group.methods))
        conjectured = any(method.certainty == "conjectured" for method in methods)
        self.certainty: Certainty = "conjectured" if conjectured else "proved"
        names = [verdict.theorem, *(method.name for method in methods)]
        self.method = "; ".join(dict.fromkeys(filter(None, names))) or "no move is left"
        self._groups, self._verdict = groups, verdict
        self._loopy = any(method.loopy for method in methods)

    def winning_moves(self) -> Iterator[Move]:
        """Every winning move, lazily. Always playing the first one ends the game.

        Raises OutOfReach after the last move found, if there may be others.
        """
        shortfall: OutOfReach | None = None
        in_cycles: list[tuple[tuple[int, ...], Move]] = []
        for component, game, position, method, value in self._candidates():
            try:
                for step in self._steps(game, position, method, value):
                    move = Move(self.position, component, step)
                    if self._loopy and not step.wins and (delay := method.delay(position, step)):
                        in_cycles.append((delay, move))
                    else:
                        yield move
            except Infeasible as error:
                shortfall = error
        yield from (move for _, move in sorted(in_cycles, key=lambda pair: pair[0]))
        if shortfall is not None:
            raise shortfall

    @cached_property
    def winning_move_count(self) -> int | None:
        """The exact number of winning moves, or None where they can't be counted."""
        total = 0
        try:
            for group, counts in (
                zip(self._groups, self._shortcuts, strict=True) if self.outcome == "N" else ()
            ):
                if counts is not None:
                    total += sum(counts)
                    continue
                components = zip(group.positions, group.methods, group.values, strict=True)
                for component, times in _tally(list(components)):
                    count = self._count(group.game, *component)
                    if count is None:
                        return None
                    total += times * count
        except Infeasible:
            return None
        return total

    def drawing_moves(self) -> Iterator[Move]:
        """The moves that keep a drawn position drawn, lazily."""
        for component, game, position, method, value in (
            self._components() if self.outcome == "D" else ()
        ):
            rest = self._verdict.rest(value)
            for step in distinct(expand(game.options(position))):
                method.budget.check()
                if outcome_of(add_values(rest, method.sum_value(step.parts))) == "D":
                    yield Move(self.position, component, step)

    @cached_property
    def _shortcuts(self) -> list[Sequence[int] | None]:
        total = self._verdict.nim_sum
        return [(total and g.game.winning_counts(g.positions, total)) or None for g in self._groups]

    def _components(
        self, only: Sequence[Sequence[int] | None] | None = None
    ) -> Iterator[tuple[int, Game, Any, Method, Value]]:
        first = 0
        for number, (game, positions, methods, values) in enumerate(self._groups):
            chosen = only[number] if only else None
            places: Any = range(len(positions))
            for place in places if chosen is None else compress(places, chosen):
                yield first + place, game, positions[place], methods[place], values[place]
            first += len(positions)

    def _candidates(self) -> Iterator[tuple[int, Game, Any, Method, Value]]:
        return self._components(self._shortcuts) if self.outcome == "N" else iter(())

    def _steps(self, game: Game, position: Any, method: Method, value: Value) -> Iterator[Step]:
        rest = self._verdict.rest(value)
        if rest is POSITIVE:
            raise Infeasible("moves in one component need the value of another, which is unknown")
        if not isinstance(rest, int):
            wins = (step for step in expand(game.options(position)) if step.wins)
            return distinct(wins) if value is INSTANT_WIN else iter(())
        if self._verdict.literal:
            return finding.moves_to(game.options(position), rest, method)
        return game.moves_to(position, rest, method)

    def _count(self, game: Game, position: Any, method: Method, value: Value) -> int | None:
        rest = self._verdict.rest(value)
        if not isinstance(rest, int):
            return sum(1 for _ in self._steps(game, position, method, value))
        if self._verdict.literal:
            return finding.count_moves_to(game.options(position), rest, method)
        return game.count_moves_to(position, rest, method)

    def _rows(self) -> list[tuple[str, str]]:
        value = "none" if self.value is None else digits(self.value)
        return [
            ("outcome", self.outcome + (" (misère)" if self.misere else "")),
            ("value", value),
            ("certainty", self.certainty),
            ("method", self.method),
        ]


def _distinct_methods(methods: Sequence[Method]) -> Sequence[Method]:
    uniform = methods and methods.count(methods[0]) == len(methods)
    return methods[:1] if uniform else methods


def _tally(
    components: list[tuple[Any, Method, Value]],
) -> Iterator[tuple[tuple[Any, Method, Value], int]]:
    """Equal components once each, with how many there are. A lone one is not even hashed."""
    return (
        iter(Counter(components).items()) if len(components) > 1 else ((c, 1) for c in components)
    )
