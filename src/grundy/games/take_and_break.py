"""Games given by a code: take some tokens from a heap, and leave the rest in some heaps."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grundy.core import finding
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.options import Option, Parts, Split, Step
from grundy.engines.codes.code import Code, Modifier
from grundy.engines.codes.code_table import CodeTable
from grundy.engines.codes.split_finder import Incomplete, SplitFinder
from grundy.engines.tables.periods import rising_period, window_period
from grundy.engines.tables.table import Proof, Table
from grundy.games.subtraction import FERGUSON

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.core.method import Method

_LONGEST_RISING_TABLE = 1 << 18


class TakeAndBreak(Game):
    def __init__(self, name: str, code: Code) -> None:
        self.name = name
        self.code = code
        self.provable = not code.cycle and not code.has_modifiers and code.most_parts < float("inf")
        every_digit = code.digits + code.cycle
        if code.most_parts <= 1 and all(d.allows(0) == d.allows(1) for d in every_digit):
            self.tameness = FERGUSON

    def fingerprint(self) -> str:
        parts = [[(sorted(d.counts), d.at_least, d.modifier) for d in part] for part in self.code]
        return f"code {parts}"

    def options(self, position: int) -> Iterator[Option]:
        yield from self.unsplit_options(position)
        for rest, count, modifier in self.splittings(position):
            yield from (Split(*parts) for parts in _partitions(rest, count, modifier))

    def unsplit_options(self, heap: int) -> Iterator[Option]:
        digit_list, cycle = self.code
        for take, digit in enumerate(digit_list[:heap]):
            if digit.allows(1):
                yield heap - take
        for place, digit in enumerate(cycle):
            if digit.allows(1):
                yield range(heap - len(digit_list) - place, 0, -len(cycle))
        if self.code.digit(heap).allows(0):
            yield Split()

    def splittings(self, heap: int) -> Iterator[tuple[int, int, Modifier]]:
        """The tokens left, the number of parts from 2 up, and the condition on them."""
        for take, digit in self.code.splitting_takes(heap):
            for count in digit.counts_for(heap - take):
                if count >= 2:
                    yield heap - take, count, digit.modifier

    def stones(self, position: int) -> int:
        return position

    def describe(self, position: int, parts: Parts) -> str:
        taken, left = position - sum(parts), " and ".join(map(digits, parts))
        if len(parts) < 2:
            return f"take {digits(taken)}"
        return f"take {digits(taken)}, leave {left}" if taken else f"split into {left}"

    def tabulator(self, budget: Budget) -> Table:
        return CodeTable(self.code, budget)

    def prove(self, table: Table) -> Proof | None:
        code = self.code
        if not self.provable:
            return None
        found = window_period(table, max(1, int(code.most_parts)), len(code.digits) - 1)
        if found is not None:
            return Proof(found[0], "Guy-Smith theorem", found[1])
        if code.most_parts == 3 and table.size <= _LONGEST_RISING_TABLE:
            period = rising_period(table, table.size // 4)
            if period is not None and period.saltus.bit_count() == 1:
                from grundy.engines.codes.rising_proof import rises_for_ever

                last = rises_for_ever(code, period, table.size)
                if last is not None:
                    return Proof(period, "hexadecimal arithmetic-periodicity theorem", last)
        return None

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        yield from finding.moves_to(self.unsplit_options(position), target, method)
        finder, shortfall = SplitFinder(method), None
        for splitting in self.splittings(position):
            finder.spend(1)
            try:
                yield from map(Step, finder.find(*splitting, target))
            except Incomplete as error:
                shortfall = error
        if shortfall is not None:
            raise shortfall

    def count_moves_to(self, position: int, target: int, method: Method) -> int:
        finder = SplitFinder(method)
        return finding.count_moves_to(self.unsplit_options(position), target, method) + sum(
            finder.count(*splitting, target) for splitting in self.splittings(position)
        )


def _partitions(total: int, count: int, modifier: Modifier) -> Iterator[tuple[int, ...]]:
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
