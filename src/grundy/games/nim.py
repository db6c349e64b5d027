"""Nim: take any number from one heap."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from grundy.core.method import Formula, Method
from grundy.core.options import Parts, Step
from grundy.core.period import Period
from grundy.engines.takes.amounts import Amounts
from grundy.games.subtraction import Take
from grundy.ir.expression import Expression

if TYPE_CHECKING:
    from grundy.core.budget import Budget
    from grundy.core.values import Value
    from grundy.laws.law import Law


class _HeapSizes(Formula):
    def values(self, positions: Sequence[Any]) -> Sequence[Value]:
        return positions


class Nim(Take):
    theorem = "Bouton's theorem"

    def __init__(self, name: str = "nim") -> None:
        super().__init__(name, Amounts(spans=((Expression("1"), Expression("n", variable=True)),)))
        self.tameness = "Bouton's theorem for misère Nim"

    def formula(self, position: int, budget: Budget) -> int:
        return position

    def reason(self, position: int) -> str:
        return "a Nim heap can move to every smaller size, so its value is its size"

    def methods(self, budget: Budget) -> list[Method]:
        return [_HeapSizes(self, budget)]

    def law(self) -> Law:
        from grundy.laws.periodic import Periodic

        return Periodic(Period([0], 0, 1, 1))

    def moves_to(self, position: int, target: int, method: Method) -> Iterator[Step]:
        if target < position:
            yield Step((target,))

    def winning_counts(self, positions: Parts, total: int) -> Sequence[int]:
        return [heap ^ total < heap for heap in positions]
