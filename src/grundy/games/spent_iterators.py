"""Catch a rule whose options can be listed only once, as every position would then seem to end."""

import inspect
from collections import Counter
from collections.abc import Callable, Hashable
from itertools import islice

from grundy.core.errors import BadInput, Infeasible
from grundy.core.fingerprint import one_shot_iterators
from grundy.core.options import State, Step, expand, unordered
from grundy.core.reach import Walk
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options

_POSITIONS = 6
_OPTIONS = 40


def require_repeatable(
    game: Ruleset, makings: object, mistake: Callable[[str], BadInput], start: State
) -> None:
    """Look through what the rule is made of, then ask it twice about a few positions."""
    if names := one_shot_iterators(makings):
        raise mistake(f"{names[0]} is an iterator, which can be read only once; make it a list")
    caches = [item for item, _ in Walk(makings, installed=False) if _is_cache(item)]
    for cache in caches:
        if inspect.isgeneratorfunction(cache.__wrapped__):
            raise mistake(
                f"{cache.__name__} is a cached generator, which is empty when it is called again; "
                "remove the cache, or return a list"
            )
    positions = [start]
    for position in islice(positions, _POSITIONS):
        first, again = _first_steps(game, position), _first_steps(game, position)
        if min(len(first), len(again)) < _OPTIONS and _tally(first) != _tally(again):
            for cache in caches:
                cache.cache_clear()  # or else a second try would find nothing twice, and go on
            shown = game.presentation.show(position)
            raise mistake(
                f"it gave other options when asked again at {shown:.60}; "
                "it may be random, or read an iterator that is kept, as a cache keeps one"
            )
        positions += [part for step in first[:2] for part in step.parts[:2]]


def _is_cache(item: object) -> bool:
    return hasattr(type(item), "cache_clear") and hasattr(item, "__wrapped__")


def _first_steps(game: Ruleset, position: State) -> list[Step]:
    try:
        return list(islice(expand(patient_options(game, position, _OPTIONS)), _OPTIONS))
    except (BadInput, Infeasible):
        return [Step(())] * _OPTIONS  # nothing to compare; a search that gets there will say why


def _tally(steps: list[Step]) -> Counter[Hashable]:
    return Counter(unordered(step.parts) for step in steps)
