"""The box of positions that a question covers."""

from collections.abc import Iterable
from itertools import product

from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.integers import brief, natural
from grundy.core.options import State
from grundy.core.ruleset import Ruleset

# N for 0..N inclusive, or a range; or a tuple of those, one for each coordinate.
Size = int | range | tuple[int | range, ...]
Box = tuple[range, ...]


def as_box(size: Size) -> Box:
    sides = size if isinstance(size, tuple | list) else (size,)
    box = tuple(s if isinstance(s, range) else range(natural(s, "a size") + 1) for s in sides)
    if not box or not all(side and side.start >= 0 and side.step == 1 for side in box):
        raise BadInput("a size is N or A..B with 0 ≤ A ≤ B, once for each coordinate, as in 20,20")
    return box


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise BadInput(f"{game!r:.60} is not a game; make one with grundy.game or @grundy.rule")


def no_table(game: Ruleset) -> BadInput:
    return BadInput(
        f"the positions of {game.name} are not a fixed number of integers, so it has no table "
        f"to find a law in; solve one position instead, such as {game.presentation.example}"
    )


def places_in(box: Box, game: Ruleset) -> Iterable[State]:
    """The cells of a box in row order, as the game writes its positions."""
    return box[0] if game.coordinates == 1 == len(box) else product(*box)


def show_box(box: Box) -> str:
    return ",".join(
        (f"{brief(side.start)}.." if side.start else "") + brief(side[-1]) for side in box
    )


def show_shape(shape: tuple[int, ...]) -> str:
    return ",".join(brief(max(extent - 1, 0)) for extent in shape)
