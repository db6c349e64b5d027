"""When a search of a rule is worth compiling, and what it is compiled from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakSet

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.convention import MISERE, NORMAL, Convention
from grundy.core.errors import BadInput, Infeasible
from grundy.core.notes import note
from grundy.core.offers import Composite
from grundy.core.options import State, expand
from grundy.core.policy import SECOND
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.unlisted import thinned
from grundy.engines.offers import Searchable
from grundy.planning import costs

if TYPE_CHECKING:
    from grundy.engines.searches.native.keys import Keys
    from grundy.engines.searches.native.search import NativeSearch
    from grundy.engines.searches.search import Search
    from grundy.ir.objects.expansion import Expansion
    from grundy.planning.sums import Sums

# Beside a table of more than so many cells, a search is compiled if play is no longer than this and
# the position has fewer options than this.
_SEARCHED_CELLS, SHORT_PLAY, _FEW_OPTIONS = 1 << 19, 1000, 1000
_SAMPLED_POSITIONS, _SAMPLED_OPTIONS = 300, 40
# The options of all the components of a misère sum, which Python lists beforehand.
_MOST_COMPONENT_OPTIONS = 100_000


class _Program(NamedTuple):
    expansion: Expansion
    keys: Keys
    # Turns a position of the game into one of the program, or None.
    translate: Callable[[State], State]


class Compilation:
    """Python goes first, for about as long as compiling would take."""

    def __init__(self, game: Ruleset, convention: Convention, budget: Budget) -> None:
        self.game, self.convention, self.budget, self.seconds = game, convention, budget, 0.0
        self.natives: WeakSet[NativeSearch] = WeakSet()
        self.program: _Program | None = None
        offered = game.offer(Searchable) or game.offer(Composite)
        self.refused = not offered or convention not in (NORMAL, MISERE)

    def is_due(self, search: Search, seconds: float) -> bool:
        """`seconds` are those of the present attempt."""
        work = max(search.options_seen * search.option_work, (self.seconds + seconds) * SECOND)
        return work >= self.budget.policy.engines.compiled_search_work

    def leaves_tables(self, search: Search) -> bool:
        latest = islice(reversed(search.memo), _SAMPLED_OPTIONS)
        return None in map(self.game.space.shape_holding, latest)

    def leaves_the_box(self, search: Search, goal: Shape) -> bool:
        """Whether moves raise a coordinate so far that the position's own table would miss most."""
        shapes = map(self.game.space.shape_holding, islice(reversed(search.memo), _SAMPLED_OPTIONS))
        twice = [2 * side for side in goal]
        far = [shape for shape in shapes if shape and any(map(int.__gt__, shape, twice))]
        return 2 * len(far) > _SAMPLED_OPTIONS

    def serve_a_table(self, search: Search) -> None:
        """Compile a table's own search, should its cells lead to positions of another type."""
        began = self.budget.processor_seconds()

        def watch() -> None:
            is_due = self.is_due(search, self.budget.processor_seconds() - began)
            if is_due and self.leaves_tables(search):
                search.watcher = None
                search.native = self.native(search, next(reversed(search.memo)), pruned=False)

        if not self.refused and self.convention == NORMAL:
            search.watcher = watch

    def beats_a_table(self, search: Search, position: State, goal: Shape | None) -> bool:
        """Whether play leaves every table, or is short and narrow while a table would be huge."""
        if goal is None or self.leaves_tables(search) or self.leaves_the_box(search, goal):
            return True
        cells, depth = math.prod(goal), search.depth_reached
        most = SHORT_PLAY if cells > costs.MOST_CELLS else SHORT_PLAY // 10
        # One number may be a mask or a row of digits. Small coordinates seldom leave many gaps.
        if cells <= (costs.MOST_CELLS if goal[1:] else _SEARCHED_CELLS) or depth > most:
            return False
        return len(self.first_options(position, _FEW_OPTIONS)) < _FEW_OPTIONS

    def first_options(self, position: State, most: int) -> list[State]:
        """Their parts. A rule that is slow to give them counts as having many."""
        try:
            steps = islice(expand(patient_options(self.game, position, 4 * most)), most)
            return [part for step in steps for part in islice(thinned(step.parts), 4)]
        except BadInput:
            return []
        except Infeasible:
            return [position] * most

    def native(self, search: Search, position: State, *, pruned: bool) -> NativeSearch | None:
        from grundy.ir.source import Opaque

        name = self.game.name
        try:
            self.program = program = self.program or self.lift(search, position)
        except Opaque as reason:
            self.refused, line = True, f" (line {reason.line})" if reason.line else ""
            note(f"{name} is searched in Python, because {reason}{line}")
            return None
        from grundy.engines.searches.native.search import NativeSearch

        note(f"{name} is searched as native code")
        native = NativeSearch(*program, self.budget, self.convention.ended, pruned=pruned)
        self.natives.add(native)
        return native

    def lift(self, search: Search, position: State) -> _Program:
        from grundy.engines.searches.native.keys import keys_for
        from grundy.ir.objects.expansion import Functions, lift_expansion
        from grundy.ir.source import Opaque
        from grundy.planning.sums import Sums

        game = self.game
        if (
            isinstance(game, Sums)
            and game.components
            and (whole := _of_sums(game, position, self.budget))
        ):
            return whole
        if (offer := (game.game if isinstance(game, Sums) else game).offer(Searchable)) is None:
            raise Opaque("its components have too many positions")
        functions, adds = Functions(*offer), self.convention == NORMAL
        if game.space.canonical is None:
            functions = functions._replace(canonical=None)
        known = islice(search.memo, 0, None, len(search.memo) // _SAMPLED_POSITIONS + 1)
        sample = [position, *map(search.key, self.first_options(position, _SAMPLED_OPTIONS))]
        reason = Opaque("its positions are not integers, strings, or tuples or sets of integers")
        sample += known
        # A number may only stand for the start, as n does for the set of 1 to n.
        for keys in keys_for([p for p in sample if game.space.shape_holding(p) is None] or sample):
            try:
                return _Program(lift_expansion(functions, keys.form, adds=adds), keys, lambda p: p)
            except Opaque as error:
                reason = error
        raise reason


def _sum_options(
    numbers: tuple[int, ...], *, spans: Sequence[tuple[int, int]], parts: Sequence[tuple[int, ...]]
) -> Iterator[tuple[int, ...]]:
    """A whole sum as a rule. The options of a component are a span of `parts`."""
    for place in range(len(numbers)):
        if not place or numbers[place] != numbers[place - 1]:
            others = numbers[:place] + numbers[place + 1 :]
            first, stop = spans[numbers[place]]
            for option in range(first, stop):
                yield tuple(sorted(others + parts[option]))


def _of_sums(sums: Sums, position: State, budget: Budget) -> _Program | None:
    """For misère sums of any games, if their components come to few positions in all."""
    from grundy.engines.searches.native.keys import Keys
    from grundy.ir.objects.expansion import Form, Functions, lift_expansion
    from grundy.planning.sums import Tokens

    def numbers_of(state: State) -> tuple[int, ...]:
        if type(state) is Tokens:
            return state.numbers
        return sums.numbered(sums.game, sums.game.for_misere((state,)))

    spans, parts = list[tuple[int, int]](), list[tuple[int, ...]]()
    with suppress(BadInput, Infeasible):
        numbers_of(position)
        while len(spans) < len(sums.components) and len(parts) < _MOST_COMPONENT_OPTIONS:
            options = sums.known_options.get(len(spans)) or sums.learn_options(len(spans))
            first = len(parts)
            budget.check()
            parts += islice(options, _MOST_COMPONENT_OPTIONS - first)
            spans.append((first, len(parts)))
    if not 0 < len(spans) == len(sums.components) or len(parts) >= _MOST_COMPONENT_OPTIONS:
        return None

    def translate(state: State) -> State:
        numbers = numbers_of(state)
        return numbers if max(numbers, default=0) < len(spans) else None

    functions = Functions((_sum_options, {"spans": spans, "parts": parts}), None, None, False)
    keys = Keys(Form("row"), len(spans).bit_length())
    return _Program(lift_expansion(functions, keys.form), keys, translate)
