"""Each method for one heap agrees with brute force on random rules of its kind."""

import random
from unittest.mock import patch

import pytest

from grundy import Budget, solve
from grundy.core.convention import MISERE, NORMAL
from grundy.planning import by_heap
from grundy.planning.planner import Planner
from grundy.planning.queries import GaveUp, PositionQuery, Request, Valued
from grundy.planning.sharing import plan_all
from tests.planning.heap_rules import assert_agrees, attempt, brute_values, rule_of

SIZE = 700


def solved(game, heap, convention=NORMAL):
    return attempt(by_heap.at_position, game, PositionQuery(heap, "values", True), convention)


def forgetful(chance):
    steps = chance.choice([(1,), (1,), (2,), (1, 2), (1, 3)])
    test = chance.choice(["n % d == 0", "n % d == 0", "n % d == 1", "n % 5 < 3"])
    divisors = tuple(chance.sample([2, 3, 4, 5, 7], 2))
    body = f"for s in {steps}:\n if s <= n: yield n - s\n"
    forms = [f"if n and {test}: yield n // d", "yield from (k for k in range(n) if k * d == n)"]
    return f"{body}for d in {divisors}:\n {chance.choice(forms)}", ""


def maximum(chance):
    most = chance.choice([
        "isqrt(n)", "n.bit_length()", "(isqrt(8 * n + 1) - 1) // 2", "2 * n // 3", "n - n // 7",
        "min(n // 2, 90)", "isqrt(n) // 3", "isqrt(isqrt(n))", "max(0, n - 300)", "(n + 2) // 3",
    ])  # fmt: skip
    forms = [
        f"yield range(n - ({most}), n)",
        f"for k in range(1, {most} + 1): yield move(k, n - k)",
    ]
    return chance.choice(forms), ""


def nearly_nim(chance):
    bans = {n: chance.randint(1, n) for n in chance.sample(range(1, SIZE), chance.choice([3, 200]))}
    return chance.choice([
        "if n in B:\n yield range(n - B[n])\n yield range(n - B[n] + 1, n)\nelse: yield range(n)",
        "for k in range(1, n + 1):\n if k != B.get(n, 0): yield n - k",
        "yield range(B[n] // 2 if n in B else 0, n)",
        "if n not in B and not 400 < n < 410: yield range(n)\nelif n > 9: yield n - 9",
    ]), f"B = {bans}"  # fmt: skip


def stretched(chance):
    traps = set(chance.sample(range(SIZE), chance.choice([2, 40])))
    tests = ["n - k not in T", "n not in T or k == 2", "(n + k) % 3 or n > 333", "(n // 4 + k) & 1"]
    amounts = chance.choice([tuple(chance.sample(range(1, 9), 3)), "range(1, min(n, 4) + 1)"])
    test = " and ".join(f"({test})" for test in chance.sample(tests, 2))
    extra = chance.choice(
        ["", "\nif n == 500: yield range(7, 100)", "\nif n > 4: yield n - n % 3 - 1"]
    )
    return f"for k in {amounts}:\n if k <= n and {test}: yield n - k{extra}", f"T = {traps}"


def in_runs(chance):
    a, b = sorted(chance.sample(range(2, 9), 2))
    return chance.choice([
        f"y = 0\nwhile y ** {a} <= n:\n if y < n and y ** {b} >= n: yield y\n y += 1",
        f"if n > {a}:\n yield n // {b}\n yield n - n // {a}",
        f"yield range(n // {b}, n // {a})",
        f"yield range(isqrt(n) * {b}, n // {a + 1} - 20)\nif n > 400: yield {b}",
        f"for k in range(2, {b}):\n if n > 1: yield -(-n // k)",
    ]), ""  # fmt: skip


KINDS = {
    forgetful: "every possible start", maximum: "Maximum Nim", nearly_nim: "Nim in each",
    stretched: "a period in each", in_runs: "runs",
}  # fmt: skip
SEEDS = 6


@pytest.mark.parametrize("kind", KINDS)
def test_values_and_moves_are_those_of_brute_force(kind):
    used = 0
    for seed in range(SEEDS):
        chance = random.Random(seed)
        game = rule_of(*kind(chance))
        if isinstance(found := solved(game, SIZE - 1), Valued):
            used += KINDS[kind] in found.evidence.source
            values = brute_values(game, SIZE)
            assert_agrees(found.valuation, values, chance.sample(range(SIZE), 8))
            assert [found.valuation.value(n) for n in range(SIZE)[::-1]] == values[::-1]
    assert used >= SEEDS / 2


@pytest.mark.parametrize("kind", KINDS)
def test_misere_play_is_right_or_left_alone(kind):
    for seed in range(3):
        game = rule_of(*kind(random.Random(seed)))
        if isinstance(found := solved(game, 399, MISERE), Valued):
            assert list(map(found.valuation.value, range(400))) == brute_values(game, 400, 1)
        else:
            assert kind in (maximum, nearly_nim, forgetful)


@pytest.mark.parametrize(
    ("body", "constants", "heap", "value"),
    [
        ("if n: yield n - 1\nfor d in 2, 3:\n if n and n % d == 0: yield n // d", "", 10**18, 2),
        ("yield range(n - isqrt(n), n)", "", 10**18, 10**9),
        (
            "yield from (n - k for k in range(1, n + 1) if k != B.get(n, 0))",
            "B = {10**6: 5, 10**15: 3}",
            10**18,
            10**18 - 2,
        ),
        (
            "y = 0\nwhile y * y <= n:\n if y < n and y**4 >= n: yield y\n y += 1",
            "",
            777777777777,
            2,
        ),
    ],
)
def test_far_heaps(body, constants, heap, value):
    assert solved(rule_of(body, constants), heap).valuation.value(heap) == value


@pytest.mark.parametrize(
    "body",
    [
        "if n: yield n - 1\nif n == 10**9: yield n + 1",
        "if n: yield n - 1\nif n == 10**9: yield n",
        "if n: yield n - 1 + 0 * (1 // (n - 10**9))",
        "if n: yield n - 1\nif n and n % 2 == 0: yield n // 2 - 2",
        "if n: yield n - 1\nif n % 3 == 0: yield n // 3",
        "yield range(n)\nif n == 10**9: yield -1",
        "yield range(n - 2 * isqrt(n // 4), n)",
        "yield range(n // 3, n // 2)\nif n > 10**9: yield 10**10",
    ],
)
def test_a_rule_that_breaks_a_hypothesis_is_left_alone(body):
    assert isinstance(solved(rule_of(body), 10**18), GaveUp)


@pytest.mark.parametrize(
    "body",
    [
        "if n > 2:\n yield n // 3\n yield n - n // 3",
        "yield range(n - (n == 10**6))",
    ],
)
def test_a_long_sum_shares_one_method(body):
    game, heaps = rule_of(body), random.Random(1).sample(range(10**9), 600)
    planner = Planner(game, Request(Budget()))
    with patch.object(planner, "value", wraps=planner.value) as plans:
        found = plan_all(planner, heaps, "values")
    assert plans.call_count < len(heaps) / 2
    for heap in sorted(heaps)[:200:40]:
        assert found[heap].valuation.value(heap) == solve(game.at(heap)).value
