"""Hand a rule's parameters to a function that speaks of its positions."""

import inspect
from collections.abc import Callable
from functools import partial

from grundy.core.game import Game
from grundy.games.rule import Rule


def with_settings(guess: Callable[..., object], game: Game) -> Callable[..., object]:
    """A guess, with the game's values for its parameters that have none of their own."""
    if not isinstance(game, Rule) or not (settings := game.keywords_of(guess)):
        return guess
    parameters = list(inspect.signature(guess).parameters.values())
    needed = {
        p.name: settings[p.name]
        for place, p in enumerate(parameters)
        if p.name in settings
        and p.default is p.empty
        and (p.kind == p.KEYWORD_ONLY or place >= (game.coordinates or len(parameters)))
    }
    return partial(guess, **needed) if needed else guess
