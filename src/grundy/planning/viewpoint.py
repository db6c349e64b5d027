"""How the table of a game under a convention is made."""

from typing import NamedTuple, cast

from grundy.core.compounds import MEASURES
from grundy.core.convention import MISERE, NORMAL, Convention
from grundy.core.offers import Tame
from grundy.core.ruleset import Ruleset
from grundy.core.values import Measure, Quantity, check_quantity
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

    @property
    def measure(self) -> Measure:
        """What users call the cells."""
        return self.of if (form := self.convention.form) is None else cast(Measure, form.name)

    def planner(self, request: Request) -> Planner:
        return Planner(self.game, request, self.convention)


def compound_viewpoint(game: Ruleset, convention: Convention) -> Viewpoint:
    from grundy.planning.numbered import Numbered

    return Viewpoint(Numbered(game, convention), convention, "values", "values")


def viewpoint(game: Ruleset, of: Measure, misere: bool) -> Viewpoint:
    require_game(game)
    if isinstance(of, str) and of in MEASURES:
        return compound_viewpoint(game, MEASURES[of].convention(misere))
    check_quantity(of, *MEASURES)
    of = cast(Quantity, of)
    if not misere:
        return Viewpoint(game, NORMAL, of, of)
    game.for_misere(())
    if game.offer(Tame):
        return Viewpoint(game, NORMAL, "outcomes", "values", losing=1)
    return Viewpoint(Sums(game), MISERE, "outcomes", "outcomes")
