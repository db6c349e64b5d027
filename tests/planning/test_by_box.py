"""A box is tabulated from its corner only where that table would hold its options."""

from math import isqrt

import numpy as np

import grundy
from grundy.planning import by_box
from grundy.planning.queries import NOT_FOR_THIS, BoxQuery, Cells
from tests.planning.heap_rules import attempt


@grundy.rule
def each_amount_once(n, used):
    for amount in range(1, n + 1):
        if not used >> amount & 1:
            yield n - amount, used | 1 << amount


@grundy.rule
def never_twice(n, last):
    for amount in range(1, n + 1):
        if amount != last:
            yield n - amount, amount


def test_a_box_whose_moves_set_high_bits_is_searched_cell_by_cell():
    query = BoxQuery((range(31), range(1)), "values", lambda cells: np.zeros(len(cells)))
    assert isinstance(attempt(by_box.apart, each_amount_once, query), Cells)
    assert attempt(by_box.apart, never_twice, query) is NOT_FOR_THIS
    triangles = [(isqrt(8 * n + 1) - 1) // 2 for n in range(31)]
    assert grundy.table(each_amount_once, (30, 0)).ravel().tolist() == triangles
