import random
from itertools import product

import pytest
from brute import literal, misere_wins

import grundy


@pytest.mark.parametrize(
    ("heaps", "outcome"),
    [
        ((1, 2, 3), "P"),
        ((2, 2), "P"),
        ((1,), "P"),
        ((1, 1, 1), "P"),
        ((1, 1), "N"),
        ((1, 1, 2), "N"),
        ((), "N"),
    ],
)
def test_misere_nim(heaps, outcome):
    solution = grundy.solve(grundy.game("nim").at(*heaps), misere=True)
    assert (solution.outcome, solution.value, solution.certainty) == (outcome, None, "proved")


GAMES = ["nim", "take:2,5,6", "take:3..5", "take:squares", "allbut:1,4", "0.303", "0.123", "kayles"]
GAMES += ["grundys", "take:proper_divisors", "take:1..n//2", "laskers"]


@pytest.mark.parametrize("name", GAMES)
def test_sums_agree_with_brute_force(name):
    game, chance = grundy.game(name), random.Random(name)
    options, solver = literal(game), grundy.Solver(misere=True)
    wins = misere_wins(options)
    for _ in range(25):
        heaps = tuple(chance.choices(range(9), k=chance.randint(1, 3)))
        solution = solver.solve(game.at(*heaps))
        expected = {
            move
            for move in game.at(*heaps).moves()
            if not wins(tuple(sorted(heap for _, heap in move.after)))
        }
        assert solution.outcome == "PN"[wins(tuple(sorted(heaps)))]
        assert set(solution.winning_moves()) == expected
        assert solution.winning_move_count == len(expected)
    assert grundy.table(game, 13, misere=True).tolist() == [wins((heap,)) for heap in range(14)]


def test_sums_of_different_games():
    games = {name: grundy.game(name) for name in ("take:2,3", "nim", "kayles")}
    wins = misere_wins(
        lambda part: [
            tuple((part[0], p) for p in parts) for parts in literal(games[part[0]])(part[1])
        ]
    )
    for other, a, b in product(("nim", "kayles"), range(8), range(5)):
        solution = grundy.solve(games["take:2,3"].at(a) + games[other].at(b), misere=True)
        assert solution.outcome == "PN"[wins(((other, b), ("take:2,3", a)))]


def test_normal_play_reductions_do_not_leak(cli):
    assert cli("solve take:proper_divisors 5 --misere --json").json["outcome"] == "P"
    assert cli("solve turning-turtles 2 3 --misere --json").json["outcome"] == "P"
    assert cli("solve treblecross 9 --misere").status == 2
    instant = grundy.rule(lambda n: [grundy.WIN] if n == 1 else [0] * bool(n))
    with pytest.raises(ValueError, match="no misère form"):
        grundy.solve(instant.at(5), misere=True)


def test_misere_laws(cli):
    proved = cli("pattern take:1,2 --misere --json").json
    assert (proved["formula"], proved["certainty"]) == ("P iff n mod 3 = 1", "proved")
    assert cli("solve take:1,2 1e18 --misere --proved --json").json["outcome"] == "P"


def test_an_exponential_table_ends_within_its_budget(budget_with):
    budget = budget_with(table_work=2e8, question_work=5e8)
    found = grundy.pattern(grundy.game("0.07"), misere=True, budget=budget)
    wins = misere_wins(literal(grundy.game("0.07")))
    losing = [heap for heap in range(16) if not wins((heap,))]
    assert found.certainty != "proved" and list(found.p_positions[: len(losing)]) == losing
