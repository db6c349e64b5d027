"""Catch a rule whose options can be listed only once, as every position would then seem to end."""

import gc
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from itertools import islice
from types import CodeType, FunctionType

from grundy.core.errors import BadInput, Infeasible
from grundy.core.fingerprint import one_shot_iterators
from grundy.core.options import State, Step, expand, unordered
from grundy.core.reach import Walk
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options

_POSITIONS = 6
_OPTIONS = 40
_MOST_MEMOS = 32
_SAMPLED = 16


class SpentIterators:
    """Watches one rule. `code` is its functions and parameters, and `mistake` words an error."""

    def __init__(self, game: Ruleset, code: object, mistake: Callable[[str], BadInput]) -> None:
        self.game, self.code, self.mistake = game, code, mistake
        self.memos: list[tuple[str, object]] = []

    def before(self, start: State) -> None:
        """Look through what the rule reads, then ask it twice about a few positions."""
        names = one_shot_iterators(self.code)
        # Code that advances an iterator by hand knows that it moves on.
        if names and not _advances_by_hand(self.code):
            raise self.mistake(
                f"{names[0]} is an iterator, which can be read only once; use a list"
            )
        self.memos = list(islice(_memos(self.code), _MOST_MEMOS))
        positions = [start]
        for position in islice(positions, _POSITIONS):
            first, again = self.first_steps(position), self.first_steps(position)
            if min(len(first), len(again)) < _OPTIONS and _tally(first) != _tally(again):
                self.after()
                shown = self.game.presentation.show(position)
                raise self.mistake(
                    f"it gave other options when asked again at {shown:.60}; "
                    "it may be random, or read an iterator that is used up"
                )
            positions += [part for step in first[:2] for part in step.parts[:2]]
        self.after()

    def after(self) -> None:
        """Raise if a cache, or a dict that serves as one, has come to hold an iterator."""
        for name, memo in self.memos:
            held = [memo] if type(memo) is dict else gc.get_referents(memo)
            for results in held, *(item.values() for item in held if type(item) is dict):
                ends = *islice(results, _SAMPLED), *islice(reversed(results), _SAMPLED)
                if any(isinstance(result, Iterator) for result in ends):
                    raise self.mistake(
                        f"{name} keeps an iterator, which is empty when it is read again; "
                        "keep a list instead"
                    )

    def first_steps(self, position: State) -> list[Step]:
        try:
            return list(islice(expand(patient_options(self.game, position, _OPTIONS)), _OPTIONS))
        except (BadInput, Infeasible):
            return [Step(())] * _OPTIONS  # nothing to compare; a search that gets there says why


def _advances_by_hand(code: object) -> bool:
    bodies = [f.__code__ for f, _ in Walk(code, installed=False) if type(f) is FunctionType]
    for body in bodies:
        bodies += [inner for inner in body.co_consts if type(inner) is CodeType]
    return any({"next", "islice", "takewhile"}.intersection(body.co_names) for body in bodies)


def _memos(code: object) -> Iterator[tuple[str, object]]:
    """The caches that the code reaches, and its dicts that are not keyed by names."""
    for item, _ in Walk(code, installed=False):
        if hasattr(type(item), "cache_clear") and hasattr(item, "__wrapped__"):
            yield f"the cache of {item.__name__}", item
        elif type(item) is dict and type(next(iter(item), None)) is not str:
            yield "a dict", item


def _tally(steps: list[Step]) -> Counter[Hashable]:
    return Counter(unordered(step.parts) for step in steps)
