"""Tables take the shape of their game."""

from functools import cache
from itertools import count

import numpy as np
import pytest

import grundy
from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.policy import Policy
from grundy.core.thresholds import Thresholds
from grundy.planning.queries import Request
from grundy.planning.viewpoint import viewpoint

BIG = 10**18


@grundy.rule
def castles(n, last):
    return [(max(0, n - k), kind) for kind, k in enumerate((1, 3, 4)) if n and not 0 < kind == last]


@grundy.rule(valid=lambda p, q, r: p >= q >= r and p >= 1)
def three_rows(p, q, r):
    for x in range(p):
        if x:
            yield x, min(q, x), min(r, x)
        if x < q:
            yield p, x, min(r, x)
        if x < r:
            yield p, q, x


def nim(a, b):
    yield from ((x, b) for x in range(a))
    yield from ((a, x) for x in range(b))


def test_a_coordinate_that_play_keeps_small_stays_small():
    found = grundy.pattern(castles)
    assert found.checked_to[1] < 10 < 100 < found.checked_to[0]
    table = grundy.table(castles, (60, 30))
    assert all(found.predict((n, last)) == table[n, last] for n in range(61) for last in range(31))


def test_a_coordinate_that_valid_bounds_stays_small():
    found = grundy.pattern(grundy.rule(nim, valid=lambda a, b: b <= 2), of="outcomes")
    assert [found.predict(place) for place in ((2, 2), (BIG, 2))] == ["P", "N"]
    assert found.checked_to[1] < 10 < 100 < found.checked_to[0]


def test_a_game_with_few_positions_is_listed():
    found = grundy.pattern(grundy.rule(nim, valid=lambda a, b: a <= 3 and b <= 2))
    assert max(found.checked_to) < 10
    assert all(found.predict((a, b)) == a ^ b for a in range(4) for b in range(3))


@pytest.mark.slow
def test_positions_with_a_small_coordinate_are_answered_from_their_strips():
    solver = grundy.Solver(of="outcomes")
    for position, outcome in ((BIG + 4, BIG + 2, 2), "P"), ((BIG + 11, BIG + 7, 5), "P"):
        assert solver.solve(three_rows.at(position)).outcome == outcome
    assert solver.solve(three_rows.at((BIG + 11, BIG + 7, 4))).outcome == "N"


def test_a_table_grows_to_take_in_a_counterexample():
    planner = viewpoint(grundy.rule(nim), "values", False).planner(Request(Budget()))
    growing = planner.workspace.table("values")
    growing.reach((8, 8), Allowance(Budget(), 1e9), 1e9)
    growing.refuted_at((2, 30))
    growing.grow(None, Allowance(Budget(), 1e9), 1e9, 8 * 62)
    assert growing.table.shape == (8, 62)
    growing.refuted_at((2, BIG))
    assert growing.next_shape(None, 4) == (16, 124)


def share(a, b, c):
    yield from ((a + k, b - k, c) for k in range(1, b + 1))
    yield from ((a, b + k, c - 2 * k) for k in range(1, c // 2 + 1))
    yield from ((x, b, c) for x in range(a))


def pour(a, b):
    yield from ((a - k, b + k) for k in range(1, (a - b) // 2 + 1))
    yield from ((a + k, b - 2 * k) for k in range(1, b // 2 + 1))
    yield from ((a, x) for x in range(b))


def climb(a, b):
    yield from ((x, b + 2 * (a - x)) for x in range(a))
    yield from ((a, x) for x in range(b))


@pytest.mark.parametrize(("rule", "size"), [(share, (7, 7, 7)), (pour, (70, 70)), (climb, (9, 9))])
def test_a_table_whose_moves_leave_it_has_the_values_of_plain_play(rule, size):
    @cache
    def value(place):
        seen = {value(option) for option in rule(*place)}
        return next(n for n in count() if n not in seen)

    budget = Budget()
    budget.policy = Policy(engines=Thresholds(compiled_rule_work=0))
    table = grundy.table(grundy.rule(rule), size, budget=budget)
    assert all(table[place] == value(place) for place in np.ndindex(table.shape))
