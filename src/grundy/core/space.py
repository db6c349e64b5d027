"""How a game's positions are indexed, and which of them exist."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from grundy.core.cells import Shape
from grundy.core.options import State


class Space(NamedTuple):
    # How many non-negative integers make a position, or None where there is no table.
    coordinates: int | None = 1
    # The least coordinate of any position.
    first: int = 0
    # What the rule calls its coordinates.
    names: tuple[str, ...] | None = None
    # Which cells of the table are positions, where `first` does not say it all.
    valid: Callable[[State], bool] | None = None
    # Every position, where there is a fixed list of them.
    listed: Sequence[State] | None = None
    # Maps equivalent positions, such as mirror images, to one of them.
    canonical: Callable[[State], State] | None = None
    # A position is a row of numbers, of any length.
    rows: bool = False
    # In misère play, the components that are given together make one position.
    joins: bool = False
    # A large position may reach only a few others, so that a search is worth trying.
    sparse: bool = False
    # Nothing is known that keeps play from returning to a position.
    may_cycle: bool = False

    @property
    def has_gaps(self) -> bool:
        """Whether some cell of the table may not be a position."""
        return self.first > 0 or self.valid is not None

    def exists(self, cell: State) -> bool:
        """Whether a cell of the table is a position."""
        if self.valid is not None:
            return bool(self.valid(cell))
        return bool((cell if self.coordinates == 1 else min(cell)) >= self.first)

    def shape_holding(self, position: State) -> Shape | None:
        """The least table that holds a position, or None if no table does."""
        if self.coordinates == 1:
            return (position + 1,) if type(position) is int else None
        if type(position) is not tuple or len(position) != self.coordinates:
            return None
        return tuple(n + 1 for n in position) if set(map(type, position)) == {int} else None
