"""Take a listed amount from one heap, or any amount but those listed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.options import Option, Parts
from grundy.core.values import least_missing
from grundy.engines.tables.periods import rising_period, window_period
from grundy.engines.tables.table import Proof, Table
from grundy.engines.takes.amounts import Amounts
from grundy.engines.takes.primes import divisors
from grundy.engines.takes.take_table import TakeTable
from grundy.ir.expression import Expression

if TYPE_CHECKING:
    from grundy.core.budget import Budget

FERGUSON = "Ferguson's theorem for subtraction games"


class Take(Game):
    def __init__(self, name: str, amounts: Amounts) -> None:
        self.name = name
        self.amounts = amounts
        self.sparse = not amounts.constants and not amounts.families and not amounts.is_fixed
        self.provable = amounts.largest is not None
        self.tameness = FERGUSON if amounts.is_fixed else None

    def options(self, position: int) -> Iterator[Option]:
        amounts = self.amounts
        yield from (position - amount for amount in amounts.constants if amount <= position)
        yield from amounts.heaps_left(position)
        for family in amounts.families:
            yield from (position - amount for amount in family(position))
        if amounts.divisors and position:
            taken = divisors(position)[: None if amounts.whole_heap else -1]
            yield from (position - amount for amount in taken)

    def landmarks(self) -> list[int]:
        items = [item for span in self.amounts.spans for end in span for item in end.postfix]
        return [*self.amounts.constants, *(item for item in items if isinstance(item, int))]

    def stones(self, position: int) -> int:
        return position

    def describe(self, position: int, parts: Parts) -> str:
        return f"take {digits(position - parts[0])}"

    def tabulator(self, budget: Budget) -> Table | None:
        return TakeTable(self.amounts, budget)

    def outcome_tabulator(self, budget: Budget) -> Table | None:
        if not self.amounts.families or self.amounts.spans or self.amounts.divisors:
            return None
        from grundy.engines.takes.sieve import Sieve

        return Sieve(self.amounts, budget)

    def prove(self, table: Table) -> Proof | None:
        largest = self.amounts.largest
        found = None if largest is None else window_period(table, 1, largest)
        return found and Proof(found[0], "subtraction window", found[1])


class AllBut(Take):
    """`amounts` are the allowed ones where the excluded are finitely many."""

    def __init__(self, name: str, excluded: Amounts) -> None:
        self.excluded = Take(name, excluded)
        self.largest = excluded.largest
        allowed = Amounts()
        if self.largest is not None:
            ends = [
                (self.largest + 1 - gap[-1], self.largest + 1 - gap[0])
                for gap in self.options(self.largest + 1)
            ]
            texts = [
                (digits(least), digits(most) if most <= self.largest else "n")
                for least, most in ends
            ]
            allowed = Amounts(
                spans=tuple((Expression(a), Expression(b, variable=True)) for a, b in texts)
            )
        super().__init__(name, allowed)
        self.sparse, self.provable = False, self.largest is not None
        self.tameness = self.excluded.tameness

    def options(self, position: int) -> Iterator[Option]:
        barred = [
            option if isinstance(option, range) else range(option, option + 1)
            for option in _at_most(self.excluded.options(position))
        ]
        barred = sorted((span for span in barred if span), key=lambda span: span.start)
        start = 0
        for span in *barred, range(position, position + 1):
            if start < span.start:
                yield range(start, span.start)
            start = max(start, span.stop)

    def tabulator(self, budget: Budget) -> Table | None:
        return super().tabulator(budget) if self.provable else None

    def prove(self, table: Table) -> Proof | None:
        """The next values follow from `_state`, so a state that recurs starts a period."""
        size, window = table.size, self.largest
        period = None if window is None else rising_period(table, size // 2)
        if window is None or period is None or size - period.length < window:
            return None
        (floor, state), (later_floor, later_state) = (
            _state(table, heap, window) for heap in (size - period.length, size)
        )
        if state != later_state or later_floor - floor != period.saltus:
            return None
        return Proof(period, "all-but periodicity theorem", size - 1)


def _at_most(options: Iterator[Option]) -> Iterator[Option]:
    for listed, option in enumerate(options):
        if listed > 1_000_000:
            raise Infeasible("too many amounts are excluded to list them")
        yield option


def _state(table: Table, heap: int, window: int) -> tuple[int, object]:
    """The mex of the heaps that are always in reach, and what matters above it."""
    reachable = set(table.cells[: heap - window])
    floor = least_missing(reachable)
    recent = [max(value - floor, -1) for value in table.cells[heap - window : heap]]
    return floor, ({value - floor for value in reachable if value > floor}, recent)
