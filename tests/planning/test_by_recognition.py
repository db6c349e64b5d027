"""A rule is recognised only as a game that has the same options, and keeps its own moves."""

import random

import pytest

from grundy.core.convention import MISERE
from grundy.core.options import expand
from grundy.planning import by_recognition
from grundy.planning.one_heap import heap_rule
from grundy.planning.queries import GaveUp, LawQuery, PositionQuery
from grundy.planning.twin import twin_of
from tests.planning.heap_rules import assert_agrees, attempt, brute_values, rule_of

SEEDS = 40
KAYLES = "for k in 1, 2:\n for a in range(n - k + 1): yield split(a, n - k - a)"


def twin(game):
    def find(space, _, turn):
        return (rule := heap_rule(space)) and twin_of(rule, turn.allowance)

    return attempt(find, game, None)


def random_rule(chance):
    """Pieces of codes and of subtraction games, some of them slightly wrong."""

    def piece():
        k, low, end = chance.randint(0, 4), chance.choice([0, 1, 1, 2]), chance.choice([1, 1, 1, 0])
        k += not k and chance.random() < 0.7
        return chance.choice([
            f"if n >= {k}: yield n - {k}",
            f"if n > {k}: yield n - {k}",
            f"if n == {k}: yield {chance.choice(['0', 'split()', '1'])}",
            f"for t in range({k}, min(n, {k + 5}) + {end}): yield n - t",
            f"for t in range(1, n + {end}):\n if t != {k} and not 6 < t < 9: yield n - t",
            f"yield range(max(0, n - {k + 3}), n - {low})",
            f"for a in range({low}, (n - {k}) // 2 + {end}): yield split(a, n - {k} - a)",
            f"for a in range({low}, n - {k} + {1 - low}): yield split(n - {k} - a, a)",
            f"for a in range(1, n):\n for b in range(a, (n - {k} - a) // 2 + {end}):\n"
            f"  yield split(a, b, n - {k} - a - b)",
        ])  # fmt: skip

    return "\n".join(piece() for _ in range(chance.randint(1, 3)))


def heaps_left(game, heap):
    return {tuple(sorted(filter(None, step.parts))) for step in expand(game.options(heap))}


def test_a_recognised_game_has_the_same_options():
    recognised = 0
    for seed in range(SEEDS):
        game = rule_of(body := random_rule(random.Random(seed)))
        if found := twin(game):
            recognised += 1
            for heap in range(24):
                assert heaps_left(game, heap) == heaps_left(found.game, heap), body
    assert 0.3 * SEEDS < recognised < 0.9 * SEEDS


@pytest.mark.parametrize(
    ("body", "name"),
    [
        (KAYLES, "the octal game 0.77"),
        (
            "if n == 1: yield 0\nif n > 2: yield n - 2\n"
            "for a in range((n - 3) // 2 + 1): yield split(a, n - 3 - a)",
            "the octal game 0.127",
        ),
        (
            "yield range(n)\nfor a in range(1, n // 2 + 1): yield split(a, n - a)",
            "the octal game 4.(3)",
        ),
        (
            "for a in range(n):\n for b in range(n - a): yield split(a, b, n - 1 - a - b)",
            "the hexadecimal game 0.F",
        ),
        (
            "for k in range(10**9, 10**12):\n if k > n: break\n yield n - k",
            "the subtraction game {1000000000..999999999999}",
        ),
        (
            "return [n - k for k in range(1, n + 1) if k not in (2, 5)]",
            "the game of taking all but {2, 5}",
        ),
        ("yield range(n - n // 3, n)", "take:1..n//3"),
        ("yield range(n)", "Nim"),
    ],
)
def test_names(body, name):
    assert twin(rule_of(body)).game.name == name


@pytest.mark.parametrize(
    "extra",
    [
        "if n == 10**15: yield n - 7",
        "if n % 10**6 == 999: yield n - 3",
        "if n > 10**15: yield split(5, n - 9)",
        "x = 1 // (n - 10**15)",
        "if n == 10**15: yield -1",
        "yield split(0, n)",
        "if n == 0: yield split()",
    ],
)
def test_one_exception_is_enough(extra):
    assert twin(rule_of(f"{KAYLES}\n{extra}")) is None


@pytest.mark.parametrize(
    "body",
    [
        KAYLES,
        f"{KAYLES}\nif n >= 2: yield n - 2",
        "for k in 1, 3, 4:\n if k <= n: yield move(f'take {k}', n - k)",
        "yield range(n)\nfor a in range(1, n): yield split(a, n - a)",
        "for k in range(3, 15):\n if k <= n: yield split(n - k)",
        "yield range(n - n // 3, n)",
        "return [n - k for k in range(1, n + 1) if k not in (2, 5)]",
    ],
)
def test_the_moves_are_the_rules_own(body):
    game = rule_of(body)
    found = attempt(by_recognition.at_position, game, PositionQuery(10**18, "values", True))
    assert found.evidence.basis == "theorem"
    assert_agrees(found.valuation, brute_values(game, 260), [0, 2, 50, 100, 101, 177, 259])


def test_a_law_is_proved_in_normal_play_only():
    game, query = rule_of(KAYLES), LawQuery("values")
    found = attempt(by_recognition.law, game, query)
    assert (found.laws[0].period.length, found.evidence.basis) == (12, "theorem")
    assert isinstance(attempt(by_recognition.law, game, query, MISERE), GaveUp)


LISTS = "UP = [k for k in range(1, 20_000) if k * k % 11 < 5]\nDOWN = UP[::-1]\nS = set(UP)"


@pytest.mark.parametrize(
    "body",
    [
        "for k in DOWN:\n if k <= n and k != 12: yield n - k",
        "for k in UP:\n if k > n: break\n if k % 5: yield n - k",
        "return [n - 2 * k for k in S if n - 2 * k >= 0]",
        "for k in range(1, 5000):\n if k * k <= n: yield n - k * k",
    ],
)
def test_a_long_list_of_amounts_is_a_subtraction_game(body):
    game = rule_of(body, LISTS)
    found = twin(game)
    assert found.recognised.is_one_to_one
    for heap in *range(30), 19_990, 50_000:
        assert heaps_left(game, heap) == heaps_left(found.game, heap)


@pytest.mark.parametrize(
    "body",
    [
        "for k in DOWN:\n if k > n: break\n yield n - k",
        "for k in UP:\n if 2 * k > n: break\n yield n - k",
        "for k in UP:\n if k > n or k + n == 30_000: break\n yield n - k",
        "for k in UP:\n if k < n: yield n - k",
        "for k in UP:\n if k <= n and n != 10**6: yield n - k",
        "for k in UP:\n if k - 1 <= n: yield n - k + 1",
    ],
)
def test_a_long_list_whose_moves_depend_on_the_heap_or_pass_is_not(body):
    assert twin(rule_of(body, LISTS)) is None
