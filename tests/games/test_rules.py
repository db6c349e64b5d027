"""Users' rules, interpreted."""

import random
from itertools import count
from math import isqrt

import pytest
from brute import assert_solves, valuer

import grundy
from grundy import WIN, move, split


@grundy.rule
def paper(w, h):
    if w * h > 1 and min(w, h) == 1:
        yield WIN
    for a in range(1, w):
        yield split((a, h), (w - a, h))
    for b in range(1, h):
        yield split((w, b), (w, h - b))


@grundy.rule
def take(n, *, lo=1, hi):
    return [n - k for k in range(lo, hi + 1) if k <= n]


def test_a_rule_is_a_game_like_any_other():
    game = take.using(lo=2, hi=5)
    assert (grundy.table(game, 50) == grundy.table(grundy.game("take:2..5"), 50)).all()
    assert_solves(game, [17, 30])


def test_instant_wins():
    hot = grundy.solve(paper.at((1, 3)) + grundy.game("nim").at(9))
    assert (hot.outcome, hot.value, [m.wins for m in hot.winning_moves()]) == ("N", None, [True])
    safe = valuer(
        lambda p: (
            [((a, p[1]), (p[0] - a, p[1])) for a in range(2, p[0] - 1)]
            + [((p[0], b), (p[0], p[1] - b)) for b in range(2, p[1] - 1)]
        )
    )
    table = grundy.table(paper, (range(1, 12), range(1, 12)))
    assert table[1:, 1:].tolist() == [[safe((w, h)) for h in range(2, 12)] for w in range(2, 12)]
    assert table[0, 3] == -1


def test_a_part_that_offers_a_win_may_win_in_other_ways_too():
    game = grundy.rule(lambda n: [WIN, 0, 1] if n == 5 else range(n))
    moves = grundy.solve(game.at(5, 1)).winning_moves()
    assert [(m.wins, m.to) for m in moves] == [(True, ()), (False, (1,))]


def test_same_moves_count_once_unless_labelled():
    game = grundy.rule(
        lambda n: [split(1, 0, 1), split(0, 1, 1), move("x", 0), move("y", 0), 0, 0] * (n == 9)
    )
    assert grundy.solve(game.at(9)).winning_move_count == 4


@pytest.mark.parametrize("seed", range(10))
def test_overlapping_stepped_ranges_are_counted_once(seed):
    chance = random.Random(seed)
    spans = [
        range(chance.randrange(300), chance.randrange(900), chance.randint(1, 6)) for _ in range(5)
    ]
    spans.append(range(800, 10, -7))
    game = grundy.rule(lambda n: [*spans, 30] if n == 1000 else [n - 1] * (n % 3 > 0))
    assert_solves(game, [1000])


def test_sparse_positions_are_searched_exactly():
    def options(n):
        return [n // 2, n // 3] * (n > 0)

    solution = grundy.solve(grundy.rule(options).at(10**18), proved=True)
    assert solution.value == valuer(lambda n: [(m,) for m in options(n)])(10**18)


def test_a_huge_position_whose_options_lie_in_a_table():
    @grundy.rule
    def root(n):
        if n >= 2:
            yield range(1, isqrt(n) + 1)

    solution = grundy.solve(root.at(10**11), proved=True)
    assert (solution.value, solution.winning_move_count) == (6, 1)
    assert grundy.solve(root.at(10**18)).value == 6


def test_depth_is_no_limit():
    chain = grundy.rule(lambda p: [("at", p[1] - 1)] * (p[1] > 0))
    assert grundy.solve(chain.at(("at", 300_001))).value == 1


def test_options_that_come_later():
    upwards = grundy.rule(lambda n: [n + k for k in (1, 2) if n + k <= 20])
    assert grundy.table(upwards, 10).tolist() == [(20 - n) % 3 for n in range(11)]


def test_outcomes_stop_at_the_first_winning_move():
    @grundy.rule
    def endless(n):
        if n:
            yield 0
            yield from count(n + 1)

    assert grundy.solve(endless.at(1), of="outcomes").outcome == "N"


@pytest.mark.parametrize("seed", range(6))
def test_pruning_and_canonical_forms_keep_the_answers(seed, budget_with):

    def cuts(text):
        for place in range(len(text) - 1):
            if text[place] == text[place + 1]:
                yield split(text[:place], text[place + 2 :])

    text = "".join(random.Random(seed).choices("aab", k=60))
    game = grundy.rule(cuts, canonical=lambda text: min(text, text[::-1]))
    assert_solves(game, [text], budget=budget_with(plain_search_work=2e4))
    assert grundy.solve(game.at(text), of="outcomes").outcome == grundy.solve(game.at(text)).outcome


def test_positions_that_do_not_exist():
    game = grundy.rule(lambda a, b: [(k, b) for k in range(a)], valid=lambda a, b: a <= b)
    assert grundy.table(game, (1, 1)).tolist() == [[0, 0], [-1, 1]]
    with pytest.raises(ValueError, match="not a valid position"):
        game.at((2, 1))


RULES = """\
import grundy
def negative(n):
    yield n - 3
def crash(n):
    yield n - 1 if n > 4 else 1 // 0
def unhashable(n):
    yield [n]
def short(a, b):
    yield a
def loops(n):
    yield grundy.split(n - 1, 0) if n == 5 else 5 if n == 4 else grundy.split()
def nothing(n):
    n - 1
def forever(n):
    while True:
        yield 0 if n else grundy.split()
def climbs(n):
    yield n + 1
def digits(text: str, *, by=1):
    return [text[by:]] * bool(text)
"""


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("negative 5", "r.py, line 3: negative at position 2: the heap -1 is negative"),
        ("crash 6", "r.py, line 5: crash at position 4 raised ZeroDivisionError"),
        ("unhashable 5", "r.py, line 7: unhashable at position 5: [5] is not hashable"),
        ("short 1,2", "r.py, line 9: short at position 1,2: 1 is not a tuple of 2"),
        ("short 1,2,3", "not a tuple of 2"),
        ("loops 5", "5 -> split(4, 0), and its part 4 -> 5"),
        ("nothing 5", "returned None"),
        ("digits:step=2 5", "no parameter 'step'"),
        ("digit 5", "did you mean digits?"),
    ],
)
def test_mistakes_are_named(cli, write, line, said):
    result = cli(f"solve {write('r.py', RULES)}:{line}")
    assert result.status == 2 and said in result.err


@pytest.mark.parametrize("line", ["forever 3 --time-limit 0.3", "climbs 3 --memory-limit 20M"])
@pytest.mark.slow
def test_endless_rules_meet_a_limit(cli, write, line):
    result = cli(f"solve {write('r.py', RULES)}:{line}")
    assert result.status == 3 and "limit" in result.err


def test_text_parameters_arrive_unchanged(cli, write):
    answer = cli(f"solve {write('r.py', RULES.encode('utf-16'))}:digits:by=2 00 --json").json
    assert answer["winning_moves"][0]["from"] == "00"


def test_the_library_never_runs_a_file(write):
    with pytest.raises(ValueError, match="only on the command line"):
        grundy.game(write("r.py", RULES) + ":climbs")


def test_separate_numbers_for_one_position_are_explained():
    with pytest.raises(grundy.BadInput, match=r"\.at\(\(5,5\)\) in Python"):
        grundy.rule(lambda a, b: []).at(5, 9)
