"""Sparse P-positions that follow a recurrence or a polynomial."""

from typing import Any

import numpy as np

from grundy.core.cells import N_CELL, P_CELL
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.values import Quantity
from grundy.laws.growth import Growth, fit_growth
from grundy.laws.law import Law, Program

MOST_LISTED = 5000


def find_sparse(cells: Any, of: Quantity) -> Law | None:
    losing = np.flatnonzero(cells == P_CELL)
    if of != "outcomes" or cells.max() > N_CELL or len(losing) > 4 * len(cells) ** 0.5:
        return None
    growth = fit_growth(losing.tolist(), len(cells) // 4, len(cells))
    return None if growth is None else Sparse(growth)


class Sparse(Law):
    kind = "sparse"

    def __init__(self, losing: Growth) -> None:
        self.losing = losing

    def at(self, position: int) -> int:
        rank = self.losing.rank(position)
        return P_CELL if rank and self.losing.term(rank - 1) == position else N_CELL

    def count_with(self, cell: int, span: range) -> int:
        indices = range(self.losing.rank(span.start - 1), self.losing.rank(span.stop - 1))
        losing = length(indices)
        if span.step > 1:
            if losing > MOST_LISTED:
                raise Infeasible("this law can't be searched over so long a stepped range")
            losing = sum(self.losing.term(index) in span for index in indices)
        return {P_CELL: losing, N_CELL: length(span) - losing}.get(cell, 0)

    def formula(self, of: Quantity) -> str:
        return f"P iff n is {self.losing.formula()}"

    def program(self) -> Program:
        return self.losing.program("\ndef law(n):\n    return 1 - rank(n) + rank(n - 1)\n")
