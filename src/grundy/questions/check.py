"""Prove a user's formula for every position, or find where it is wrong."""

from collections.abc import Iterable
from functools import partial

from grundy.core.advice import never_advising
from grundy.core.budget import Budget
from grundy.core.compounds import DISJUNCTIVE, compound_named
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.planning.guess_settings import with_settings
from grundy.planning.sizes import Size, require_game
from grundy.questions.comparison import Check, ask, compare
from grundy.questions.compounds.check import CompoundTrial
from grundy.questions.pattern import parameter_names
from grundy.questions.trial import Formula, Trial


@never_advising("upto", "of", "proved")
def check(
    game: Game,
    guess: Formula,
    upto: Size | None = None,
    *,
    misere: bool = False,
    compound: str = DISJUNCTIVE,
    vary: str | Iterable[str] = (),
    budget: Budget | None = None,
) -> Check:
    """Compare a function with the game's table up to a size, or with no size prove it everywhere.

    It takes the coordinates and returns a value, a bool for "the player to move wins", or a letter.
    Under a `compound`, a value is the remoteness, the suspense or the foreclosed value.
    It is given those of the rule's parameters that it needs. Those that `vary` names take every
    value from 1 up.
    Raises OutOfReach where it can be neither proved nor refuted.
    """
    require_game(game)
    budget = budget or Budget()
    rules = compound_named(compound)
    guess = with_settings(guess, game)
    if names := parameter_names(vary):
        from grundy.questions.varied_trial import VariedTrial

        if upto is not None or rules is not None:
            raise BadInput("varying makes its own small tables, so it takes no size or compound")
        return VariedTrial(game, guess, names, misere, budget).run()
    if upto is not None or game.coordinates is None:
        return compare(game, partial(ask, guess, game, budget), upto, misere, budget, rules)
    if rules is None:
        return Trial(game, guess, misere, budget).run()
    return CompoundTrial(game, guess, misere, budget, rules).run()
