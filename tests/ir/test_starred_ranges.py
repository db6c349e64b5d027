"""Compiled rules add up starred ranges by prefixes, and escape wherever that could mislead."""

from array import array
from functools import reduce
from itertools import product
from operator import xor

import pytest

import grundy
from grundy.core.cells import NO_POSITION, UNKNOWN, WINS_AT_ONCE
from grundy.engines.offers import Program
from grundy.engines.rules.kernel import RuleKernel, Stop
from grundy.ir.interpreter import Interpreter
from grundy.ir.lift import lift
from tests.brute import literal, valuer


def runs(n):
    for k in range(1, n + 1, 3):
        yield grundy.split(*range(k, n))
        yield grundy.split(*range(n - 1, k, -1), *[k - 1] * k)


def strides(n):
    for k in range(n):
        yield grundy.split(*range(k, n, 2))
        yield grundy.split(*range(n - 1, k - 1, -3), *range(k // 2, k))
        yield grundy.split(*range(k, n, 5), *range(0, n, k + 1))


def empty_runs(n):
    for k in range(n):
        yield grundy.split(*range(n + k, -k), *range(-5, n + 9, -2), *range(n + 9, k, 2), k)


def to_the_head(n):
    yield grundy.split(*range(3, n + (n == 20), 1))


def filled(function, cells, start=0, fuel=10**8):
    kernel, shape = RuleKernel(lift(function, {}, 1)), (len(cells),)
    kernel.reset(1023)
    return kernel.fill(memoryview(cells), shape, start, len(cells), fuel)[:2]


@pytest.mark.parametrize("function", [runs, strides, empty_runs])
def test_values_are_those_of_the_listed_parts(function):
    cells, value = array("i", [UNKNOWN] * 60), valuer(literal(grundy.rule(function)))
    assert filled(function, cells) == (Stop.DONE, 60)
    assert [*cells] == [*map(value, range(60))]


def test_a_run_takes_no_fuel_for_its_length():
    cells = array("i", [UNKNOWN] * 50_000)
    cells[:21] = array("i", range(21))
    assert filled(to_the_head, cells, fuel=20 * len(cells))[0] == Stop.DONE
    assert cells[-1] == (reduce(xor, cells[3:-1]) == 0)


@pytest.mark.parametrize("cell", [NO_POSITION, WINS_AT_ONCE, UNKNOWN])
def test_a_run_over_cells_without_a_value_escapes(cell):
    cells = array("i", [cell, 0, cell, 0, cell, cell, UNKNOWN])
    assert filled(to_the_head, cells, 6) == (Stop.ESCAPED, 6)
    cells = array("i", [cell, 0, cell, 1, 2, 3, UNKNOWN])
    assert filled(to_the_head, cells, 6) == (Stop.DONE, 7)


def test_a_run_that_reaches_the_head_escapes():
    assert filled(to_the_head, array("i", [UNKNOWN] * 30)) == (Stop.ESCAPED, 20)


def starred_targets(a, b, c):
    first, *rest = a, b, c
    *front, last = a, b, c
    low, *none, high = min(a, b), max(a, b)
    for x in range(first):
        yield x, *rest
    for x in range(last):
        if x != high - low + len(none):
            yield *front, x


def test_a_starred_target_takes_what_is_left():
    interpreter = Interpreter(*grundy.rule(starred_targets).offer(Program).options())
    for place in product(range(4), repeat=3):
        assert list(interpreter.options(place, 10**5)) == list(starred_targets(*place))
