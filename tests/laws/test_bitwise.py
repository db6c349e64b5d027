"""Nim-sums are found in tables computed from the moves, and agree with the theorems far out."""

from functools import reduce
from itertools import combinations, product
from operator import xor

import numpy as np
import pytest
from laws.planted import assert_predicts, by_mex, far_positions, random_tables, spoiled, table

from grundy.core.cells import WINS_AT_ONCE
from grundy.laws.bitwise import find_bitwise


def taking(most=None):
    def moves(*heaps):
        for i, heap in enumerate(heaps):
            for left in range(max(0, heap - (most[i] if most else heap)), heap):
                yield (*heaps[:i], left, *heaps[i + 1 :])

    return moves


@pytest.mark.parametrize("clash", [None, WINS_AT_ONCE])
def test_welters_game(clash):
    value = by_mex(lambda *coins: (p for p in taking()(*coins) if len(set(p)) == 3))
    cells = table(lambda *coins: value(*coins) if len(set(coins)) == 3 else clash, (16,) * 3)
    law = find_bitwise(cells, "values")
    assert (law.at((10**18, 5, 12)), law.at((10**18, 5, 5))) == (10**18 + 14, clash or -1)
    assert_predicts(law, value, [(20, 3, 35), (33, 1, 17)])
    assert find_bitwise(spoiled(cells, (15, 13, 12)), "values") is None


@pytest.mark.parametrize("heaps", [5, 6])
def test_nim_on_many_heaps(heaps):
    cells = reduce(xor, np.indices((6,) * heaps))
    law = find_bitwise(cells, "values")
    assert law.formula().endswith(" XOR ".join("abcdef"[:heaps]))
    law = find_bitwise((cells > 0) * 1, "outcomes")
    balanced = [(*p, reduce(xor, p)) for p in far_positions(heaps - 1)]
    assert_predicts(law, lambda *p: reduce(xor, p) == 0, [*balanced, *far_positions(heaps)])


@pytest.mark.parametrize("most", [None, (4, 4, 4)])
def test_misere_nim(most):
    value = by_mex(taking(most), ended=1)
    law = find_bitwise(table(lambda *p: value(*p) == 0, (12,) * 3), "outcomes")
    assert_predicts(law, lambda *p: value(*p) == 0, product(range(19), repeat=3))


def test_moores_nim():
    def moves(*heaps):
        for i, j in combinations(range(4), 2):
            for x, y in product(range(heaps[i] + 1), range(heaps[j] + 1)):
                if (x, y) != (heaps[i], heaps[j]):
                    yield tuple({i: x, j: y}.get(k, heap) for k, heap in enumerate(heaps))

    value = by_mex(moves)
    law = find_bitwise(table(lambda *p: value(*p) == 0, (5,) * 4), "outcomes")
    assert law.formula().endswith("a multiple of 3")
    big = 10**18
    assert [law.at((big + 1, big + 1, big, last)) for last in (0, 1, big + 1)] == [1, 0, 1]


@pytest.mark.parametrize("of", ["values", "outcomes"])
def test_a_sum_of_subtraction_games_with_a_bounded_heap(of):
    value = by_mex(taking((3, 6, 9)))

    def said(g):
        return g if of == "values" else g == 0

    law = find_bitwise(table(lambda *p: said(value(*p)) if p[2] < 3 else None, (40, 40, 6)), of)
    assert "(a mod 4) XOR (b mod 7) XOR c" in law.formula()
    positions = [(a, b, b % 3) for a, b in far_positions(2)]
    assert_predicts(law, lambda a, b, c: said(a % 4 ^ b % 7 ^ c), positions)


def test_coordinates_divided_before_the_xor():
    law = find_bitwise(table(lambda a, b: a // 5 ^ b % 11 // 3, (90, 90)), "values")
    assert law.formula() == "g(a, b) = ⌊a/5⌋ XOR ⌊(b mod 11)/3⌋"


def test_random_tables_have_no_bitwise_law():
    assert not any(find_bitwise(cells, of) for cells, of in random_tables())
