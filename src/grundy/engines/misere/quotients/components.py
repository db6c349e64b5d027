"""The components that a quotient is of, listed so that the options of each come before it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import length
from grundy.core.options import WIN, Option, Parts, Split, State, expand, unlabel
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.unlisted import size_of
from grundy.engines.codes.code import Code, Modifier
from grundy.engines.misere.quotients.meter import Meter, zeros
from grundy.engines.misere.quotients.monoid_loops import HALVINGS, Options

# Nominal nanoseconds for a heap of a code, a record of its options, and an option written out.
_HEAP_WORK, _RECORD_WORK, _OPTION_WORK = 4000, 500, 2000
_MOST_OPTIONS = 1 << 16
_MOST_LISTED_OPTIONS = 1 << 22
_HUGE = 1 << 24


class Coded(NamedTuple):
    """The code of a heap game, and the ways to split a number into so many parts."""

    code: Code
    partitions: Callable[[int, int, Modifier], Iterator[Parts]]


class Row:
    """The heaps of a code, which are listed in order from 0."""

    def __init__(self, coded: Coded) -> None:
        self.code, self.partitions = coded
        self.most_parts = self.code.most_parts
        self.takes = [take for take, digit in enumerate(self.code.digits) if not digit.is_zero]
        # The component of each heap, and the place and room of a copy in `Options.words`.
        self.numbers = zeros(0)
        self.place = self.room = 0
        self._steady: list[tuple[int, int, Modifier]] | None = None

    def moves(self, heap: int) -> list[tuple[int, int, Modifier]]:
        """Each amount that may be taken, with a number of heaps to leave and their condition."""
        if self._steady is not None:
            return self._steady
        code = self.code
        takes = range(heap + 1) if code.cycle else self.takes[: bisect_right(self.takes, heap)]
        digits = zip(takes, map(code.digit, takes), strict=True)
        found = [
            (take, n, d.modifier_for(n)) for take, d in digits for n in d.counts_for(heap - take)
        ]
        if not code.cycle and heap >= len(code.digits) + self.most_parts:
            self._steady = found
        return found


class Components:
    def __init__(self) -> None:
        self.options = Options(zeros(0, "q"), zeros(0, "q"), zeros(0))
        # How many options each has.
        self.sizes: list[int] = []
        self.rows: dict[Ruleset, Row] = {}
        # The components of the games that have no row.
        self.numbers: dict[Ruleset, dict[State, int]] = {}
        # The options of positions that have been met, and are not yet components.
        self._met: dict[tuple[Ruleset, State], list[Parts]] = {}
        self._listed = 0

    def __len__(self) -> int:
        return len(self.sizes)

    def number(self, game: Ruleset, position: State) -> int | None:
        if (row := self.rows.get(game)) is not None:
            return row.numbers[position] if position < len(row.numbers) else None
        return self.numbers.get(game, {}).get(position)

    def add_heap(self, row: Row, meter: Meter) -> None:
        numbers, heap = row.numbers, len(row.numbers)
        moves = row.moves(heap)
        meter.charge(_HEAP_WORK + _RECORD_WORK * len(moves))
        if heap >= row.room:  # the records so far go on using the old copy
            row.place, row.room = len(self.options.words), 2 * heap + 64
            self.options.words.extend(numbers + zeros(row.room - heap))
        records: list[int] = []
        size = 0
        for take, count, modifier in moves:
            rest = heap - take
            if count == 2 and modifier != "=":
                most = (rest - bool(modifier)) // 2
                records += HALVINGS, row.place, rest, most
                size += most
            elif count >= 2:
                for parts in row.partitions(rest, count, modifier):
                    meter.charge(_OPTION_WORK)
                    records += count, *map(numbers.__getitem__, parts)
                    size += 1
            elif count == bool(rest):
                records += (1, numbers[rest]) if rest else (0,)
                size += 1
        numbers.append(len(self.sizes))
        self.options.words[row.place + heap] = numbers[heap]
        self._append(records, size)

    def add_below(self, game: Ruleset, position: State, meter: Meter) -> None:
        """Add a position and all that it leads to, those whose play is shorter first."""
        numbers = self.numbers.setdefault(game, {})
        if position in numbers:
            return
        heights: dict[State, int] = {}
        path = {position: self._parts(game, position, meter)}
        while path:
            current, parts = next(reversed(path.items()))
            for part in parts:
                if part in path:
                    shown = game.presentation.show(part)
                    raise Cycles(f"play can return to {shown:.60}, so {game.name} has no quotient")
                if part not in heights and part not in numbers:
                    path[part] = self._parts(game, part, meter)
                    break
            else:
                below = chain.from_iterable(self._met[game, current])
                heights[current] = 1 + max((heights.get(part, 0) for part in below), default=0)
                path.popitem()
        for state in sorted(heights, key=heights.__getitem__):
            options = self._met[game, state]
            records = [
                n for parts in options for n in (len(parts), *map(numbers.__getitem__, parts))
            ]
            self._append(records, len(options))
            numbers[state] = len(self) - 1
            del self._met[game, state]

    def _parts(self, game: Ruleset, position: State, meter: Meter) -> Iterator[State]:
        if (game, position) not in self._met:
            options = [step.parts for step in expand(_few_options(game, position, meter))]
            self._listed += len(options) + 8
            if self._listed > _MOST_LISTED_OPTIONS:
                raise Infeasible("too many positions can be reached to list them")
            self._met[game, position] = options
        return chain.from_iterable(self._met[game, position])

    def _append(self, records: list[int], size: int) -> None:
        starts, stops, words = self.options
        starts.append(len(words))
        words.extend(records)
        stops.append(len(words))
        self.sizes.append(size)


class Cycles(BadInput):
    """A quotient needs play that always ends."""


def _few_options(game: Ruleset, position: State, meter: Meter) -> Iterator[Option]:
    numbers = position if type(position) is tuple else (position,)
    huge = any(type(number) is int and number > _HUGE for number in numbers)
    meter.charge(5 * _OPTION_WORK)
    listed = 0
    for labelled in patient_options(game, position, 1000 if huge else None):
        option = unlabel(labelled)[1]
        if option is WIN:
            shown = game.presentation.show(position)
            raise BadInput(f"{game.name} offers WIN at {shown}, so it has no misère form")
        count = length(option) if type(option) is range else 1
        count += size_of(option.parts) // 4 if type(option) is Split else 0
        if (listed := listed + count) > (1000 if huge else _MOST_OPTIONS):
            shown = game.presentation.show(position)
            raise Infeasible(f"{game.name} has too many options at {shown:.60} to list them")
        meter.charge(count * _OPTION_WORK)
        yield option
