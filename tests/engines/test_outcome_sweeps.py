"""Outcomes that are found without values agree with the rule's, and so do counts of them."""

import logging
import random
from itertools import product

import numpy as np
import pytest

import grundy
from grundy.core.errors import Infeasible
from grundy.engines.rules.outcomes.bit_sweep import BitSweep
from grundy.engines.rules.outcomes.cone_sweep import ConeSweep
from grundy.engines.rules.outcomes.cones import Cone, cones_of
from grundy.ir.families import moves_of
from grundy.ir.lift import Opaque, lift, lift_predicate
from tests.engines.shaped_rules import shaped_rule
from tests.ir import evaluators as by


def three_way_wythoff(a, b, c):
    for k in range(1, max(a, b, c) + 1):
        for mask in range(1, 8):
            x, y, z = a - k * (mask & 1), b - k * (mask >> 1 & 1), c - k * (mask >> 2)
            if x >= 0 and y >= 0 and z >= 0:
                yield x, y, z


def near_diagonal(a, b):
    for i in range(a + 1):
        for j in range(b + 1):
            if i + j and (i == 0 or j == 0 or abs(i - j) < 3):
                yield a - i, b - j


def walks(a, b):
    for across, down in (0, 2), (1, 2), (2, 1):
        x, y = a - across, b - down
        while x >= 0 and y >= 0:
            yield x, y
            x, y = x - across, y - down


def two_at_once(a, b):
    for x in range(a - 1):
        for y in range(b + 1):
            yield x, y
    if b >= 3:
        yield a, b - 3


def greedy(a, b, c):
    for x in range(max(a, b, c)):
        if a == max(a, b, c):
            yield x, b, c
        if b == max(a, b, c):
            yield a, x, c
        if c == max(a, b, c):
            yield a, b, x


def chomp(a, b, c):
    for x in range(1, a):
        yield x, min(b, x), min(c, x)
    for x in range(b):
        yield a, x, min(c, x)
    for x in range(c):
        yield a, b, x


CHOMP = grundy.rule(valid=lambda p, q, r: p >= q >= r and p >= 1)(chomp)


def outcomes_from(options, shape, misere, exists=lambda *position: True):
    """By brute force. None if a move fails, or leads to no earlier position."""
    known, cells = {}, np.full(shape, -1)
    for position in product(*map(range, shape)):
        if exists(*position):
            if (found := options(position)) == by.RAISES:
                return None
            if not all(option == "WIN" or option[0] in known for option in found):
                return None
            wins = any(option == "WIN" or not known[option[0]] for option in found)
            cells[position] = known[position] = wins or (misere and not found)
    return cells.tolist()


def swept(sweep, shape):
    box = tuple(map(range, shape))
    parts = [r.cells(r.heads(shape, box)[0], box[-1]) for r in sweep.rows(shape, grundy.Budget())]
    return np.concatenate(parts).reshape(shape).tolist()


@pytest.mark.parametrize("seed", range(40))
def test_random_cones(seed):
    chance, misere = random.Random(seed), seed % 3 == 0
    shape = chance.choice([(9, 150), (14, 64), (4, 5, 70), (1, 130), (3, 4, 3, 9)])

    def amounts():
        last = chance.choice([0, 0, 1, 1, 2, 3, 64, 67])
        return *(chance.choice([0, 0, 1, 1, 2, 9]) for _ in shape[1:]), last

    def reached(position, steps):
        if min(position) >= 0:
            yield (position,)
            for place, step in enumerate(steps):
                yield from reached(tuple(map(int.__sub__, position, step)), steps[place:])

    def options(position):
        starts = ((tuple(map(int.__sub__, position, c.least)), [*c.steps]) for c in cones)
        return {option for start in starts for option in reached(*start)}

    drawn = (
        Cone(amounts(), frozenset(filter(any, (amounts() for _ in range(chance.randrange(3))))))
        for _ in range(4)
    )
    cones = {cone for cone in drawn if any(cone.least) and ConeSweep.suits(cone)}
    assert swept(ConeSweep(cones, misere), shape) == outcomes_from(options, shape, misere)


def test_whatever_is_read_as_cones_has_just_those_moves():
    read = 0
    for seed in range(140):
        rule = by.module_of(text := shaped_rule(seed, 2, plain=True))["game"]
        if text.count(" for ") + text.count(" while ") > 2 or " x = " in text:
            continue
        try:
            cones = cones_of(moves_of(lift(rule, {}, 2)))
        except Opaque:
            continue
        if cones is not None and all(map(ConeSweep.suits, cones)):
            expected = outcomes_from(lambda at, f=rule: by.by_python(f, at), (13, 14), False)
            assert swept(ConeSweep(cones, False), (13, 14)) == expected, text
            read += 1
    assert read >= 2


@pytest.mark.parametrize(
    ("rule", "steps"),
    [
        (near_diagonal, {(0, 1), (1, 0), (1, 1)}),
        (walks, {(0, 2), (1, 2), (2, 1)}),
        (two_at_once, {(0, 1), (1, 0)}),
    ],
)
def test_loops_that_are_read_as_cones(rule, steps):
    cones = cones_of(moves_of(lift(rule, {}, 2)))
    assert {step for cone in cones for step in cone.steps} == steps
    expected = outcomes_from(lambda at: by.by_python(rule, at), (15, 18), False)
    assert swept(ConeSweep(cones, False), (15, 18)) == expected


def check_bits(seed):
    """Whether the sweep of a random rule went through. It must not, if Python would raise."""
    shape, misere = [(17, 19), (4, 70), (8, 7, 9)][seed % 3], seed % 4 == 0
    module = by.module_of(
        text := shaped_rule(seed, len(shape), plain=True)
        + "def valid(a, b, c=0):\n return a < 3 or b < 14\n"
    )
    rule, valid = module["game"], module["valid"] if seed % 5 == 0 else None
    sweep = BitSweep(
        lift(rule, {}, len(shape)), valid and lift_predicate(valid, {}, len(shape)), misere
    )
    try:
        found = swept(sweep, shape)
    except Infeasible:
        return False
    gaps = [valid] if valid else []
    assert found == outcomes_from(lambda at: by.by_python(rule, at), shape, misere, *gaps), text
    return True


def test_random_rules_at_a_bit_a_cell():
    assert sum(map(check_bits, range(7))) >= 3


@pytest.mark.slow
def test_more_random_rules_at_a_bit_a_cell():
    assert sum(map(check_bits, range(7, 37))) >= 12


@pytest.fixture
def both(budget_with, caplog):
    """A question's answer by a sweep of outcomes, which must be the same as by values."""

    def ask(question):
        with caplog.at_level(logging.INFO, "grundy"):
            caplog.clear()
            found = question(budget_with(compiled_table_work=0, tabulated_count_heaps=0))
        assert "outcomes by" in caplog.text
        assert found == question(grundy.Budget())
        return found

    return ask


GAMES = [grundy.rule(three_way_wythoff), grundy.rule(greedy), CHOMP]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("misere", [False, True])
def test_tables(game, misere, both):
    box, how = (range(1, 9), range(8), range(3, 12)), {"of": "outcomes", "misere": misere}
    both(lambda budget: grundy.table(game, box, budget=budget, **how).tolist())


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("where", [None, "a <= b <= c", "2 * c < a + b or c < 5", "c % 3 != a % 2"])
def test_counts(game, where, both):
    box = range(1, 9), range(8), range(3, 12)
    both(lambda budget: grundy.count(game, 1, box, where=where, sum="a * b + c", budget=budget))


def test_project_euler_260(budget_with):
    """The sum that the problem gives for its example, with heaps up to 100."""
    budget = budget_with(compiled_table_work=0, tabulated_count_heaps=0)
    found = grundy.count(GAMES[0], 1, 100, where="a <= b <= c", sum="a + b + c", budget=budget)
    assert (found.sum, found.P + found.N) == (173895, 103 * 102 * 101 // 6)


def test_a_mistake_of_the_rule_is_reported_as_without_the_sweep(budget_with):
    game = grundy.rule(valid=lambda a, b, c: (a, b, c) != (2, 2, 2))(greedy)
    with pytest.raises(grundy.BadInput, match="not a valid position"):
        grundy.table(game, (4, 4, 4), of="outcomes", budget=budget_with(compiled_table_work=0))


@pytest.mark.slow
def test_a_position_beyond_a_search_is_solved_from_bits():
    found = grundy.solve(GAMES[0].at((150, 200, 250)), of="outcomes")
    cells = grundy.table(GAMES[0], (150, 200, 250), of="outcomes")
    losing = {option for option in three_way_wythoff(150, 200, 250) if not cells[option]}
    assert (found.outcome, found.certainty) == ("N" if losing else "P", "proved")
    assert found.winning_move_count == len(losing)
