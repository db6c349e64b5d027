"""The box of positions that a question covers."""

from collections.abc import Iterable
from itertools import product
from typing import Any

from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, natural

# N for 0..N inclusive, or a range; or a tuple of those, one for each coordinate.
Size = int | range | tuple[int | range, ...]
Box = tuple[range, ...]


def as_box(size: Size) -> Box:
    sides = size if isinstance(size, tuple | list) else (size,)
    box = tuple(s if isinstance(s, range) else range(natural(s, "a size") + 1) for s in sides)
    if not box or not all(side and side.start >= 0 and side.step == 1 for side in box):
        raise BadInput("a size is N or A..B with 0 ≤ A ≤ B, once for each coordinate, as in 20,20")
    return box


def require_game(game: Any) -> None:
    if not isinstance(game, Game):
        raise BadInput(f"{game!r:.60} is not a game; make one with grundy.game or @grundy.rule")


def places_in(box: Box, game: Game) -> Iterable[Any]:
    """The cells of a box in row order, as the game writes its positions."""
    return box[0] if game.coordinates == 1 == len(box) else product(*box)


def show_box(box: Box) -> str:
    return ",".join(
        (f"{brief(side.start)}.." if side.start else "") + brief(side[-1]) for side in box
    )


def show_shape(shape: tuple[int, ...]) -> str:
    return ",".join(brief(max(extent - 1, 0)) for extent in shape)
