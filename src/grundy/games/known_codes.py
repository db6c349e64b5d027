"""Infinite codes whose values a classical theorem gives."""

from grundy.core.budget import Budget
from grundy.core.method import Method
from grundy.core.period import Period
from grundy.engines.codes.code import Code
from grundy.engines.tables.table_methods import PeriodMethod
from grundy.games.take_and_break import TakeAndBreak
from grundy.laws.law import Law

_THEOREMS = {
    Code.from_bits([0], (3,)): ("Bouton's theorem", Period([0], 0, 1, 1)),
    Code.from_bits([4], (3,)): ("the formula for Lasker's Nim", Period([0, 1, 2, 4, 3], 1, 4, 4)),
}


def known_code(name: str, code: Code) -> TakeAndBreak:
    """The game of a code, with its theorem if it has one."""
    return (_Solved if code in _THEOREMS else TakeAndBreak)(name, code)


class _Solved(TakeAndBreak):
    def __init__(self, name: str, code: Code) -> None:
        super().__init__(name, code)
        self.theorem, self.period = _THEOREMS[code]

    def methods(self, budget: Budget) -> list[Method]:
        return [PeriodMethod(self, budget, self.period, str(self.theorem))]

    def law(self) -> Law:
        from grundy.laws.periodic import Periodic

        return Periodic(self.period)
