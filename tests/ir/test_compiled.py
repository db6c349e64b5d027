"""Compiled rules do what Python does, or hand the position back to it."""

import logging
import math
from array import array
from math import gcd, isqrt

import pytest

import grundy
from grundy import WIN, move, split
from grundy.core.cells import UNKNOWN
from grundy.engines.rules import compiler
from grundy.engines.rules.kernel import RuleKernel, Stop
from grundy.engines.rules.listing import OptionLister
from grundy.ir.lift import lift
from tests.ir import evaluators as by

STEPS = [1, 3, 4]
PAIRS = ((1, 0), (0, 2), (2, 1))


def helper(n, by=2):
    return n // by if n > 10 else n - 1


def smaller(n):
    yield from range(max(0, n - 2), n)


def squares(n):
    k = 1
    while k * k <= n:
        yield n - k * k
        k += 1


def wide(n):
    if n:
        yield (n**9 - 7) % n
        yield (-(n << 58) // 3) % n


def listed(n):
    found = []
    for step in STEPS:
        if step > n:
            break
        found.append(move(f"take {step}", n - step))
    else:
        found.extend(range(n % 3))
    return found


def floats(n):
    return [n - k for k in range(1, int(n**0.5) + 1) if k not in {2, 3, 5}] + [
        math.ceil(n / 7) - 1 for _ in range(n > 0)
    ]


def helpers(n):
    if n > 1:
        yield helper(n, by=3)
        yield from smaller(n)
        yield gcd(n, 360) // 2 if any(n % d == 0 for d in (4, 9)) else split(1, n.bit_length() - 1)


def ranges(n):
    yield range(n - n // 2, n)
    if n % 5:
        yield range(n * n % 97, n // 3)
    yield range(n - 1, 0, -70)
    if n % 41 == 7:
        yield WIN


def laskers(n):
    yield range(n)
    for a in range(1, n // 2 + 1):
        yield split(a, n - a)


def climbing(n):
    yield from [n + 1] if n % 4 == 1 else (n - 3,) if n > 2 else ()
    if 10 < n < 20 == 20:
        yield n - 4


def grid(a, b):
    for x, y in PAIRS:
        if a >= x and b >= y:
            yield a - x, b - y
    if a > 3 and (a, b) != (5, 5):
        q, r = divmod(a, 3)
        yield split((q, b), (r, isqrt(b)))
    if a == 2 * b > 0:
        yield WIN


def cube(a, b, c):
    return (
        [(a - k, b + k, c) for k in range(1, a + 1)]
        + [(a, k, c) for k in range(b)]
        + [(a, b, c // 2) for _ in range(min(c, 1))]
    )


def lines(a, b):
    for k in range(a - 1, 0, -2):
        yield split((k, b), (a - k, 0))
        yield a - k, b + k  # leaves the table part of the way along
    yield from ((a, 3 * k - 2) for k in range(1, b // 3 + 1))


def steep(n):
    for k in range(n):
        yield k * 4611686018427387904 - 4611686018427387904 * k + k


def residues(n, *, k, bans=(4, 9)):
    for left in range(n):
        if (n - left) % k == 1 and left not in bans:
            yield left // k


def coins(n):
    for length in range(1, min(n, 5) + 1):
        yield split(*range(n - length + 1, n), *[n // 2] * length)


def kernel_of(function, coordinates=1, ended=0, **keywords):
    return RuleKernel(lift(function, keywords, coordinates), ended)


@pytest.mark.parametrize(
    ("function", "least"),
    [
        *[(rule, 300) for rule in (squares, listed, floats, helpers, ranges, laskers, coins)],
        *[(wide, 30), (climbing, 200), (steep, 3), (grid, 300), (cube, 40), (lines, 40)],
    ],
)
def test_compiled_cells_are_the_mex_of_the_options(function, least):
    coordinates = function.__code__.co_argcount
    shape = {1: (300,), 2: (20, 15), 3: (4, 5, 6)}[coordinates]
    assert by.check_table(kernel_of(function, coordinates), function, shape) >= least


@pytest.mark.parametrize(("function", "filled"), [(squares, 200), (ranges, 195), (laskers, 2)])
def test_misere_play_leaves_splits_and_wins_to_python(function, filled):
    assert by.check_table(kernel_of(function, ended=1), function, (200,), 1) == filled


def test_other_values_of_parameters_do_not_compile_again():
    kernel_of(residues, k=2)
    compiled = compiler._native.cache_info().misses
    for k, bans in (1, ()), (2, (0,)), (7, [5, 1, 30]), (-3, {2}), (2**31 + 1, ()), (2**40, ()):
        kernel = kernel_of(residues, k=k, bans=bans)
        assert by.check_table(kernel, residues, (60,), k=k, bans=bans) == 60
    assert compiler._native.cache_info().misses == compiled


def test_a_parameter_beyond_64_bits_escapes_only_where_it_is_used():
    assert by.check_table(kernel_of(residues, k=10**30), residues, (9,), k=10**30) == 1
    settings = {"k": 2, "bans": {3, 10**30}}
    assert by.check_table(kernel_of(residues, **settings), residues, (9,), **settings) == 9


def fuel_for(function):
    cells = memoryview(array("i", [UNKNOWN]) * 500)
    return 10**9 - kernel_of(function).fill(cells, (500,), 0, 500, 10**9)[2]


def test_slow_operations_use_more_fuel():
    plain = fuel_for(lambda n: [n - k for k in range(1, n)])
    assert fuel_for(lambda n: [n % k for k in range(1, n)]) > 1.3 * plain
    assert fuel_for(lambda n: [isqrt(k) for k in range(1, n)]) > 2.5 * plain
    assert fuel_for(lambda n: [gcd(n, k) for k in range(1, n)]) > 10 * plain


def endless(n):
    while n == 7:
        yield 0


def test_a_loop_that_never_ends_runs_out_of_fuel():
    cells = memoryview(array("i", [UNKNOWN]) * 50)
    assert kernel_of(endless).fill(cells, (50,), 0, 50, 1000) == (Stop.OUT_OF_FUEL, 7, 0)
    listing = OptionLister(lift(endless, {}, 1))([7], 300, 1000)
    assert listing.stop == Stop.OUT_OF_FUEL and 0 < listing.options <= 300


def test_a_listing_of_a_huge_position_is_capped():
    n = 2**63 - 1
    listing = OptionLister(lift(laskers, {}, 1))([n], 10**6, 8)
    assert (listing.stop, listing.ranges, listing.options) == (Stop.FULL, [range(n)], 3)
    assert listing.parts[:, 0].tolist() == [1, n - 1, 2, n - 2, 3, n - 3]
    assert listing.owners.tolist() == [0, 0, 1, 1, 2, 2]
    assert OptionLister(lift(laskers, {}, 1))([n + 1], 10**6, 8).stop == Stop.ESCAPED


def extremes(n):
    yield isqrt(n)
    yield n >> 64
    yield from range(n - 9, n, 7)


def test_arithmetic_is_exact_up_to_63_bits():
    lister = OptionLister(lift(extremes, {}, 1))
    roots = 2**26 + 1, 2**31 - 1, 3 * 10**9 + 7, isqrt(2**63)
    for n in [2**63 - 1, *(root * root + change for root in roots for change in (-1, 0, 1))]:
        assert by.by_lister(lister, [n]) == by.by_python(extremes, [n])


def test_a_table_says_how_its_rule_runs(caplog):
    def by_digit(n):
        return [n - int(digit) for digit in str(n)[:1] if n]

    with caplog.at_level(logging.INFO, "grundy"):
        grundy.table(grundy.rule(squares), 70_000)
        grundy.table(grundy.rule(by_digit), 70_000)
    assert "squares runs as native code" in caplog.text
    assert "runs in Python, because it calls `str(n)`" in caplog.text


def test_a_mistake_deep_in_a_compiled_table_is_still_named():
    @grundy.rule
    def late(n):
        if n:
            yield n - 1 + 0 // (n - 400_000)

    with pytest.raises(ValueError, match="position 400000 raised ZeroDivisionError"):
        grundy.table(late, 500_000)


def test_a_loop_that_runs_below_zero_is_named():
    @grundy.rule
    def greedy(n):
        for k in range(1, min(n, 40) + 1 + (n == 30)):
            yield n - k

    with pytest.raises(ValueError, match="position 30: the heap -1 is negative"):
        grundy.table(greedy, 500_000)


def test_a_compiled_loop_that_never_ends_meets_the_time_limit():
    with pytest.raises(grundy.OutOfReach, match="time limit"):
        grundy.table(grundy.rule(endless), 500_000, budget=grundy.Budget(time_limit=0.5))
