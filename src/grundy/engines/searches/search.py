"""Memoised search from a game's options alone, with an explicit stack so that depth is no limit."""

import gc
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import Any

from grundy.core.budget import Budget, MemoryWatch
from grundy.core.cells import UNKNOWN, WINS_AT_ONCE
from grundy.core.errors import GrundyError, Infeasible, OutOfReach
from grundy.core.finding import ascending
from grundy.core.game import Game
from grundy.core.integers import brief, length
from grundy.core.method import Method
from grundy.core.options import WIN, Labelled, Parts, Split, Step, unlabel
from grundy.core.policy import SECOND
from grundy.core.values import INSTANT_WIN, Infinite, Value
from grundy.engines.graphs.digraph import Labels
from grundy.engines.tables.table import Table

# Work is counted in options, and a new position costs as much as this many.
POSITION_OPTIONS = 24
# What a search may spend when no time limit is given.
LONG_SEARCH = 60 * SECOND
_OPTIONS_BETWEEN_LOOKS = 50_000
_LONG_RANGE = 20_000
_SUSPECT_DEPTH = 100_000
_UNSETTLED = frozenset(range(UNKNOWN, 0)) - {WINS_AT_ONCE}


class CycleMet(Exception):
    """Play can return to a position, so the plain mex does not apply."""


class CollectorPause:
    """Python's cycle collector would go through a deep stack again and again, and free nothing."""

    def __enter__(self) -> None:
        self.was_enabled = gc.isenabled()
        gc.disable()

    def __exit__(self, *exception: object) -> None:
        if self.was_enabled:
            gc.enable()


class Search(Method):
    """`memo` maps positions to their values, or to WINS_AT_ONCE. Cells of `table` are leaves."""

    name = "search of the options"

    def __init__(self, game: Game, budget: Budget, table: Table | None = None) -> None:
        super().__init__(game, budget)
        self.table = table
        self.memo: dict[Any, int] = {}
        self.infinite: dict[Any, Infinite] = {}
        # For each position on a cycle: the labels of its strong component, and its place there.
        self.cycles: dict[Any, tuple[Labels, int]] = {}
        self.splits_seen = False
        self.depth = 0  # of the stack, when a search last stopped
        self.options_seen = 0
        self.ceiling = 0.0
        self.memory = MemoryWatch(budget, "the search")
        self.allow(None)

    def allow(self, work: float | None) -> None:
        """Let the search do this much more work. None means as much as the budget allows."""
        if work is None:
            work = LONG_SEARCH if self.budget.time_limit is None else float("inf")
        self.ceiling = self.options_seen + work / self.game.option_work
        self.memory.pause()

    def look(self, options_seen: int) -> int:
        """Meet the limits, and return the count at which to look again."""
        self.options_seen = options_seen
        if options_seen > self.ceiling:
            raise Infeasible(f"a search of {options_seen:,} options did not finish")
        self.memory.check()
        self.budget.report("searching", len(self.memo))
        return options_seen + _OPTIONS_BETWEEN_LOOKS

    def key(self, position: Any) -> Hashable:
        canonical = self.game.canonical
        return position if canonical is None else canonical(position)

    def recall(self, key: Any) -> int | None:
        """The finite value or WINS_AT_ONCE, if the memo or the table has it."""
        found = self.memo.get(key)
        if found is None and self.table is not None:
            index = self.table.index(key)
            if index is not None and (
                (cell := self.table.cells[index]) >= 0 or cell == WINS_AT_ONCE
            ):
                found = self.memo[key] = cell
        return found

    def value(self, position: Any) -> Value:
        key = self.key(position)
        if self.recall(key) is None and key not in self.infinite:
            try:
                with CollectorPause():
                    self.explore(key)
            except CycleMet:
                from grundy.engines.searches.cycles import explore_cycles

                self.loopy = True
                self.name = "search with Smith's rule for cycles"
                explore_cycles(self, key)
            except OutOfReach as error:
                if self.depth < _SUSPECT_DEPTH:
                    raise
                hint = f"play had gone {self.depth:,} moves deep, and may never end"
                raise type(error)(f"{error} ({hint})") from None
        return self.stored(key)

    def stored(self, key: Any) -> Value:
        found = self.memo.get(key)
        if found is None:
            return self.infinite[key]
        return INSTANT_WIN if found == WINS_AT_ONCE else found

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        if self.table is not None and self.table.index(span[-1]) is not None:
            return self.table.heaps_with(value, span)
        return super().heaps_with(value, span)

    def delay(self, position: Any, step: Step) -> tuple[int, ...]:
        here = self.cycles.get(self.key(position))
        there = self.cycles.get(self.key(step.parts[0])) if len(step.parts) == 1 else None
        if here is None or there is None or here[0] is not there[0]:
            return ()
        return here[0].delay(here[1], there[1])

    def explore(self, root: Any) -> None:
        """Put `root` in the memo, with every position that it needs."""
        game, memo = self.game, self.memo
        known, options_of, vet = memo.get, game.unchecked_options, game.vet
        plain = game.canonical is None and self.table is None
        count = self.options_seen
        next_look = count + 1000
        stack: list[tuple[Any, ...]] = []
        on_stack = {root}
        position, seen = root, set[int]()
        front: Iterator[Any] | None = None  # options to take before the rest
        try:
            options = iter(options_of(position))
            while True:
                add, child, won = seen.add, None, False
                for option in options if front is None else chain(front, options):
                    count += 1
                    if count > next_look:
                        next_look = self.look(count)
                    kind = type(option)
                    if kind is Labelled:
                        option = unlabel(option)[1]
                        kind = type(option)
                    if kind is Split:
                        count += 2
                        try:
                            left, right = option.parts
                            left, right = memo[left], memo[right]
                        except (KeyError, ValueError):
                            if child := self.add_sum(seen, option.parts):
                                front = iter((option,))
                                break
                        else:
                            if left >= 0 <= right:
                                add(left ^ right)
                        continue
                    value = known(option)
                    if value is not None:
                        add(value)
                    elif option is WIN:
                        won = True
                        break
                    elif kind is range:
                        count += length(option) // 2
                        if option and not self.add_range(seen, option, count):
                            front = iter(option)
                            break
                    else:
                        key = vet(option) if plain else self.key(vet(option))
                        value = None if plain and key is option else self.recall(key)
                        if value is None:
                            child = (key,)
                            break
                        add(value)
                else:
                    front = None
                if child:
                    stack.append((position, options, front, seen, kind is Split))
                    (position,) = child
                    if position in on_stack or position in self.infinite:
                        raise CycleMet
                    on_stack.add(position)
                    count += POSITION_OPTIONS
                    seen, front = set(), None
                    options = iter(options_of(position))
                elif won or front is None:
                    value = WINS_AT_ONCE if won else 0
                    while value in seen and not won:
                        value += 1
                    memo[position] = value
                    if not stack:
                        return
                    on_stack.remove(position)
                    position, options, front, seen, in_split = stack.pop()
                    if not in_split:
                        seen.add(value)
        except (OutOfReach, CycleMet, MemoryError):
            raise
        except Exception as error:
            raise self.blame(position, error) from error
        finally:
            self.options_seen, self.depth = count, len(stack)

    def add_sum(self, seen: set[int], parts: Parts) -> Parts | None:
        """Add the value of a split, or else return the key of a part that must be searched."""
        total = 0
        for part in parts:
            value = self.memo.get(part)
            if value is None:
                self.splits_seen = True
                value = self.recall(key := self.key(self.game.vet(part)))
                if value is None:
                    return (key,)
            if value == WINS_AT_ONCE:
                return None
            total ^= value
        seen.add(total)
        return None

    def add_range(self, seen: set[int], span: range, count: int) -> bool:
        """Add the values of a whole range at once, if they are all known."""
        span, table = ascending(span), self.table
        values: Iterable[Any] = map(self.memo.get, span)
        if table is not None and span.start >= 0 and table.index(span[-1]) is not None:
            cut = slice(span.start, span.stop, span.step)
            values = table.cells[cut] if len(span) < _LONG_RANGE else table.distinct_values(cut)
        elif count > self.ceiling:
            raise Infeasible(f"a search of {brief(count)} options did not finish")
        elif length(span) > _LONG_RANGE:
            return False
        found = set(values)
        if None in found or not found.isdisjoint(_UNSETTLED):
            return False
        seen |= found
        return True

    def blame(self, position: Any, error: Exception) -> GrundyError:
        """Go through the checked options again, so that the game can name its mistake."""
        for _ in self.game.options(position):
            self.budget.check()
        if isinstance(error, GrundyError):
            return error
        raise error
