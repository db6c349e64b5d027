"""Prove a user's formula for every position, or find where it is wrong."""

from functools import partial

from grundy.core.advice import never_advising
from grundy.core.budget import Budget
from grundy.core.compounds import DISJUNCTIVE, compound_named
from grundy.core.game import Game
from grundy.planning.sizes import Size, require_game
from grundy.questions.comparison import Check, ask, compare
from grundy.questions.compounds.check import CompoundTrial
from grundy.questions.trial import Formula, Trial


@never_advising("upto", "of", "proved")
def check(
    game: Game,
    guess: Formula,
    upto: Size | None = None,
    *,
    misere: bool = False,
    compound: str = DISJUNCTIVE,
    budget: Budget | None = None,
) -> Check:
    """Compare a function with the game's table up to a size, or with no size prove it everywhere.

    It takes the coordinates and returns a value, a bool for "the player to move wins", or a letter.
    Under a `compound`, a value is the remoteness, the suspense or the foreclosed value.
    Raises OutOfReach where it can be neither proved nor refuted.
    """
    require_game(game)
    budget = budget or Budget()
    rules = compound_named(compound)
    if upto is not None or game.coordinates is None:
        return compare(game, partial(ask, guess, game, budget), upto, misere, budget, rules)
    if rules is None:
        return Trial(game, guess, misere, budget).run()
    return CompoundTrial(game, guess, misere, budget, rules).run()
