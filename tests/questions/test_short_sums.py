"""A batch answers from what earlier lines proved, exactly as if it planned for each."""

import json
from random import Random

import pytest

import grundy
from grundy.core.budget import Budget
from grundy.questions.short_sums import ShortSums

RULES = """
import grundy

def queen(a, b):
    for k in range(1, max(a, b) + 1):
        yield from (p for p in ((a - k, b), (a, b - k), (a - k, b - k)) if min(p) >= 0)

def thirds(n):
    return [n // 3, n - n // 3] if n > 2 else []

def faulty(n):
    if n == 45:
        raise ValueError("no rule for 45")
    yield from (grundy.move("part", n // k) for k in (2, 3, 4) if n)

def ring(n):
    return [n - 1, 41] if n == 40 else [n - 1, n // 2] if n else []
"""
BAD_LINES = ["-1", "x", "1,2,3,,", "3 +", "007", "1 + nim 2"]
# A game, its flags, the most components and coordinates, and the bounds of its numbers.
CASES = [
    ("kayles", "", 3, 1, [10**18, 400]),
    ("nim", "--misere", 4, 1, [10**9, 3, 2]),
    ("take:1,2", "--misere", 4, 1, [10**9, 5]),
    ("wythoff", "", 1, 2, [10**12, 10**12, 12]),
    ("wythoff", "--of outcomes", 1, 2, [10**12, 5]),
    ("wythoff", "", 2, 2, [12]),
    ("staircase", "", 2, 4, [1000, 2]),
    ("take:squares", "", 3, 1, [300, 20]),
    ("grundys", "", 3, 1, [100]),
    ("{}:queen", "", 2, 2, [12]),
    ("{}:thirds", "", 3, 1, [60]),
    ("{}:faulty", "", 2, 1, [40, 48]),
    ("{}:ring", "", 2, 1, [30, 43]),
]


@pytest.mark.parametrize("listing", ["", "--moves 1 --json", "--moves 0"])
@pytest.mark.parametrize(("name", "flags", "parts", "coordinates", "bounds"), CASES)
def test_short_lines_are_answered_as_planned_ones(
    cli, write, monkeypatch, name, flags, parts, coordinates, bounds, listing
):
    chance = Random(name + listing)

    def line(top):
        cells = range(chance.randint(1, parts))
        return " ".join(
            ",".join(map(str, chance.choices(range(top), k=coordinates))) for _ in cells
        )

    lines = [line(chance.choice(bounds)) for _ in range(70)]
    lines[40:40] = BAD_LINES
    game = name.format(write("rules.py", RULES))
    command = f"solve {game} {flags} {listing} --batch {write('in.txt', chr(10).join(lines))}"
    solve, found = ShortSums.solve, []
    monkeypatch.setattr(ShortSums, "solve", lambda *given: found.append(solve(*given)) or found[-1])
    quick = cli(command)
    monkeypatch.setattr(ShortSums, "solve", lambda *_: None)
    planned = cli(command)
    assert any(found)
    assert len(quick.out.splitlines()) == len(lines)
    assert (quick.status, quick.err) == (planned.status, planned.err)
    if "json" in listing and ":" in game.removeprefix("take:"):
        # Whether a search or a table gets to a rule's position first depends on the clock.
        quick, planned = (
            [json.loads(answer) | {"method": ""} for answer in run.out.splitlines()]
            for run in (quick, planned)
        )
    assert quick == planned


def test_a_batch_goes_on_quickly_after_a_limit(cli, write):
    lines = write("in.txt", "\n".join(["50 7", "30 2", "1 " * 600_000, "50 7", "30 2"]))
    answers = cli(f"solve take:squares --memory-limit 32M --batch {lines}").out.splitlines()
    assert answers[2].startswith("error: this line is too long")
    assert answers[:2] == answers[3:]


@pytest.mark.parametrize(
    "name",
    [
        "take:proper_divisors",
        "take:divisors",
        "take:squares",
        "take:4,1,squares",
        "grundys",
        "0.007",
        "0.647",
    ],
)
def test_moves_in_a_table_are_those_of_the_options(name):
    game, chance = grundy.game(name), Random(name)
    values = [int(value) for value in grundy.table(game, 300)]
    for _ in range(3):
        heaps = [chance.randrange(1, 300) for _ in range(300)]
        solution = grundy.solve(game.at(*heaps))
        wins = []
        for place, heap in enumerate(heaps):
            for move in game.at(heap).moves():
                change = values[heap] ^ solution.value
                for part in move.step.parts:
                    change ^= values[part]
                wins += [(place, move.step.parts)] * (not change)
        assert solution.winning_move_count == len(wins)
        assert [(move.component, move.step.parts) for move in solution.winning_moves()] == wins


def test_a_rule_with_many_options_in_two_coordinates_has_the_moves_of_its_game(cli, write):
    chance, rule = Random(3), f"{write('rules.py', RULES)}:queen"
    lines = write(
        "in.txt", "\n".join("{},{}".format(*chance.sample(range(25), 2)) for _ in range(60))
    )

    def answers(game):
        for line in cli(f"solve {game} --json --batch {lines}").out.splitlines():
            answer = json.loads(line)
            yield answer["winning_move_count"], sorted(m["to"] for m in answer["winning_moves"])

    assert [*answers(rule)] == [*answers("wythoff")] != []


@pytest.mark.parametrize("time_limit", [None, 1000])
def test_a_slow_count_is_declined_unless_a_time_limit_is_given(monkeypatch, time_limit):
    position = grundy.game("take:1..n//2").at(*range(1, 400))
    count = len(list(grundy.solve(position).winning_moves()))
    solution = grundy.solve(position, budget=Budget(time_limit=time_limit))
    clock = iter(range(999))
    monkeypatch.setattr(Budget, "processor_seconds", lambda _: next(clock))
    assert count > 0
    assert solution.winning_move_count == (count if time_limit else None)
