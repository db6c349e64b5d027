"""Valuations that read a table or a period."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value

if TYPE_CHECKING:
    from grundy.engines.tables.table import Table


class TableValuation(Valuation):
    """For a table of heaps whose options all lie in it."""

    def __init__(self, game: Ruleset, table: Table) -> None:
        super().__init__(game, table.budget, Evidence("computation", table.method))
        self.table = table
        self.knows_values = table.knows_values

    def value(self, position: int) -> Value:
        cell: int = self.table.cells[position]
        return cell if self.knows_values or not cell else POSITIVE

    def run(self, span: range) -> Sequence[int]:
        cells: Sequence[int] = self.table.cells[span.start : span.stop]
        return cells

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return self.table.heaps_with(value, span)


class PeriodValuation(Valuation):
    """For a period that a theorem gives."""

    total = True
    period: Period

    def __init__(self, game: Ruleset, budget: Budget, period: Period, theorem: str) -> None:
        super().__init__(game, budget, Evidence("theorem", theorem))
        self.period = period

    def value(self, position: int) -> Value:
        return self.period.at(position)

    def values(self, positions: Sequence[int]) -> Sequence[Value]:
        return list(map(self.period.at, positions))

    def run(self, span: range) -> Sequence[int]:
        return self.period.run(span)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return self.period.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        return self.period.count_with(value, span)

    def reason(self, position: int) -> str:
        period = self.period
        if position < period.end:
            return ""
        laps, place = divmod(position - period.preperiod, period.length)
        rise = f", rising by {period.saltus} each time" if period.saltus else ""
        gain = f" plus {brief(laps)} × {period.saltus}" if period.saltus else ""
        return (
            f"from heap {period.preperiod} the values repeat every {period.length}{rise}, "
            f"so this is the value of heap {period.preperiod + place}{gain}"
        )
