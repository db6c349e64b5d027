"""A coordinate that the moves keep small is tabulated as far as they take it, and no further."""

import math

import pytest

import grundy
from grundy.core.allowance import Allowance
from grundy.core.convention import NORMAL
from grundy.engines.grids.grid_table import GridTable
from grundy.engines.offers import Program
from grundy.engines.rules.bounded import Bound, bounds_of
from grundy.planning.shapes import resting_axes


def castles(n, last):
    for kind, amount in enumerate((1, 3, 4)):
        if n and (kind == 0 or kind != last):
            yield max(0, n - amount), kind


def no_repeat(n, last):
    for amount in range(1, 51):
        if amount != last and amount <= n:
            yield n - amount, amount


def one_pass(n, passes):
    if n:
        yield n - 1, passes
        yield n - 1, (passes + 1) % 2


def doubling(n, most):
    for amount in range(1, min(n, most) + 1):
        yield n - amount, 2 * amount


def faulty_beside(n, last):
    assert last != 1
    if n:
        yield n - 1, 2


def grown(rule, shape, budget):
    table = GridTable(grundy.rule(rule), budget, NORMAL)
    table.allowance = Allowance(budget, math.inf)
    table.grow(shape)
    return table


@pytest.mark.parametrize(
    ("rule", "bound"),
    [
        (castles, Bound(3, resets=True)),
        (no_repeat, Bound(51, resets=True)),
        (one_pass, Bound(2, resets=False)),
        (doubling, None),
    ],
)
def test_the_bound_is_read_from_the_moves(rule, bound):
    assert bounds_of(Program(rule, {}, 2)).get(1) == bound


def test_a_narrow_box_is_widened_so_that_python_does_no_cell(budget_with):
    table = grown(castles, (300, 1), budget_with(compiled_rule_work=0))
    assert (table.shape, table.interpreted) == ((300, 3), 0)
    assert table.array()[:, :1].tolist() == grundy.table(grundy.rule(castles), (299, 0)).tolist()


def test_a_fault_in_the_wider_box_alone_is_not_reported(budget_with):
    table = grown(faulty_beside, (9, 1), budget_with(compiled_rule_work=0))
    assert table.array().tolist() == [[n % 2] for n in range(9)]


def test_a_long_bounded_coordinate_rests():
    game = grundy.rule(no_repeat)
    assert resting_axes(game, grundy.table(game, (120, 56))) == {1}
