import random
from collections import Counter
from itertools import islice

import pytest
from brute import literal, misere_wins, multiset
from published_quotients import QUOTIENTS

import grundy
from grundy.planning.strategies import STRATEGIES

KAYLES = grundy.game("kayles")


@pytest.fixture(autouse=True)
def without_canonical_forms(monkeypatch):
    """The genus rule and the search over forms would answer many of these sums first."""
    others = [s for s in STRATEGIES if not s.function.startswith(("by_genus", "by_forms"))]
    monkeypatch.setattr("grundy.planning.planner.STRATEGIES", others)


@grundy.rule
def kayles(n):
    for take in 1, 2:
        for left in range(n - take + 1):
            yield grundy.split(left, n - take - left)


@grundy.rule
def opaque_kayles(n):
    row = "|" * n
    for pins in "|", "||":
        for left in range(n):
            if row.startswith(pins, left):
                yield grundy.split(left, len(row[left:].removeprefix(pins)))


def assert_agrees(solver, games, components, wins):
    """`components` are pairs of a place in `games` and a position."""
    solution = solver.solve(sum(games[game].at(part) for game, part in components))
    expected = Counter(
        (place, multiset(parts))
        for place, (game, part) in enumerate(components)
        for parts in literal(games[game])(part)
        if not wins(
            tuple(sorted(components[:place] + [(game, p) for p in parts] + components[place + 1 :]))
        )
    )
    assert solution.outcome == "PN"[wins(tuple(sorted(components)))], components
    assert Counter((m.component, multiset(m.to)) for m in solution.winning_moves()) == expected
    assert solution.winning_move_count == expected.total()
    return solution


def brute_force(games):
    def options(component):
        game, part = component
        return [tuple((game, p) for p in parts) for parts in literal(games[game])(part)]

    return misere_wins(options)


OTHERS = ["0.07", "0.1A", "0.8F", "0.4!7?", "0.3C=", "grundys", "laskers"]


@pytest.mark.parametrize("name", [*QUOTIENTS, *OTHERS])
def test_random_sums_agree_with_brute_force(name):
    games, chance, solver = [grundy.game(name)], random.Random(name), grundy.Solver(misere=True)
    wins, methods = brute_force(games), ""
    for _ in range(12):
        count = chance.randint(2, 5)
        heaps = chance.choices(range((12 if name in OTHERS else 24) // count + 1), k=count)
        methods += assert_agrees(solver, games, [(0, heap) for heap in heaps], wins).method
    assert "quotient" in methods or name in ("0.333", "grundys")


@pytest.mark.parametrize("others", [["0.07"], ["nim", "take:2,3"], ["0.123"], ["0.75", "0.34"]])
def test_mixed_sums_agree_with_brute_force(others):
    games, chance = [KAYLES, *map(grundy.game, others)], random.Random(1)
    wins, solver = brute_force(games), grundy.Solver(misere=True)
    solver.solve(sum(game.at(grundy.copies(6, 100)) for game in games))
    for _ in range(15):
        components = [(game, chance.randrange(3, 7)) for game in [*range(len(games)), 0]]
        assert "quotient" in assert_agrees(solver, games, components, wins).method


def literal_winning_moves(solver, position):
    return {move for move in position.moves() if solver.solve(move.after).outcome == "P"}


@pytest.mark.parametrize("name", ["kayles", "0.123", "4.56", "0.75", "0.B"])
def test_moves_found_by_the_period_are_those_of_the_options(name):
    game, chance, solver = grundy.game(name), random.Random(name), grundy.Solver(misere=True)
    solver.solve(game.at(10**18, 1))
    for _ in range(6):
        heap = chance.randrange(20, 40) if name == "0.B" else chance.randrange(200, 300)
        solution = solver.solve(position := game.at(heap, chance.randrange(9)))
        assert "periodicity" in solution.method
        expected = literal_winning_moves(solver, position)
        assert set(solution.winning_moves()) == expected
        assert solution.winning_move_count == len(expected)


@pytest.mark.parametrize("game", [KAYLES, kayles])
def test_huge_heaps(game):
    solver, won = grundy.Solver(misere=True, proved=True), 0
    for heaps in (10**18, 25, 17), (10**18 + 3,), (10**100 + 1, 10**18, 4), (10**18 + 2, 10**9 + 2):
        solution = solver.solve(game.at(*heaps))
        like = solver.solve(game.at(*(min(n, 240 + n % 12) for n in heaps)))
        assert (solution.outcome, solution.certainty) == (like.outcome, "proved")
        moves = list(islice(solution.winning_moves(), 5))
        assert all(solver.solve(move.after).outcome == "P" for move in moves)
        assert all(0 < move.source - sum(move.to) <= 2 for move in moves)
        won += bool(moves)
    assert won >= 3


def test_huge_heaps_of_several_games():
    solver, take, nim = grundy.Solver(misere=True), grundy.game("take:1,2,3"), grundy.game("nim")
    for a, b, c in (0, 1, 2), (5, 2, 0), (7, 3, 3):
        solution = solver.solve(KAYLES.at(12 * 10**17 + a) + take.at(4 * 10**9 + b) + nim.at(c))
        small = KAYLES.at(96 + a) + take.at(8 + b) + nim.at(c)
        assert (solution.outcome, solution.certainty) == (solver.solve(small).outcome, "proved")
        assert set(solver.solve(small).winning_moves()) == literal_winning_moves(solver, small)


def test_runs_are_judged_as_the_sums_that_they_stand_for():
    solver = grundy.Solver(misere=True)
    for terms in (
        (grundy.each(range(3, 260, 2)), 9),
        (grundy.copies(9, 70), grundy.copies(12, 3), 1),
        (grundy.each(range(1, 80)),),
    ):
        runs = KAYLES.at(*terms)
        one, other = solver.solve(runs), solver.solve(KAYLES.at(*(heap for _, heap in runs)))
        assert (one.outcome, one.winning_move_count) == (other.outcome, other.winning_move_count)
        assert [(m.component, m.to) for m in one.winning_moves()] == [
            (m.component, m.to) for m in other.winning_moves()
        ]
    for terms in (grundy.each(range(10**18)),), (grundy.copies(9, 10**18 + 1), 7):
        move = next(solver.solve(KAYLES.at(*terms)).winning_moves())
        assert solver.solve(move.after).outcome == "P"


def test_a_rule_that_is_not_read_has_a_quotient_heap_by_heap():
    solution = grundy.solve(opaque_kayles.at(90), misere=True)
    assert solution.method == "misère play; a verified quotient of order 40"
    outcomes = grundy.table(opaque_kayles, 90, misere=True).tolist()
    assert outcomes == [heap not in (1, 4, 9, 12, 20) for heap in range(91)]


def test_laws_and_far_tables(cli):
    law = cli("pattern kayles --misere --json").json
    assert (law["formula"], law["certainty"]) == ("P iff n is one of 1, 4, 9, 12, 20", "proved")
    found = grundy.pattern(grundy.game("0.512"), misere=True)
    assert [n for n in range(101) if found.predict(n) == "P"] == QUOTIENTS["0.512"][-1]
    far = grundy.table(grundy.game("0.512"), range(6 * 10**17, 6 * 10**17 + 7), misere=True)
    assert far.tolist() == [1, 1, 0, 1, 1, 1, 1]


def test_the_explanation_multiplies_the_classes(cli):
    text = cli("solve 0.123 1e18 6 copies(3,100) --misere --explain").out
    for words in "order 20", "repeat every 5", "0.123 6 has class d^2.", "b in each copy":
        assert words in text
    assert "The sum has class ad^2, which is not in P" in text and "which is in P" in text


def test_a_search_answers_where_the_quotient_keeps_growing(budget_with):
    game, budget = grundy.game("0.6"), budget_with(first_work=2e7, question_work=1e8)
    solution = grundy.solve(game.at(18, 7), misere=True, budget=budget)
    assert "quotient" not in solution.method
    assert solution.outcome == "PN"[misere_wins(literal(game))((7, 18))]
    with pytest.raises(grundy.OutOfReach, match="found only for the heaps below"):
        grundy.solve(game.at(10**18, 7), misere=True, budget=budget)
