"""Positions, which are sums of components from any games, and the moves between them."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Hashable, Iterator
from functools import cached_property
from itertools import accumulate

from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.options import MOST_PARTS, Parts, State, Step, distinct, expand
from grundy.core.ruleset import Ruleset

# Components that were given together. They stay so, and a million heaps cost one tuple.
Group = tuple[Ruleset, Parts]
Component = tuple[Ruleset, State]


class Position:
    """An immutable sum of components. Iterating gives `(game, position)` pairs; `+` adds sums."""

    def __init__(self, groups: tuple[Group, ...] = ()) -> None:
        # A sum made with + is a tree until it is first read, so that adding takes constant time.
        self._terms: tuple[Group | Position, ...] = groups

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        groups, pending = [], [*reversed(self._terms)]
        while pending:
            term = pending.pop()
            if isinstance(term, Position):
                pending += reversed(term._terms)
            else:
                groups.append(term)
        self._terms = flat = tuple(groups)
        return flat

    def moves(self) -> Iterator[Move]:
        """Every legal move, lazily."""
        for component in range(len(self)):
            yield from self.moves_in(component)

    def moves_in(self, component: int) -> Iterator[Move]:
        game, position = self[component]
        for step in distinct(expand(game.options(position))):
            yield Move(self, component, step)

    def for_misere(self) -> Position:
        return Position(tuple((game, game.for_misere(parts)) for game, parts in self.groups))

    def replace(self, component: int, parts: Parts) -> Position:
        group, place = self._locate(component)
        game, positions = self.groups[group]
        changed = (game, positions[:place] + parts + positions[place + 1 :])
        return Position((*self.groups[:group], changed, *self.groups[group + 1 :]))

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(len(parts) for _, parts in self.groups)]

    def _locate(self, component: int) -> tuple[int, int]:
        place = range(len(self))[component]
        group = bisect(self._starts, place) - 1
        return group, place - self._starts[group]

    def __getitem__(self, component: int) -> Component:
        group, place = self._locate(component)
        game, positions = self.groups[group]
        return game, positions[place]

    def __iter__(self) -> Iterator[Component]:
        return ((game, position) for game, positions in self.groups for position in positions)

    def __len__(self) -> int:
        return self._starts[-1]

    def __add__(self, other: Position) -> Position:
        if not isinstance(other, Position):
            return NotImplemented
        total = Position()
        total._terms = self, other
        return total

    def __radd__(self, other: int) -> Position:
        """Lets the built-in `sum` start from 0."""
        return self if other == 0 else NotImplemented

    def _key(self) -> Hashable:
        rows = (len(parts) for game, parts in self.groups if game.space.joins and parts)
        return tuple(self), tuple(rows)

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Position) and self._key() == other._key())

    def __hash__(self) -> int:
        return hash(self._key())

    def __reduce__(self) -> tuple[type[Position], tuple[object, ...]]:
        return Position, (self.groups,)

    def __str__(self) -> str:
        terms = (
            " ".join([game.name, *map(game.presentation.show, parts)])
            for game, parts in self.groups
        )
        return " + ".join(terms) or "nothing"

    def __repr__(self) -> str:
        terms = (f"{game!r}.at({', '.join(map(repr, parts))})" for game, parts in self.groups)
        return " + ".join(terms) or "Position()"


class Move:
    """A move that replaces one component, `source`, with the positions in `to`."""

    __slots__ = ("_before", "component", "step")

    def __init__(self, before: Position, component: int, step: Step) -> None:
        self._before = before
        self.component = component
        self.step = step

    @property
    def game(self) -> Ruleset:
        return self._before[self.component][0]

    @property
    def source(self) -> State:
        return self._before[self.component][1]

    @property
    def to(self) -> Parts:
        parts = self.step.parts
        # A move along a row of coins may give its parts as a range.
        if isinstance(parts, range) and length(parts) > MOST_PARTS:
            raise Infeasible(f"the move '{self.label}' leaves too many parts to list")
        return tuple(parts)

    @property
    def wins(self) -> bool:
        """Whether the move ends the whole game at once."""
        return self.step.wins

    @property
    def label(self) -> Hashable:
        """What the rule called the move, or else a description of it."""
        if self.step.label is not None:
            return self.step.label
        return "win at once" if self.wins else self.game.presentation.label(self.source, self.to)

    @property
    def after(self) -> Position:
        """The whole position after the move. An instant win leaves nothing."""
        return Position() if self.wins else self._before.replace(self.component, self.to)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Move) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash((self.component, self.step))

    def _key(self) -> tuple[int, Step, Position]:
        return self.component, self.step, self._before

    def __repr__(self) -> str:
        return f"<Move in component {self.component}: {self.label}>"
