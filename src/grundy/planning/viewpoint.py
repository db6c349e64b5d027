"""How the table of a game under a convention is made."""

from typing import NamedTuple

from grundy.core.convention import MISERE, NORMAL, Convention
from grundy.core.offers import Tame
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity, check_quantity
from grundy.planning.planner import Planner
from grundy.planning.queries import Request
from grundy.planning.sizes import require_game
from grundy.planning.sums import Sums


class Viewpoint(NamedTuple):
    """To show `of`, the table of `tabulated` is made for `game`. Its cell `losing` is P."""

    game: Ruleset
    convention: Convention
    of: Quantity
    tabulated: Quantity
    losing: int = 0

    def planner(self, request: Request) -> Planner:
        return Planner(self.game, request, self.convention)


def viewpoint(game: Ruleset, of: Quantity, misere: bool) -> Viewpoint:
    require_game(game)
    check_quantity(of)
    if not misere:
        return Viewpoint(game, NORMAL, of, of)
    game.for_misere(())
    if game.offer(Tame):
        return Viewpoint(game, NORMAL, "outcomes", "values", losing=1)
    return Viewpoint(Sums(game), MISERE, "outcomes", "outcomes")
