"""Valuations that read a table or a period."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import Each
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.tables.index import TableIndex
from grundy.engines.tables.steady import SteadyCounts, as_array

if TYPE_CHECKING:
    from grundy.engines.tables.table import Table


class TableValuation(Valuation):
    """For a table of heaps whose options all lie in it."""

    def __init__(self, game: Ruleset, table: Table) -> None:
        super().__init__(game, table.budget, Evidence("computation", table.method))
        self.table, self.index = table, TableIndex(table)
        self.knows_values = table.knows_values

    def has_computed(self, position: int) -> bool:
        return self.knows_values and self.table.index(position) is not None

    def box_value(self, box: Each) -> Value:
        value = self.index.box_value(box)
        return super().box_value(box) if value is None else value

    def value(self, position: int) -> Value:
        cell: int = self.table.cells[position]
        return cell if self.knows_values or not cell else POSITIVE

    def run(self, span: range) -> Sequence[int]:
        cells: Sequence[int] = self.table.cells[span.start : span.stop]
        return cells

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        return self.index.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        return self.index.count_with(value, span)


class StreamValuation(Valuation):
    """For a table of heaps that computes its values again when they are read."""

    def __init__(self, game: Ruleset, budget: Budget, values: Sequence[int]) -> None:
        super().__init__(game, budget, Evidence("computation", "streamed table of values"))
        self.cells = values

    def covers(self, position: int) -> bool:
        return position < len(self.cells)

    def value(self, position: int) -> Value:
        return self.cells[position]

    def run(self, span: range) -> Sequence[int]:
        return self.cells[span.start : span.stop]


class PeriodValuation(Valuation):
    """For a period that a theorem gives."""

    total = True
    period: Period

    def __init__(self, game: Ruleset, budget: Budget, period: Period, theorem: str) -> None:
        super().__init__(game, budget, Evidence("theorem", theorem))
        self.period = period
        self._steady: SteadyCounts | None = None

    def value(self, position: int) -> Value:
        return self.period.at(position)

    def values(self, positions: Sequence[int]) -> Sequence[Value]:
        period, found = self.period, list[Value]()
        for start in range(0, len(positions), 1 << 18):
            self.budget.check()
            chunk = positions[start : start + (1 << 18)]
            if period.saltus or period.end > len(chunk) or (heaps := as_array(chunk)) is None:
                found += map(period.at, chunk)
            else:
                import numpy as np

                laps = np.maximum(heaps - period.preperiod, 0) // period.length
                found += np.array(period.values[: period.end])[
                    heaps - laps * period.length
                ].tolist()
        return found

    def steady(self, total: int) -> SteadyCounts | None:
        if self._steady is None or self._steady.total != total:
            found = None if self.period.saltus else self.shortcuts.steady_from(self.period)
            self._steady = found and SteadyCounts(self, total, *found)
        return self._steady

    def winning_counts(self, positions: Sequence[int], total: int) -> Sequence[int] | None:
        steady = self.steady(total) if len(positions) >= 64 else None
        return steady.each(positions) if steady else None

    def winning_count_in(self, span: range, total: int) -> int | None:
        steady = self.steady(total)
        return steady.over(span) if steady else None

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
