import random

import pytest
from brute import assert_solves, valuer
from published import SQUARES_ZEROS

import grundy


def taking(amounts):
    return lambda heap: [(heap - take,) for take in set(amounts(heap)) if 1 <= take <= heap]


def least_period(values):
    """Of a list long enough that its second half shows it."""
    half = len(values) // 2
    for period in range(1, half):
        saltus = values[-1] - values[-1 - period]
        misses = [
            n for n in range(len(values) - period) if values[n + period] != values[n] + saltus
        ]
        if max(misses, default=-1) < half // 2:
            return max(misses, default=-1) + 1, period, saltus
    return None


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("kind", ["take", "allbut"])
def test_random_sets(kind, seed):
    chance = random.Random(seed)
    listed = chance.sample(range(1, 11), chance.randint(1, 4))
    game = grundy.game(f"{kind}:{','.join(map(str, listed))}")
    options = taking(lambda n: listed if kind == "take" else set(range(n + 1)) - set(listed))
    value = valuer(options)
    values = list(map(value, range(500)))
    found = grundy.pattern(game)
    assert (found.preperiod, found.period, found.saltus) == least_period(values)
    assert found.certainty == "proved"
    assert_solves(game, [chance.randrange(500), chance.randrange(30)], options, value)
    outcomes = grundy.pattern(game, of="outcomes")
    assert (outcomes.preperiod, outcomes.period, 0) == least_period([min(v, 1) for v in values])


@pytest.mark.parametrize(
    ("name", "amounts"),
    [
        ("nim", lambda n: range(n + 1)),
        ("take:2..5", lambda n: range(2, 6)),
        ("take:3..90", lambda n: range(3, 91)),
        ("take:1..n//2", lambda n: range(n // 2 + 1)),
        ("take:1..n/(2+3)", lambda n: range(n // 5 + 1)),
        ("take:1..n//2+1", lambda n: range(n // 2 + 2)),
        ("take:1..n//2//2", lambda n: range(n // 4 + 1)),
        ("take:1..100,50..n/2,7", lambda n: [*range(101), *range(50, n // 2 + 1)]),
        ("take:n/2,n/3", lambda n: [n // 2, n // 3]),
        ("allbut:squares", lambda n: set(range(n + 1)) - {k * k for k in range(n + 1)}),
    ],
)
def test_ranges_and_their_theorems(name, amounts):
    options = taking(amounts)
    value = valuer(options)
    list(map(value, range(300)))
    for heap in [*range(12), *random.Random(1).sample(range(300), 12)]:
        assert_solves(grundy.game(name), [heap], options, value)


def test_theorems_reach_any_size():
    solution = grundy.solve(grundy.game("take:1..n//2").at(2 * 10**18), proved=True)
    assert solution.value == 10**18
    assert [move.to for move in solution.winning_moves()] == [(2**60 - 1,)]
    wide = grundy.solve(grundy.game("take:1e9..1e12").at(10**9 + 10**12 - 1), proved=True)
    assert wide.winning_move_count == 1
    assert grundy.solve(grundy.game("take:1e9..1e12").at(10**11)).winning_move_count == 10**9


def test_p_positions_of_subtract_a_square():
    outcomes = grundy.table(grundy.game("take:squares"), SQUARES_ZEROS[-1], of="outcomes")
    assert [heap for heap, outcome in enumerate(outcomes) if outcome == 0] == SQUARES_ZEROS


def test_divisors_of_a_huge_heap_are_found():
    heap = 999_999_937 * 999_999_929 * 2
    assert len(list(grundy.game("take:divisors").at(heap).moves())) == 8


@pytest.mark.parametrize("parts", [2000, 12_345])
def test_a_long_descent_agrees_with_the_recurrence_a_step_at_a_time(parts):
    heap = 10**9 + 7
    solution = grundy.solve(grundy.game(f"take:1..n//{parts}").at(heap))
    while heap % parts:
        heap -= heap // parts + 1
    assert solution.value == heap // parts
