"""Nim: take any number from one heap."""

from collections.abc import Iterator, Sequence

from grundy.core.budget import Budget
from grundy.core.offers import Tame
from grundy.core.options import Step
from grundy.core.range_sums import with_bit
from grundy.core.ruleset import Ruleset
from grundy.engines.offers import direct
from grundy.engines.tables.valuations import PeriodValuation
from grundy.engines.takes.amounts import Amounts
from grundy.games.subtraction import BOUTON, Take
from grundy.ir.expression import Expression


class _Bouton(PeriodValuation):
    def __init__(self, game: Ruleset, budget: Budget) -> None:
        super().__init__(game, budget, *BOUTON)

    def values(self, positions: Sequence[int]) -> Sequence[int]:
        return positions

    def reason(self, position: int) -> str:
        return "a Nim heap can move to every smaller size, so its value is its size"

    def moves_to(self, position: int, target: int) -> Iterator[Step]:
        if target < position:
            yield Step((target,))

    def count_moves_to(self, position: int, target: int) -> int:
        return int(target < position)

    def winning_counts(self, positions: Sequence[int], total: int) -> Sequence[int]:
        return [heap ^ total < heap for heap in positions]

    def winning_count_in(self, span: range, total: int) -> int:
        return with_bit(span, total.bit_length() - 1)


class Nim(Take):
    def __init__(self, name: str = "nim") -> None:
        super().__init__(name, Amounts(spans=((Expression("1"), Expression("n", variable=True)),)))

    def strategies(self) -> Iterator[object]:
        yield from super().strategies()
        yield from (direct(self, _Bouton), Tame("Bouton's theorem for misère Nim"))
