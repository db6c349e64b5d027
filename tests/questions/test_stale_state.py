"""Nothing that one question leaves behind may spoil another's answer."""

import copy
import functools
import itertools
import pickle
import random
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from operator import xor

import pytest
from brute import literal, misere_wins, valuer

import grundy
from grundy import split

NIM = grundy.game("nim")


def test_games_of_one_name_are_told_apart():
    solver = grundy.Solver(misere=True)
    graphs = {"x": ["y"]}, {"x": ["y"], "y": ["z"]}
    assert [solver.solve(grundy.game(graph).at("x")).outcome for graph in graphs] == ["P", "N"]
    rules = lambda n: [n - 1] * (n > 0), lambda n: [0] * (n > 0)
    assert [solver.solve(grundy.rule(rule).at(2)).outcome for rule in rules] == ["N", "P"]


def test_games_are_equal_by_their_structure():
    def take(n, *, k):
        return [n - k] * (n >= k)

    game, rule = grundy.game, grundy.rule(take)
    assert game("kayles") == game("0.77") != game("0.07")
    assert game("take:3,1") == game("take:1,3") != game("allbut:1,3")
    assert game({1: [2]}) == game({1: [2]}) != game({2: [1]})
    assert len({rule.using(k=2), rule.using(k=2), rule.using(k=3), rule.using(k=2.0)}) == 3


def test_a_row_of_coins_is_not_two_rows():
    twins = grundy.game("twins")
    assert twins.at(3, 4) != twins.at(3) + twins.at(4) == twins.at(3) + twins.at(4)
    assert NIM.at(3, 4) == NIM.at(3) + NIM.at(4)


@pytest.mark.parametrize("misere", [False, True])
def test_a_solver_notices_that_a_rule_has_changed(misere):
    most = [2]
    game = grundy.rule(lambda n: range(max(0, n - most[0]), n))
    solver = grundy.Solver(misere=misere)
    for most[0] in 2, 3, 4, 2:
        for position in game.at(10), NIM.at(1) + game.at(9):
            fresh, reused = grundy.solve(position, misere=misere), solver.solve(position)
            assert (reused.outcome, reused.value) == (fresh.outcome, fresh.value)
            assert list(reused.winning_moves()) == list(fresh.winning_moves())


def test_moves_are_not_listed_under_another_rule():
    most = [2]
    solution = grundy.solve(grundy.rule(lambda n: range(max(0, n - most[0]), n)).at(10))
    most[0] = 4
    with pytest.raises(grundy.BadInput, match="has changed"):
        list(solution.winning_moves())


def test_a_rule_may_keep_notes_without_losing_its_table():
    calls = []

    def noted(n):
        calls.append(n)
        return [n - 1] * (n > 0)

    game, solver = grundy.rule(noted), grundy.Solver()
    solver.solve(game.at(300))
    before = len(calls)
    assert (solver.solve(game.at(299)).value, len(calls)) == (1, before)


def take_two(n):
    yield from (n - k for k in (1, 2) if k <= n)


def test_a_cached_generator_and_a_one_shot_parameter_give_the_right_answer():
    def take(n, *, amounts):
        return [n - k for k in amounts if k <= n]

    cached = grundy.rule(functools.cache(take_two))
    for game in [cached, grundy.rule(take).using(amounts=map(int, "12"))] * 2:
        solution = grundy.solve(game.at(11))
        assert (solution.value, [move.to for move in solution.winning_moves()]) == (2, [(9,)])


def test_a_cached_rule_may_return_any_iterator():
    game = grundy.rule(functools.cache(lambda n: reversed(range(n))))
    assert grundy.solve(game.at(200)).value == 200


@pytest.mark.parametrize("kind", ["closure", "generator", "expression", "late", "memo"])
def test_other_spent_iterators_are_named(kind):
    amounts, helper, memo = iter([1, 2]), functools.cache(take_two), {}
    shared = functools.cache(lambda: (k for k in (1, 2)))
    rules = {
        "closure": lambda n: [n - k for k in amounts if k <= n],
        "generator": lambda n: list(helper(n)),
        "expression": lambda n: [n - k for k in shared() if k <= n],
        "late": lambda n: [n - k for k in (shared() if 20 < n < 30 else [1]) if k <= n],
        "memo": lambda n: [n - k for k in memo.setdefault(0, iter([1, 2])) if k <= n],
    }
    game = grundy.rule(rules[kind])
    for ask in [lambda: grundy.solve(game.at(60)), lambda: grundy.table(game, 60)] * 2:
        with pytest.raises(grundy.BadInput, match="iterator"):
            ask()


def test_a_rule_may_advance_an_iterator_on_purpose():
    squares, known = (k * k for k in itertools.count(1)), [0]

    def take(n):
        while known[-1] <= n:
            known.append(next(squares))
        return [n - square for square in known[1:] if square <= n]

    expected = grundy.table(grundy.game("take:squares"), 50).tolist()
    assert grundy.table(grundy.rule(take), 50).tolist() == expected


def test_a_proved_law_does_not_capture_other_kinds_of_position():
    game, solver = grundy.rule(take_two), grundy.Solver()
    positions = [Fraction(9, 2)], [10**18], [Fraction(9, 2)], [10**18, Fraction(9, 2)]
    assert [solver.solve(game.at(*parts)).value for parts in positions] == [1, 1, 1, 0]


def test_games_and_solvers_can_be_copied():
    games = grundy.game("fibonacci-nim"), grundy.game({1: [2]}), grundy.rule(take_two), NIM
    solver = grundy.Solver()
    for position in (game.at(1) for game in games):
        solution = solver.solve(position)
        assert pickle.loads(pickle.dumps(position)) == position
        assert pickle.loads(pickle.dumps(solver)).solve(position).value == solution.value
    assert list(copy.deepcopy(solution).winning_moves()) == list(solution.winning_moves())


def test_a_rounded_float_is_no_position():
    halve = grundy.rule(lambda n: [n / 2] if n and n % 2 == 0 else [])
    pair = grundy.rule(lambda a, b: [(a / 1024, b)] if a > 1023 else [])
    assert grundy.solve(halve.at(2**40 + 2)).outcome == "N"
    for position in halve.at(2**60 + 2), halve.at(2**59, 2**60 + 2), pair.at((2**60 + 1, 0)):
        with pytest.raises(grundy.BadInput, match="float"):
            grundy.solve(position)


def interrupted(work, line):
    """Run `work`, but raise KeyboardInterrupt at one of the lines that it executes."""

    def trace(frame, event, argument):
        nonlocal line
        if "grundy" not in frame.f_code.co_filename or frame.f_code.co_name == "<module>":
            return None
        line -= 1
        if not line:
            raise KeyboardInterrupt
        return trace

    try:
        sys.settrace(trace)
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(None)
    return False


def random_game(chance):
    steps = chance.sample(range(1, 6), 2)

    def rule(n):
        for step in steps:
            if step <= n:
                yield n - step if step % 2 else split((n - step) // 2, (n - step) // 3)

    graph = {v: chance.sample(range(v), min(v, 2)) for v in range(12)}
    code, take = f"0.{chance.randrange(1, 16):X}{chance.randrange(8)}", "take:{},{}".format(*steps)
    return chance.choice([grundy.rule(rule), *map(grundy.game, (graph, code, take))])


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("of", ["values", "outcomes"])
@pytest.mark.parametrize("misere", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_one_solver_through_games_and_interruptions(seed, misere, of):
    chance = random.Random(seed)
    games, solver = [random_game(chance) for _ in range(5)], grundy.Solver(misere=misere, of=of)

    def options(component):
        number, heap = component
        return [tuple((number, p) for p in parts) for parts in literal(games[number])(heap)]

    value, wins = valuer(options), misere_wins(options)

    def is_won(parts):
        return wins(tuple(sorted(parts))) if misere else reduce(xor, map(value, parts), 0) > 0

    stops, earlier = 0, []
    for _ in range(40):
        parts = [(chance.randrange(5), chance.randrange(12)) for _ in range(chance.randint(1, 2))]
        position = sum(games[number].at(heap) for number, heap in parts)
        ask = lambda position=position: list(solver.solve(position).winning_moves())  # noqa: E731
        stops += interrupted(ask, int(10 ** chance.uniform(1, 3.7)))
        earlier.append((parts, solver.solve(position)))
        parts, solution = chance.choice(earlier)
        count = sum(
            not is_won([*parts[:place], *left, *parts[place + 1 :]])
            for place, part in enumerate(parts)
            for left in options(part)
        )
        assert solution.outcome == "PN"[is_won(parts)]
        assert len(list(solution.winning_moves())) == count == solution.winning_move_count
    assert stops > 5


@pytest.mark.parametrize("line", [3000, 9000, 27_000, 81_000])
def test_a_table_that_was_interrupted_is_not_used(line):
    position, solver = grundy.game("0.F6").at(60), grundy.Solver()
    expected = grundy.solve(position).value
    assert interrupted(lambda: solver.solve(position), line) or line > 9000
    assert solver.solve(position).value == expected


def test_a_list_of_moves_goes_on_after_an_interruption():
    position, solver = grundy.game("0.6").at(200, 150, 90), grundy.Solver()
    expected = list(grundy.solve(position).winning_moves())
    moves = solver.solve(position).winning_moves()
    first = next(moves)
    assert interrupted(lambda: solver.solve(grundy.game("0.6").at(300)), 2000)
    assert [first, *moves] == expected and len(expected) > 1


@pytest.mark.parametrize(
    ("name", "positions"),
    [
        ("0.6", range(100, 400, 20)),
        ("fibonacci-nim", range(100, 300, 15)),
        ("wythoff", [(n, n + 9) for n in range(5, 25, 2)]),
        ("cram", ["3x4", "3x5", "2x7", "3x5#1,1", "2x6#1,2"]),
    ],
)
def test_threads_share_a_solver(name, positions):
    game, solver, start = grundy.game(name), grundy.Solver(), threading.Barrier(4)

    def answer(solver, position):
        with suppress(threading.BrokenBarrierError):
            start.wait(0.01)
        solution = solver.solve(game.at(position))
        return solution.value, list(solution.winning_moves())

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            shared = list(pool.map(functools.partial(answer, solver), positions))
    finally:
        sys.setswitchinterval(interval)
    assert shared == [answer(grundy.Solver(), position) for position in positions]
