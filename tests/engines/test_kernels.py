"""The compiled tables, at sizes that reach each of their paths, against plain loops."""

import random
from contextlib import suppress

import numpy as np
import pytest
from brute import mex

import grundy
from grundy.core.thresholds import Thresholds
from grundy.engines.codes.code_sets import CodeSets
from grundy.engines.offers import Tabulator

AT_ONCE = Thresholds(compiled_table_work=0)


def compiled(name, size, thresholds=AT_ONCE, **limits):
    """The table without any period to cut it short."""
    budget = grundy.Budget(**limits)
    budget.policy = budget.policy._replace(engines=thresholds)
    table = grundy.game(name).offer(Tabulator).table(budget)
    for stop in size // 3, size:
        table.grow((stop,))
    assert table.kernel is not None
    return table.array()


def assert_is_mex_everywhere(code, values, heaps):
    values = values.astype(np.int64)
    for heap in heaps:
        seen = np.zeros(2 * int(values.max()) + 2, bool)
        for take, digit in enumerate(code.digits[: heap + 1]):
            rest = heap - take
            seen[0] |= rest == 0 and digit.allows(0)
            seen[values[rest]] |= rest > 0 and digit.allows(1)
            if digit.allows(2) and digit.modifier == "=":
                seen[0] |= rest > 0 and rest % 2 == 0
            elif digit.allows(2) and rest > 1:
                half = (rest - bool(digit.modifier)) // 2
                seen[values[1 : half + 1] ^ values[rest - half : rest][::-1]] = True
        assert values[heap] == np.argmin(seen), heap


@pytest.mark.parametrize(
    "name",
    [
        "0.6",
        "0.16",
        "0.106",
        "0.104",
        "0.454",
        "0.354",
        "0.376",
        "0.14",
        "0.007",
        "0.06",
        "grundys",
        "4!.06",
        "0.64=4",
        "0.77",
    ],
)
@pytest.mark.parametrize("threads", [1, 2])
def test_two_part_codes(name, threads):
    size = 60_000
    values = compiled(name, size, threads=threads)
    heaps = [*range(1500), *random.Random(0).sample(range(size), 700), *range(size - 50, size)]
    assert_is_mex_everywhere(grundy.game(name).code, values, heaps)
    assert (values == compiled(name, size, threads=3, memory_limit=600_000)).all()


@pytest.mark.parametrize("seed", range(24))
def test_guesses_that_often_fail_are_rolled_back(seed):
    eager = AT_ONCE._replace(
        sparse_heaps=16, sparse_gap=8, rare_heap_work=0, thread_rare_heaps=4, thread_work=1000
    )
    chance = random.Random(seed)
    digits = [
        *chance.choices("01234567", k=chance.randint(0, 4)),
        chance.choice(["4", "6", "7", "6!", "5"]),
    ]
    name = chance.choice(["0.", "0.", "4.", "4=."]) + "".join(chance.sample(digits, len(digits)))
    values = compiled(name, 5000, eager, threads=1 + seed % 3)
    assert_is_mex_everywhere(grundy.game(name).code, values, range(5000))


@pytest.mark.parametrize(
    "name", ["0.f6", "0.3f", "8.0", "c.19", "0.[7]", "4.[31]", "0.f[52]", "0.123", "0.2[03]"]
)
def test_hexadecimal_and_repeating_codes(name):
    sets = CodeSets(grundy.game(name).code)
    assert compiled(name, 600).tolist() == [sets.next_value() for _ in range(600)]


TAKES = {
    "take:squares,3": lambda n: [k * k for k in range(n + 1)] + [3],
    "take:1..n//2,n": lambda n: [*range(1, n // 2 + 1), n],
    "take:n%7..n*n%101,isqrt(n)..n/3": lambda n: [
        *range(n % 7, n * n % 101 + 1),
        *range(int(n**0.5), n // 3 + 1),
    ],
    "take:divisors,2": lambda n: [d for d in range(1, n + 1) if n % d == 0] + [2],
    "take:proper_divisors": lambda n: [d for d in range(1, n) if n % d == 0],
    "take:primes,powers(3)": lambda n: (
        [p for p in range(2, n + 1) if all(p % d for d in range(2, int(p**0.5) + 1))]
        + [3**k for k in range(9)]
    ),
    "take:n^9%13,min(n,5)..max(9,n-300)": lambda n: [
        n**9 % 13,
        *range(min(n, 5), max(9, n - 300) + 1),
    ],
    "take:cubes,triangular,factorials": lambda n: (
        [k**3 for k in range(20)] + [k * (k + 1) // 2 for k in range(60)] + [2, 24, 720]
    ),
    "allbut:2,5..9": lambda n: [k for k in range(n + 1) if k != 2 and not 5 <= k <= 9],
}


def plain_table(amounts, size):
    values = []
    for heap in range(size):
        values.append(mex(values[heap - take] for take in amounts(heap) if 1 <= take <= heap))
    return values


@pytest.mark.parametrize("name", TAKES)
def test_subtraction_games(name):
    expected = plain_table(TAKES[name], 800)
    assert grundy.table(grundy.game(name), 799).tolist() == expected
    assert compiled(name, 800).tolist() == expected


@pytest.mark.parametrize(
    "name", ["take:squares", "take:fibonacci,7", "take:cubes", "take:factorials"]
)
@pytest.mark.parametrize("size", [3000, 300_000])
def test_the_sieve_agrees_with_the_values(name, size):
    game = grundy.game(name)
    assert (grundy.table(game, size, of="outcomes") == (grundy.table(game, size) > 0)).all()


@pytest.mark.parametrize("name", ["0.6", "0.3f", "take:1..n//2", "take:primes", "0.[7]", "0.f!"])
def test_a_table_goes_on_rightly_after_an_interruption(name, budget_with):
    size, chance = 60 if "!" in name else 3000, random.Random(0)
    game, budget = grundy.game(name), budget_with(compiled_table_work=0)
    expected, table = (game.offer(Tabulator).table(budget) for _ in range(2))
    expected.grow((size,))
    stops = []

    def check():
        if chance.random() < 1 / (2 + 4 * len(stops)):
            stops.append(table.size)
            raise KeyboardInterrupt

    budget.check = check
    for goal in range(size // 10, size + 1, size // 10):
        while table.size < goal:
            with suppress(KeyboardInterrupt):
                table.grow((goal,))
    assert stops and (table.array() == expected.array()).all()


def test_values_outgrow_two_bytes():
    assert (grundy.table(grundy.game("nim"), 70_000) == np.arange(70_001)).all()


def test_a_stored_table_is_small_and_signed():
    table = grundy.table(grundy.game("0.16"), 200_000)
    assert table.dtype.kind == "i" and table.itemsize <= 2
