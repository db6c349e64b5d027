"""Automata are recovered from their tables, and count as listing would."""

import random
from math import isqrt

import pytest
from laws.planted import assert_predicts, far_positions, random_tables, spoiled, table

from grundy.core.errors import Infeasible
from grundy.ir.law_terms import FIBONACCI
from grundy.laws.automatic import find_automatic

FIBONACCIS = [1, 2]
while len(FIBONACCIS) < 100:
    FIBONACCIS.append(sum(FIBONACCIS[-2:]))


def digits(n, base, length):
    found = []
    for place in reversed(range(length)):
        digit, n = divmod(n, FIBONACCIS[place] if base == FIBONACCI else base**place)
        found.append(digit)
    return found


def planted(base, coordinates, seed):
    chance, radix = random.Random(seed), 2 if base == FIBONACCI else base
    moves = [[chance.randrange(3) for _ in range(radix**coordinates)] for _ in range(3)]
    moves[0][:2], moves[1][0], moves[2][0] = (0, 1), 2, 1

    def cell(*position):
        state, length = 0, 3 * max(position).bit_length() // 2 + 1
        for column in zip(*(digits(n, base, length) for n in position), strict=True):
            state = moves[state][int("".join(map(str, column)), radix)]
        return state

    return cell


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    ("base", "shape"),
    [(2, (2000,)), (3, (3000,)), (FIBONACCI, (2000,)), (2, (64, 64)), (FIBONACCI, (70, 70))],
)
def test_a_planted_automaton_is_recovered_and_a_late_exception_spoils_it(base, shape, seed):
    cell = planted(base, len(shape), seed)
    cells = table(cell, shape)
    law = find_automatic(cells, "values")
    assert_predicts(law, cell, far_positions(len(shape)))
    assert find_automatic(spoiled(cells, tuple(n - 3 for n in shape)), "values") is None


def test_wythoffs_pairs_are_read_in_zeckendorfs_form():
    def losing(a, b):
        return a == (b - a + isqrt(5 * (b - a) ** 2)) // 2 if a <= b else None

    law = find_automatic(table(losing, (200, 200)), "outcomes")
    assert law.formula().startswith("P iff the Zeckendorf digits of (a, b)")
    lows = [((k + isqrt(5 * k * k)) // 2, k) for (k,) in far_positions(1)]
    assert_predicts(
        law,
        losing,
        [(a + off, a + k + 1 - far) for a, k in lows for off, far in ((0, 1), (0, 0), (1, 0))],
    )


@pytest.mark.parametrize("base", [2, 3, FIBONACCI])
def test_counts_over_ranges(base):
    cells = table(planted(base, 1, 0), 3000)
    law, chance = find_automatic(cells, "values"), random.Random(0)
    for _ in range(100):
        span = range(chance.randrange(1500), chance.randrange(3000), chance.randint(1, 9))
        assert law.count_with(1, span) == sum(cells[n] == 1 for n in span)
    assert sum(law.count_with(cell, range(5, 10**18)) for cell in range(3)) == 10**18 - 5
    with pytest.raises(Infeasible):
        law.count_with(0, range(0, 10**18, 10**9))


def test_a_few_cells_are_not_learned_by_heart():
    assert find_automatic(table(lambda n: n in (0, 3, 11, 40), 20_000), "outcomes") is None


def test_random_tables_have_no_automaton():
    assert not any(find_automatic(cells, of) for cells, of in random_tables())
