"""Methods that read their values from a table, a period or a law."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from grundy.core.cells import D_CELL, WINS_AT_ONCE
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.method import Method
from grundy.core.values import INSTANT_WIN, POSITIVE, Infinite, Quantity, Value
from grundy.laws.law import Law

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.core.game import Game


class LawMethod(Method):
    """A law that was fitted to a table."""

    certainty = "conjectured"
    patience: int | None = 50_000

    def __init__(self, game: Game, budget: Budget, law: Law, of: Quantity, checked: str) -> None:
        super().__init__(game, budget)
        self.law = law
        self.of = of
        self.knows_values = of == "values"
        self.period = law.period if self.knows_values else None
        self.checked = checked
        self.name = f"{law.kind} law of the {of}, checked to {checked}"

    def cell(self, position: Any) -> int | None:
        numbers = (
            position if type(position) is tuple and self.game.coordinates != 1 else (position,)
        )
        if len(numbers) != self.game.coordinates or any(type(n) is not int for n in numbers):
            return None
        cell = self.law.at(position)
        return cell if cell is None or cell >= 0 or cell == WINS_AT_ONCE else None

    def covers(self, position: Any) -> bool:
        return self.cell(position) is not None

    def value(self, position: Any) -> Value:
        cell = self.cell(position)
        if cell is None:
            raise Infeasible(f"the law says nothing of {self.game.show(position)}")
        if self.knows_values:
            return INSTANT_WIN if cell == WINS_AT_ONCE else cell
        return Infinite(frozenset()) if cell == D_CELL else POSITIVE if cell else 0

    def run(self, span: range) -> Sequence[int]:
        if not self.knows_values:
            raise Infeasible("a law of outcomes says nothing of a split")
        return super().run(span) if self.period is None else self.period.run(span)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        if length(span) < 1000:
            return super().heaps_with(value, span)
        return self.law.heaps_with(value, span)

    def count_with(self, value: int, span: range) -> int:
        if length(span) < 1000:
            return super().count_with(value, span)
        return self.law.count_with(value, span)

    def reason(self, position: Any) -> str:
        return f"the table up to {self.checked} follows this law: {self.law.formula(self.of)}"
