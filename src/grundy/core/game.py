"""A ruleset as users hold it."""

from collections.abc import Sequence

from grundy.core.errors import BadInput
from grundy.core.options import State
from grundy.core.position import Position
from grundy.core.ruleset import Ruleset


class Game(Ruleset):
    """The rules of an impartial game. `game.at(...)` sets up a position in it."""

    def at(self, *positions: State) -> Position:
        """The sum of one component for each of `positions`."""
        if set(map(type, positions)) == {int}:
            if takes_rows(self) and len(positions) > 1:
                raise BadInput(
                    f"{self.name} takes a whole position as one tuple, and separate numbers would "
                    f"be a sum; write .at({positions!r:.80})"
                )
            if self.presentation.form == "number":
                return plain_heaps(self, positions)
        return Position(((self, tuple(map(self.admit, positions))),))


def takes_rows(game: Ruleset) -> bool:
    """Whether several bare numbers more likely mean one position than a sum."""
    form = game.presentation.form
    return form == "whole row" or (form == "numbers" and game.coordinates != 1)


def plain_heaps(game: Ruleset, heaps: Sequence[int]) -> Position:
    """A sum in a game of the form "number", where only the least heap can be wrong."""
    game.admit(min(heaps, default=game.space.first))
    return Position(((game, tuple(heaps)),))
