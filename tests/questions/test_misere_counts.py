from itertools import combinations_with_replacement, product
from math import comb

import pytest
from brute import literal, misere_wins

import grundy

KAYLES = grundy.game("kayles")


@pytest.mark.parametrize("unordered", [False, True])
@pytest.mark.parametrize("name", ["kayles", "0.123", "grundys", "nim", "take:2,3", "take:1..n//2"])
def test_sums_agree_with_brute_force(name, unordered):
    game = grundy.game(name)
    wins = misere_wins(literal(game))
    for heaps, sizes, total in (
        (range(1, 2), range(12), None),
        (range(4), range(7), None),
        (range(3, 4), [1, 4, 6, 7], None),
        (range(5), range(8), 9),
        (range(2, 7), [1, 2, 5], 7),
        (range(6, 8), range(3), None),
    ):
        sums = [
            chosen
            for k in heaps
            for chosen in (
                combinations_with_replacement(sizes, k) if unordered else product(sizes, repeat=k)
            )
            if total in (None, sum(chosen))
        ]
        winning = sum(wins(tuple(sorted(chosen))) for chosen in sums)
        where = {"within" if isinstance(sizes, range) else "sizes": sizes}
        for modulus in None, 7:
            found = grundy.count(
                game, heaps, total=total, unordered=unordered, modulus=modulus, misere=True, **where
            )
            expected = [n % (modulus or 10**9) for n in (len(sums) - winning, winning)]
            assert expected == [found.P, found.N] and found.certainty == "proved"


def test_rows_and_boards_are_counted_by_misere_outcomes():
    for name, box in ("moore:2", (3, 3, 3)), ("wythoff", (6, 6)):
        outcomes = grundy.table(grundy.game(name), box, misere=True)
        assert (outcomes == 0).sum() == grundy.count(grundy.game(name), 1, box, misere=True).P
    wins = misere_wins(literal(wythoff := grundy.game("wythoff")))
    pairs = product(product(range(3), repeat=2), repeat=2)
    expected = sum(wins(tuple(sorted(pair))) for pair in pairs)
    assert expected == grundy.count(wythoff, 2, (2, 2), misere=True).N


def test_huge_ranges(cli):
    single = cli("count kayles --range 10^18 --sum n --misere --json").json
    assert (single["P"], single["sum"], single["certainty"]) == (5, 1 + 4 + 9 + 12 + 20, "proved")
    # Along whole periods, the number of losing pairs is a quadratic.
    solver, game = grundy.Solver(misere=True), grundy.game("0.123")
    small = [
        sum(solver.solve(game.at(*pair)).outcome == "P" for pair in product(range(5 * k), repeat=2))
        for k in (1, 2, 3)
    ]
    laps, first, second = 10**17, small[1] - small[0], small[2] - 2 * small[1] + small[0]
    expected = small[0] + laps * first + laps * (laps - 1) // 2 * second
    assert expected == grundy.count(game, 2, range(5 * laps + 5), misere=True).P
    for unordered, heaps in (False, 10**18), (True, 20):
        found = grundy.count(KAYLES, heaps, 10**18, unordered=unordered, modulus=101, misere=True)
        every = comb(10**18 + heaps, heaps) if unordered else pow(10**18 + 1, heaps, 101)
        assert (found.P + found.N - every) % 101 == 0


def test_a_lone_coin_is_not_read_as_a_heap():
    game = grundy.game("turning-turtles")
    with pytest.raises(grundy.BadInput, match="make one row"):
        grundy.count(game, 2, range(1, 5), misere=True)
