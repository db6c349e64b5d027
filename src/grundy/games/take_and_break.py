"""Games given by a code: take some tokens from a heap, and leave the rest in some heaps."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from grundy.core import moves
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import StoredAs
from grundy.core.options import Option, Parts, Split, Step
from grundy.core.period import Period
from grundy.core.presentation import Presentation
from grundy.core.valuation import MoveFinder, Valuation
from grundy.engines.codes.code import Code, Modifier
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


def _splittings(code: Code, heap: int) -> Iterator[tuple[int, int, Modifier]]:
    """The tokens left, the number of parts from 2 up, and the condition on them."""
    for take, digit in code.splitting_takes(heap):
        for count in digit.counts_for(heap - take):
            if count >= 2:
                yield heap - take, count, digit.modifier


def prove_period(code: Code, table: Table) -> Proof | None:
    """The period that a table proves, for a finite code without modifiers."""
    found = window_period(table, max(1, int(code.most_parts)), len(code.digits) - 1)
    if found is not None:
        return Proof(found[0], "Guy-Smith theorem", found[1])
    if code.most_parts == 3 and table.size <= _LONGEST_RISING_TABLE:
        period = rising_period(table, table.size // 4)
        if period is not None and period.saltus.bit_count() == 1:
            from grundy.engines.codes.rising_proof import rises_for_ever

            last = rises_for_ever(code, period, table.size, table.budget.check)
            if last is not None:
                return Proof(period, "hexadecimal arithmetic-periodicity theorem", last)
    return None


class Splits(MoveFinder):
    def __init__(self, code: Code, finder: type[SplitFinder] = SplitFinder) -> None:
        self.code, self.finder = code, finder

    def moves_to(self, position: int, target: int, values: Valuation) -> Iterator[Step]:
        yield from moves.moves_to(_unsplit_options(self.code, position), target, values)
        finder, shortfall = self.finder(values), None
        for splitting in _splittings(self.code, position):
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
            finder.count(*splitting, target) for splitting in _splittings(self.code, position)
        )


class TakeAndBreak(Game):
    presentation = Presentation(describe=_describe, stones=int)

    def __init__(self, name: str, code: Code) -> None:
        self.name, self.code = name, code

    @property
    def key(self) -> Hashable:
        return self.code

    def options(self, position: int) -> Iterator[Option]:
        yield from _unsplit_options(self.code, position)
        for rest, count, modifier in _splittings(self.code, position):
            yield from (Split(*parts) for parts in partitions(rest, count, modifier))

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
        if not code.cycle and not code.has_modifiers and code.most_parts < float("inf"):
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
    return f"code {[[(sorted(d.counts), d.at_least, d.modifier) for d in part] for part in code]}"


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
