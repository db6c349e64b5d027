"""Games given by a code: take some tokens from a heap, and leave the rest in some heaps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain
from math import inf
from typing import TYPE_CHECKING

from grundy.core import moves
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import StoredAs
from grundy.core.options import Option, Parts, Split, Step
from grundy.core.period import Period
from grundy.core.presentation import Presentation
from grundy.core.valuation import MoveFinder, Valuation
from grundy.engines.codes.code import Added, Code, Modifier
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.codes.move_counts import CodeShortcuts
from grundy.engines.codes.offers import Streamer
from grundy.engines.codes.split_finder import Incomplete, SplitFinder
from grundy.engines.offers import Direct, Families, PeriodTheorem, Tabulator
from grundy.engines.tables.periods import rising_period, window_period
from grundy.engines.tables.table import Proof, Table
from grundy.engines.tables.valuations import PeriodValuation
from grundy.games.subtraction import BOUTON, FERGUSON

if TYPE_CHECKING:
    from grundy.engines.codes.stream import Stream
    from grundy.ir.logic import Moves

_LONGEST_RISING_TABLE = 1 << 18
_MOST_RARE_SHARE = 0.2
# Infinite codes whose values a classical theorem gives.
_SOLVED = {
    Code.from_bits([0], (3,)): BOUTON,
    Code.from_bits([4], (3,)): (Period([0, 1, 2, 4, 3], 1, 4, 4), "the formula for Lasker's Nim"),
}


def _describe(position: int, parts: Parts) -> str:
    taken, left = position - sum(parts), " and ".join(map(digits, parts))
    if len(parts) < 2:
        return f"take {digits(taken)}"
    if taken < 0:
        return f"add {digits(-taken)}, leave {left}"
    return f"take {digits(taken)}, leave {left}" if taken else f"split into {left}"


def _unsplit_options(code: Code, heap: int) -> Iterator[Option]:
    digit_list, cycle = code
    for take, digit in enumerate(digit_list[:heap]):
        if digit.allows(1):
            yield heap - take
    for place, digit in enumerate(cycle):
        if digit.allows(1):
            yield range(heap - len(digit_list) - place, 0, -len(cycle))
    if code.digit(heap).allows(0):
        yield Split()


def _splittings(code: Code, added: Added, heap: int) -> Iterator[tuple[int, int, Modifier]]:
    """The tokens left, the number of parts from 2 up, and the condition on them."""
    adding = ((-more, digit) for more, digit in enumerate(added, 1))
    for take, digit in chain(adding, code.splitting_takes(heap)):
        for count in digit.counts_for(heap - take):
            if count >= 2:
                yield heap - take, count, digit.modifier_for(count)


def _guy_smith(most_parts: int, longest_take: int, table: Table) -> Proof | None:
    found = window_period(table, most_parts, longest_take)
    return found and Proof(found[0], "Guy-Smith theorem", found[1])


def prove_period(code: Code, table: Table) -> Proof | None:
    """The period that a table proves, for a finite code without modifiers."""
    if proof := _guy_smith(max(1, int(code.most_parts)), len(code.digits) - 1, table):
        return proof
    if code.most_parts == 3 and table.size <= _LONGEST_RISING_TABLE:
        period = rising_period(table, table.size // 4)
        if period is not None and period.saltus.bit_count() == 1:
            from grundy.engines.codes.rising_proof import rises_for_ever

            last = rises_for_ever(code, period, table.size, table.budget.check)
            if last is not None:
                return Proof(period, "hexadecimal arithmetic-periodicity theorem", last)
    return None


class Splits(MoveFinder):
    def __init__(
        self, code: Code, finder: type[SplitFinder] = SplitFinder, added: Added = ()
    ) -> None:
        self.code, self.finder, self.added = code, finder, added

    def moves_to(self, position: int, target: int, values: Valuation) -> Iterator[Step]:
        yield from moves.moves_to(_unsplit_options(self.code, position), target, values)
        finder, shortfall = self.finder(values), None
        for splitting in _splittings(self.code, self.added, position):
            finder.spend(1)
            try:
                yield from map(Step, finder.find(*splitting, target))
            except Incomplete as error:
                shortfall = error
        if shortfall is not None:
            raise shortfall

    def count(self, position: int, target: int, values: Valuation) -> int:
        finder = self.finder(values)
        return moves.count_moves_to(_unsplit_options(self.code, position), target, values) + sum(
            finder.count(*splitting, target)
            for splitting in _splittings(self.code, self.added, position)
        )


class _Breaking(Game):
    presentation = Presentation(describe=_describe, stones=int)

    def __init__(self, name: str, code: Code, added: Added = ()) -> None:
        self.name, self.code, self.added = name, code, added

    def options(self, position: int) -> Iterator[Option]:
        yield from _unsplit_options(self.code, position)
        for rest, count, modifier in _splittings(self.code, self.added, position):
            yield from (Split(*parts) for parts in partitions(rest, count, modifier))


class AddAndBreak(_Breaking):
    """Some moves add tokens, and split the heap into parts that are all smaller than it was.

    It is no `TakeAndBreak`, whose kernels, streams and quotients know only moves that take.
    """

    @property
    def key(self) -> Hashable:
        return self.code, self.added

    def strategies(self) -> Iterator[object]:
        code, adding = self.code, Code(self.added)
        yield Tabulator(partial(CodeTable, code, added=self.added))
        yield Splits(code, added=self.added)
        yield StoredAs(lambda: f"{_identity(code)} adding {_identity(adding)}")
        most_parts = max(code.most_parts, adding.most_parts)
        if not (code.cycle or code.has_modifiers or adding.has_modifiers) and most_parts < inf:
            # The proof needs only that the parts are smaller, and that their total is large.
            yield PeriodTheorem(partial(_guy_smith, int(most_parts), len(code.digits) - 1))


class TakeAndBreak(_Breaking):
    @property
    def key(self) -> Hashable:
        return self.code

    def strategies(self) -> Iterator[object]:
        code = self.code
        yield from (Tabulator(partial(CodeTable, code)), Splits(code))
        yield Families(partial(_moves, code))
        yield StoredAs(partial(_identity, code))
        if code.has_two_parts:
            yield Streamer(partial(_stream, code), partial(_is_sparse, code))
        if code in _SOLVED:
            period, theorem = _SOLVED[code]
            yield Direct(lambda budget: [PeriodValuation(self, budget, period, theorem)])
        if not code.cycle and not code.has_modifiers and code.most_parts < inf:
            yield PeriodTheorem(partial(prove_period, code))
        if not code.cycle and code.most_parts <= 2:
            yield CodeShortcuts(code)
        if code.most_parts <= 1 and all(d.allows(0) == d.allows(1) for d in chain(*code)):
            yield FERGUSON


def _moves(code: Code) -> Moves:
    from grundy.games.built_in_moves import code_moves

    return code_moves(code)


def _stream(code: Code, table: Table) -> Stream:
    from grundy.engines.codes.stream import Stream

    return Stream(code, table)


def _is_sparse(code: Code, table: Table) -> bool:
    from grundy.engines.codes.two_parts import TwoParts

    return TwoParts(table, code).rare_share() < _MOST_RARE_SHARE


def _identity(code: Code) -> str:
    parts = [
        [(sorted(d.counts), d.at_least, d.modifier, *d.exceptions) for d in part] for part in code
    ]
    return f"code {parts}"


def partitions(total: int, count: int, modifier: Modifier) -> Iterator[tuple[int, ...]]:
    """The ways to write `total` as `count` ascending parts."""
    if modifier == "=":
        if total % count == 0:
            yield (total // count,) * count
        return
    gap = int(modifier == "!")
    stack: list[tuple[tuple[int, ...], Iterator[int]]] = []

    def choices(chosen: tuple[int, ...]) -> tuple[tuple[int, ...], Iterator[int]]:
        left = count - len(chosen)
        most = (total - sum(chosen) - gap * left * (left - 1) // 2) // left
        return chosen, iter(range(chosen[-1] + gap if chosen else 1, most + 1))

    stack.append(choices(()))
    while stack:
        chosen, candidates = stack[-1]
        part = next(candidates, None)
        if part is None:
            stack.pop()
        elif len(chosen) + 2 < count:
            stack.append(choices((*chosen, part)))
        else:
            parts = (*chosen, part, total - sum(chosen) - part)
            if modifier != "?" or parts[0] != parts[-1]:
                yield parts
