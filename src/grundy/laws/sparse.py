"""Sparse P-positions that follow a recurrence or a polynomial."""

from functools import partial

import numpy as np

from grundy.core.cells import N_CELL, P_CELL
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import any_of, compare
from grundy.laws.growth import MOST_LISTED, Growth, fit_growth
from grundy.laws.law import Law, N


def find_sparse(cells: Array, of: Quantity) -> Law | None:
    losing = np.flatnonzero(cells == P_CELL)
    if of != "outcomes" or cells.max() > N_CELL or len(losing) > 4 * len(cells) ** 0.5:
        return None
    growth = fit_growth(losing.tolist(), len(cells) // 4, len(cells))
    if growth is None:
        return None
    later = (terms.Some((compare(N, "==", term),)) for term in growth.rising)
    term = terms.losing_if(any_of([terms.one_of(N, growth.early), *later]))
    return Law("sparse", of, term, counter=partial(_count_with, growth))


def _count_with(growth: Growth, cell: int, span: range) -> int:
    indices = range(growth.rank(span.start), growth.rank(span.stop))
    losing = length(indices)
    if span.step > 1:
        if losing > MOST_LISTED:
            raise Infeasible("this law can't be searched over so long a stepped range")
        losing = sum(growth.term(index) in span for index in indices)
    return {P_CELL: losing, N_CELL: length(span) - losing}.get(cell, 0)
