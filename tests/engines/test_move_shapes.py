"""The methods for shapes of moves give what the rule gives in Python."""

import logging
from array import array
from collections import Counter
from itertools import product
from math import prod

import pytest

import grundy
from grundy.core.cells import NO_POSITION, UNKNOWN, WINS_AT_ONCE
from grundy.engines.rules.kernel import RuleKernel, Stop
from grundy.engines.rules.shapes.rewriting import reshaped
from grundy.ir.lift import lift
from tests.engines.shaped_rules import shaped_rule
from tests.ir import evaluators as by

SHAPES = {1: (130,), 2: (27, 26), 3: (10, 9, 11)}


def check_against_python(seed):
    """Hold each cell that is filled to the mex in Python. Gives the methods, and how many were."""
    coordinates, ended = (1, 2, 2, 1, 3)[seed % 5], int(seed % 7 == 3)
    text, shape = shaped_rule(seed, coordinates, plain=bool(ended)), SHAPES[coordinates]
    rule = by.module_of(text)["game"]
    lifted, methods = reshaped(lift(rule, {}, coordinates))
    kernel, cells = RuleKernel(lifted, ended), memoryview(array("i", [UNKNOWN]) * prod(shape))
    kernel.reset(2 * len(cells))
    known, filled = {}, 0
    for index, position in enumerate(product(*map(range, shape))):
        if seed % 4 == 1 and index % 97 == 60:
            cells[index] = NO_POSITION
            continue
        options = by.by_python(rule, position)
        expected = by.cell_from(options, known, ended)
        if kernel.fill(cells, shape, index, index + 1, by.FUEL)[0] == Stop.DONE:
            # A WIN ends the listing, so a later mistake at that position goes unseen.
            unseen = (options, cells[index]) == (by.RAISES, WINS_AT_ONCE)
            assert cells[index] == expected or unseen, (position, text)
            filled += 1
        else:
            cells[index] = index % 3 if expected is None else expected
        known[position if coordinates > 1 else index] = cells[index]
    return {method.partition(" at line")[0] for method in methods}, filled / len(cells)


def check_seeds(seeds):
    used, shares = Counter(), []
    for methods, share in map(check_against_python, seeds):
        used.update(methods)
        shares.append(share)
    assert sum(shares) > 0.75 * len(shares)
    return used


def test_random_rules():
    assert len(check_seeds(range(15))) >= 5


@pytest.mark.slow
def test_more_random_rules():
    assert len(check_seeds(range(15, 60))) == 7


def queen(a, b):
    for x in range(a + 1):
        for y in range(b + 1):
            if (x, y) != (a, b) and (x == a or y == b or a - x == b - y):
                yield x, y


def half(n):
    k = 1
    while 2 * k <= n:
        yield n - k
        k += 1


def near_equal_parts(n):
    for m in range(2, n + 1):
        yield grundy.split(*[n // m] * (m - n % m), *[n // m + 1] * (n % m))


def factors(n):
    for a in range(2, n):
        for b in range(2, n):
            if a * b == n:
                yield grundy.split(a, b)


def both_heaps(a, b):
    for i in range(a + 1):
        for j in range(b + 1):
            if i + j > 0:
                yield a - i, b - j


def paper(w, h):
    for a in range(2, w - 1):
        if a != w - a:
            yield grundy.split((a, h), (w - a, h))


def two_coins(a, b):
    for x in range(a):
        if x != b:
            yield x, b
    for x in range(b):
        if x != a:
            yield a, x


def sliding(a, b):
    for k in range(1, a // 2 + 1):
        yield a - k, b
    for k in range(b):
        if a:
            yield b * b % a, k


def low_box(a, b, c):
    for y in range(b + 1):
        for z in range(c + 1):
            if a:
                yield a - 1, y, z


@pytest.fixture
def tables(budget_with):
    """The table of a rule as native code, and in Python."""

    def both(game, size, **how):
        budgets = (budget_with(compiled_rule_work=work) for work in (0, 1e18))
        return [grundy.table(game, size, budget=budget, **how).tolist() for budget in budgets]

    return both


@pytest.mark.parametrize(
    ("rule", "size", "method"),
    [
        (half, 700, "a sliding mex for an interval"),
        (queen, (17, 21), "a set of values for each line"),
        (both_heaps, (14, 19), "a running union for a box"),
        (near_equal_parts, 150, "one lap for each quotient"),
        (factors, 100, "a sieve for divisors"),
        (factors, 100, "an equation solved"),
        (paper, (60, 1), "half of the mirrored splits"),
    ],
)
def test_each_method_is_chosen_and_named(rule, size, method, tables, caplog):
    with caplog.at_level(logging.INFO, "grundy"):
        native, python = tables(grundy.rule(rule), size)
    assert native == python
    assert f"{rule.__name__} uses {method} at line" in caplog.text


@pytest.mark.parametrize("rule", [queen, both_heaps])
def test_misere_tables(rule, tables):
    native, python = tables(grundy.rule(rule), (13, 15), misere=True)
    assert native == python


def test_a_line_steps_over_cells_that_are_not_positions(tables):
    native, python = tables(grundy.rule(valid=lambda a, b: a != b)(two_coins), (30, 30))
    assert native == python
    assert native[20][27] == (20 ^ 27) - 1


@pytest.mark.parametrize("rule", [queen, both_heaps])
def test_a_move_to_no_position_is_still_a_mistake(rule, budget_with):
    game = grundy.rule(valid=lambda a, b: (a, b) != (9, 12))(rule)
    with pytest.raises(grundy.BadInput, match=r"at position .?9, ?13.*not a valid position"):
        grundy.table(game, (20, 20), budget=budget_with(compiled_rule_work=0))


@pytest.mark.parametrize("memory", [1 << 30, 0])
@pytest.mark.parametrize(("rule", "shape"), [(sliding, (150, 160)), (low_box, (9, 30, 20))])
def test_stores_that_change_their_ways_or_have_no_room(rule, shape, memory):
    def filled(lifted):
        kernel, start = RuleKernel(lifted, memory=memory), 0
        cells = memoryview(array("i", [UNKNOWN]) * prod(shape))
        while start < len(cells):
            status, start, _ = kernel.fill(cells, shape, start, len(cells), 100_000)
            assert status != Stop.ESCAPED
            if status == Stop.VALUE_TOO_LARGE:
                kernel.reset(kernel.size)
        return cells.tolist()

    literal = lift(rule, {}, len(shape))
    assert filled(reshaped(literal).lifted) == filled(literal)


@pytest.mark.parametrize("rule", [queen, both_heaps])
def test_a_checkpoint_goes_on_with_shapes(rule, tmp_path, tables, budget_with):
    game, budget = grundy.rule(rule), lambda: budget_with(compiled_rule_work=0)
    grundy.table(game, (9, 14), checkpoint=tmp_path, budget=budget())
    resumed = grundy.table(game, (16, 14), checkpoint=tmp_path, budget=budget())
    assert resumed.tolist() == tables(game, (16, 14))[1]
