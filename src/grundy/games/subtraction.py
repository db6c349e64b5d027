"""Take a listed amount from one heap, or any amount but those listed."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import OptionCost, Tame
from grundy.core.options import Option, Parts
from grundy.core.period import Period
from grundy.core.presentation import Presentation
from grundy.core.space import Space
from grundy.core.values import least_missing
from grundy.engines.offers import (
    Families,
    OutcomeTabulator,
    PeriodTheorem,
    Tabulator,
)
from grundy.engines.tables.periods import rising_period, window_period
from grundy.engines.tables.table import Proof, Table
from grundy.engines.takes.amounts import Amounts
from grundy.engines.takes.move_counts import TakeShortcuts
from grundy.engines.takes.primes import divisors
from grundy.engines.takes.take_table import TakeTable
from grundy.ir.expression import Expression

if TYPE_CHECKING:
    from grundy.ir.logic import Moves

FERGUSON = Tame("Ferguson's theorem for subtraction games")
BOUTON = Period([0], 0, 1, 1), "Bouton's theorem"
_FACTORING_WORK = 20_000  # for each divisor of a large heap


def _describe(position: int, parts: Parts) -> str:
    return f"take {digits(position - parts[0])}"


def _sieve(amounts: Amounts, budget: Budget) -> Table:
    from grundy.engines.takes.sieve import Sieve

    return Sieve(amounts, budget)


def _moves(amounts: Amounts) -> Moves:
    from grundy.games.built_in_moves import subtraction_moves

    return subtraction_moves(amounts)


def _prove_window(largest: int, table: Table) -> Proof | None:
    found = window_period(table, 1, largest)
    return found and Proof(found[0], "subtraction window", found[1])


class Take(Game):
    presentation = Presentation(describe=_describe, stones=int)

    def __init__(self, name: str, amounts: Amounts) -> None:
        self.name, self.amounts = name, amounts
        self.space = Space(sparse=not (amounts.constants or amounts.families or amounts.is_fixed))

    @property
    def key(self) -> Hashable:
        constants, families, spans, *divisors = self.amounts
        return constants, families, tuple(end.text for span in spans for end in span), *divisors

    def options(self, position: int) -> Iterator[Option]:
        amounts = self.amounts
        yield from (position - amount for amount in amounts.constants if amount <= position)
        yield from amounts.heaps_left(position)
        for family in amounts.families:
            yield from (position - amount for amount in family(position))
        if amounts.divisors and position:
            taken = divisors(position)[: None if amounts.whole_heap else -1]
            yield from (position - amount for amount in taken)

    def strategies(self) -> Iterator[object]:
        amounts = self.amounts
        yield from (amounts, Tabulator(partial(TakeTable, amounts)), TakeShortcuts(amounts))
        if amounts.families and not amounts.spans and not amounts.divisors:
            yield OutcomeTabulator(partial(_sieve, amounts))
        if amounts.largest is not None:
            yield PeriodTheorem(partial(_prove_window, amounts.largest))
        yield Families(partial(_moves, amounts))
        if amounts.is_fixed:
            yield FERGUSON
        if amounts.divisors:
            yield OptionCost(_FACTORING_WORK)


class AllBut(Game):
    presentation = Take.presentation

    def __init__(self, name: str, excluded: Amounts) -> None:
        self.name, self.excluded = name, Take(name, excluded)

    @property
    def key(self) -> Hashable:
        return self.excluded.key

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

    def strategies(self) -> Iterator[object]:
        excluded = self.excluded.amounts
        yield excluded
        if excluded.largest is not None:
            yield Tabulator(partial(TakeTable, self.allowed(excluded.largest)))
            yield PeriodTheorem(partial(_prove_all_but, excluded.largest))
        if excluded.is_fixed:
            yield FERGUSON

    def allowed(self, largest: int) -> Amounts:
        """The amounts that may be taken, where none above `largest` is excluded."""
        ends = [(largest + 1 - gap[-1], largest + 1 - gap[0]) for gap in self.options(largest + 1)]
        texts = [(digits(least), digits(most) if most <= largest else "n") for least, most in ends]
        return Amounts(spans=tuple((Expression(a), Expression(b, variable=True)) for a, b in texts))


def _prove_all_but(window: int, table: Table) -> Proof | None:
    """The next values follow from `_state`, so a state that recurs starts a period."""
    size, period = table.size, rising_period(table, table.size // 2)
    if period is None or size - period.length < window:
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
