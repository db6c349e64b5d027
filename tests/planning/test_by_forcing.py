"""A bounded search claims only the outcomes that can be forced."""

import random
from math import isqrt

import pytest

import grundy
from grundy.core.allowance import Allowance
from grundy.core.convention import MISERE, NORMAL
from grundy.core.errors import Infeasible
from grundy.engines.searches.well_founded import WellFounded
from grundy.planning import by_forcing
from grundy.planning.queries import NOT_FOR_THIS, BoxQuery, PositionQuery
from tests.planning.heap_rules import attempt, rule_of


@grundy.rule
def up_or_divide(n):
    if n > 1:
        yield n + 1
        rest = n
        for p in range(2, isqrt(n) + 1):
            while rest % p == 0:
                rest //= p
                yield n // p
        if rest > 1:
            yield n // rest


def forced(graph, ended):
    """Whether the mover wins, for each vertex that is not a draw."""
    wins = {}
    for _ in graph:
        for vertex, options in graph.items():
            if any(wins.get(option) is False for option in options):
                wins[vertex] = True
            elif all(wins.get(option) for option in options):
                wins[vertex] = bool(ended and not options)
    return wins


@pytest.mark.parametrize("convention", [NORMAL, MISERE])
def test_random_graphs_with_cycles(convention):
    draws = 0
    for seed in range(40):
        chance = random.Random(seed)
        graph = {v: chance.sample(range(12), chance.choice([0, 1, 2, 2, 3])) for v in range(12)}
        wins, budget = forced(graph, convention.ended), grundy.Budget()
        search = WellFounded(grundy.rule(lambda n, *, g=graph: g[n]), budget, convention)
        search.allow(Allowance(budget, 10**9))
        for vertex in graph:
            if vertex not in wins:
                draws += 1
                with pytest.raises(Infeasible):
                    search.value(vertex)
                continue
            assert (search.value(vertex) != 0) == wins[vertex]
            # The winner's first choice, and every reply, come nearer to the end.
            ranks = [
                search.settled[o][1]
                for o in graph[vertex]
                if o in search.settled and search.settled[o][0] != wins[vertex]
            ]
            assert not ranks or (min if wins[vertex] else max)(ranks) < search.settled[vertex][1]
    assert draws > 20


def test_an_immediate_win_has_no_value():
    game = rule_of("if n > 1:\n yield n + 1\n if n % 2 == 0: yield n // 2")
    found = attempt(by_forcing.at_position, game, PositionQuery(2, "values", True))
    assert found.partial and next(found.valuation.moves_to(2, 0)).parts == (1,)


def test_a_table_of_outcomes():
    found = attempt(by_forcing.box, up_or_divide, BoxQuery((range(31),), "outcomes", None))
    assert [n for n in range(1, 31) if not found.cells[n]] == [1, 4, 6, 10, 14, 16, 22, 25, 27]


def test_an_endless_climb_has_no_outcome_and_a_short_one_is_left_to_a_search():
    query = PositionQuery(0, "outcomes", True)
    assert (
        attempt(by_forcing.at_position, rule_of("if n < 5000: yield n + 1"), query) == NOT_FOR_THIS
    )
    budget = grundy.Budget()
    search = WellFounded(rule_of("yield n + 1"), budget, NORMAL)
    search.allow(Allowance(budget, 10**7))
    with pytest.raises(Infeasible):
        search.value(0)
