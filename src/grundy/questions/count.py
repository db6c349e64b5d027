"""How many positions are P and how many N."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from grundy.core.advice import never_advising
from grundy.core.budget import Budget
from grundy.core.errors import BadInput
from grundy.core.evidence import certainty_of
from grundy.core.game import Game
from grundy.core.integers import counted, digits, length, natural
from grundy.core.notes import note
from grundy.core.summary import Summary
from grundy.core.values import Certainty
from grundy.ir.arithmetic import TRUE
from grundy.ir.expression import read_condition, read_term
from grundy.ir.nodes import Variable
from grundy.laws.law import coordinates
from grundy.planning.sizes import Box, Size, as_box, no_table, require_game, show_box
from grundy.questions.counting import methods
from grundy.questions.counting.selection import Selection
from grundy.questions.counting.sources import Sources
from grundy.questions.counting.sums import Sums

T = TypeVar("T")
_ONE = range(1, 2)
_SEPARATE_ROWS = (
    "these are sums of separate games of {}, with one heap each; for one game with several heaps, "
    "give a range for each heap, as in {}, or a total"
)


@dataclass(frozen=True, repr=False)
class Count(Summary):
    """`sum` is None unless one was asked for."""

    P: int
    N: int
    certainty: Certainty
    sum: int | None = None

    def _rows(self) -> list[tuple[str, str]]:
        added = [] if self.sum is None else [("sum", digits(self.sum))]
        return [("P", digits(self.P)), ("N", digits(self.N)), *added, ("certainty", self.certainty)]


@never_advising("upto", "of", "proved")
def count(
    game: Game,
    heaps: int | range = 1,
    within: Size | None = None,
    *,
    sizes: Iterable[int] | None = None,
    total: int | None = None,
    where: str | None = None,
    sum: str | None = None,
    unordered: bool = False,
    modulus: int | None = None,
    misere: bool = False,
    budget: Budget | None = None,
) -> Count:
    """How many sums of `heaps` components, each from `within` or `sizes`, are P and how many N.

    `heaps` may be a range. `total` fixes the sum of all the numbers in a position.
    For one component, `where` is a condition that it must meet, such as "a < b < c", and `sum` is
    an expression to add up over those that are P. Both name the coordinates as the rule does.
    """
    require_game(game)
    if game.coordinates is None and not game.space.rows:
        raise no_table(game)
    total = None if total is None else natural(total, "the total")
    modulus = None if modulus is None else natural(modulus, "the modulus", 1)
    sums = Sums(_heaps(heaps), total, unordered, modulus)
    listed = None if sizes is None else _sizes(game, sizes)
    box = _box(game, within, listed, total)
    if (where is not None or sum is not None) and sums.heaps != _ONE:
        raise BadInput(
            "a condition or a sum is for one component, so the number of heaps must be 1; "
            "a rule with several coordinates can relate its heaps"
        )
    condition = TRUE if where is None else _read(read_condition, where, "the condition", game, box)
    addend = None if sum is None else _read(read_term, sum, "the sum", game, box)
    if unordered and len(box) > 1 and (where is not None or sum is not None):
        raise BadInput("the coordinates of one component have an order; ask for a <= b instead")
    sources, is_row = Sources(game, budget or Budget()), game.space.rows and len(box) == 1
    of_sums = methods.of_sums
    if misere:
        from grundy.questions.counting import misere as in_misere

        game.for_misere(())
        sources, of_sums = in_misere.MisereSources(game, sources.budget), in_misere.of_sums
    if sums.heaps == _ONE:
        found = methods.of_one(sources, Selection(box, condition, addend), listed, total)
    elif is_row and (total is not None or listed is not None or isinstance(heaps, range)):
        found = methods.of_rows(sources, box[0], listed, sums)
    else:
        if is_row:
            note(_SEPARATE_ROWS.format(game.name, show_box(box * 2)), warning=True)
        found = of_sums(sources, box, listed, sums)
    losing, winning, added = (n if modulus is None else n % modulus for n in found)
    return Count(losing, winning, certainty_of(sources.evidence), None if sum is None else added)


def _heaps(heaps: int | range) -> range:
    if not isinstance(heaps, range):
        return range(first := natural(heaps, "the number of heaps"), first + 1)
    if not heaps or heaps.start < 0 or heaps.step != 1:
        raise BadInput(f"the numbers of heaps must run from A to B with 0 ≤ A ≤ B, not {heaps}")
    return heaps


def _sizes(game: Game, sizes: Iterable[int]) -> list[int]:
    if game.coordinates not in (1, None):
        raise BadInput(
            f"sizes are single heaps, but {game.name} has "
            f"{counted(game.coordinates or 0, 'coordinate')}; give a range for each"
        )
    if isinstance(sizes, str | bytes) or not isinstance(sizes, Iterable):
        raise BadInput(f"the sizes must be a list of numbers, such as [3, 5, 7], not {sizes!r:.60}")
    if isinstance(sizes, range) and length(sizes) > 1 << 24:
        raise BadInput("there are too many sizes to list; give a range, and perhaps a condition")
    if not (listed := sorted({natural(size, "each size") for size in sizes})):
        raise BadInput("the list of sizes is empty")
    return listed


def _box(game: Game, within: Size | None, sizes: list[int] | None, total: int | None) -> Box:
    """No side starts before the game's first heap, or goes far past the total, if it need not."""
    if sizes is not None:
        if within is not None:
            raise BadInput("give a range or a list of sizes, not both")
        return (range(sizes[0], sizes[-1] + 1),)
    if within is None and total is None:
        raise BadInput("a count needs a range for each heap, such as 1..100, or a list of sizes")
    box = as_box(total or 0 if within is None else within)
    if len(box) == 1 < (game.coordinates or 1):
        try:
            game.admit((1,))
        except BadInput:  # one range serves for every coordinate
            box *= game.coordinates or 1
    box = tuple(side[max(0, game.space.first - side.start) :] or side[:1] for side in box)
    if total is None:
        return box
    return tuple(side[: max(1, total + 1 - side.start)] for side in box)


def _read(
    reader: Callable[[str, Mapping[str, Variable]], T], text: str, what: str, game: Game, box: Box
) -> T:
    if not isinstance(text, str):
        raise BadInput(f"{what} must be text, which is parsed, not {text!r:.60}")
    variables, names = coordinates(len(box)), game.space.names
    if names is None or len(names) != len(box):
        names = tuple(x.name for x in variables)
    return reader(text, dict(zip(names, variables, strict=True)))
