"""How a game's positions and moves are typed and drawn."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

from grundy.core.integers import digits
from grundy.core.options import Parts, State, Step

# How a position is typed: one number; numbers and commas; the same, as the only argument;
# a board; text; a graph file's name; or numbers where it reads as numbers and text otherwise.
Form = Literal["number", "numbers", "whole row", "board", "text", "graph", "any"]
Json: TypeAlias = "int | str | list[Json] | None"
# A row and a column, from 0.
Square = tuple[int, int]


def show_plainly(position: State) -> str:
    if type(position) is int:
        return digits(position)
    if isinstance(position, tuple):
        return ",".join([digits(i) if type(i) is int else _show_item(i) for i in position])
    return str(position)


def _show_item(item: State) -> str:
    return f"({show_plainly(item)})" if isinstance(item, tuple) else show_plainly(item)


def plain_json(position: State) -> Json:
    if isinstance(position, tuple):
        return [plain_json(item) for item in position]
    return position if isinstance(position, int | str | None) else str(position)


def _nothing(position: State) -> None:
    return None


def _no_squares(position: State, step: Step) -> list[Square]:
    return []


class Presentation(NamedTuple):
    form: Form = "number"
    example: str = "12"
    # The name of a move from a position to some parts, where there is a better one than "move to".
    describe: Callable[[State, Parts], str] | None = None
    # A position as it is typed.
    show: Callable[[State], str] = show_plainly
    to_json: Callable[[State], Json] = plain_json
    # How many stones to draw, for a game played with heaps.
    stones: Callable[[State], int | None] = _nothing
    # Rows of `.` (free), `#` (gone) and `x` (poisoned), for a game played on a board.
    cells: Callable[[State], list[str] | None] = _nothing
    # The squares that a player picks to make a move.
    cells_picked: Callable[[State, Step], list[Square]] = _no_squares

    def label(self, position: State, parts: Parts) -> str:
        """The name of a move that the rule left unlabelled."""
        if self.describe is not None:
            return self.describe(position, parts)
        return "move to " + (" + ".join(map(self.show, parts)) or "nothing")
