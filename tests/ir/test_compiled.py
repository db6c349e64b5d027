"""Compiled rules always equal interpreted ones."""

import logging
import math
import random
from math import gcd, isqrt

import pytest

import grundy
from grundy import WIN, move, split
from grundy.engines.tables import grid_table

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


def both_ways(game, size, monkeypatch, caplog):
    monkeypatch.setattr(grid_table, "COMPILE_AFTER", math.inf)
    interpreted = grundy.table(game, size)
    monkeypatch.setattr(grid_table, "COMPILE_AFTER", -1)
    with caplog.at_level(logging.INFO, "grundy"):
        assert grundy.table(game, size).tolist() == interpreted.tolist()
    return interpreted, caplog.messages[-1]


@pytest.mark.parametrize(
    "function",
    [squares, wide, listed, floats, helpers, ranges, laskers, climbing, grid, cube, lines, steep],
)
def test_compiled_equals_interpreted(function, monkeypatch, caplog):
    game = grundy.rule(function)
    size = {1: 700, 2: (30, 25), 3: (4, 5, 6)}[game.coordinates]
    assert "runs as native code" in both_ways(game, size, monkeypatch, caplog)[1]


def test_a_rule_sees_the_current_value_of_a_global(monkeypatch, caplog):
    game = grundy.rule(listed)
    before, _ = both_ways(game, 50, monkeypatch, caplog)
    monkeypatch.setitem(globals(), "STEPS", [2, 5])
    assert (both_ways(game, 50, monkeypatch, caplog)[0] != before).any()


def test_a_rule_that_can_not_compile_says_why(monkeypatch, caplog):
    @grundy.rule
    def by_digit(n):
        return [n - int(digit) for digit in str(n) if digit != "0"]

    assert (
        "runs in Python, because it calls `str(n)`"
        in both_ways(by_digit, 99, monkeypatch, caplog)[1]
    )


def test_a_mistake_deep_in_a_compiled_table_is_still_named():
    @grundy.rule
    def late(n):
        if n:
            yield n - 1 + 0 // (n - 400_000)

    with pytest.raises(ValueError, match="position 400000 raised ZeroDivisionError"):
        grundy.table(late, 500_000)


def test_a_loop_that_runs_below_zero_is_named(monkeypatch):
    @grundy.rule
    def greedy(n):
        for k in range(1, min(n, 40) + 1 + (n == 30)):
            yield n - k

    monkeypatch.setattr(grid_table, "COMPILE_AFTER", -1)
    with pytest.raises(ValueError, match="position 30: the heap -1 is negative"):
        grundy.table(greedy, 50)


def test_a_compiled_loop_that_never_ends_meets_the_time_limit(monkeypatch):
    @grundy.rule
    def endless(n):
        while n == 7:
            yield 0

    monkeypatch.setattr(grid_table, "COMPILE_AFTER", -1)
    with pytest.raises(grundy.OutOfReach, match="time limit"):
        grundy.table(endless, 50, budget=grundy.Budget(time_limit=0.5))


def random_expression(chance, depth):
    if not depth:
        return chance.choice(["n", "n", "3", "-7", "0", "1", "61", "4611686018427387904"])
    a, b, c = (random_expression(chance, chance.randrange(depth)) for _ in range(3))
    return chance.choice(
        [
            f"({a} + {b})",
            f"({a} - {b})",
            f"({a} * {b})",
            f"({a} // ({b} or 5))",
            f"({a} % ({b} or -5))",
            f"({a} << {b} % 70)",
            f"({a} >> {b} % 70)",
            f"(({a}) ** ({b} % 4))",
            f"({a} ^ ~{b} & {c})",
            f"({a} if {b} < {c} else -{a})",
            f"({a} <= {b} != {c})",
            f"({a} and {b} or not {c})",
            f"min({a}, {b}, abs({c}))",
            f"({a}).bit_count()",
            f"int({a} % 999 / -7)",
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_arithmetic(seed, write, cli, monkeypatch):
    chance = random.Random(seed)
    body = "".join(f"        yield {random_expression(chance, 4)} % n\n" for _ in range(4))
    rule = write("r.py", f"def f(n):\n    if n:\n{body}") + ":f"
    interpreted = cli(f"table {rule} 300 --json").json
    monkeypatch.setattr(grid_table, "COMPILE_AFTER", -1)
    compiled = cli(f"table {rule} 300 --json -v")
    assert compiled.json == interpreted and "native code" in compiled.err
