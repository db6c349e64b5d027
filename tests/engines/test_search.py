"""One traversal serves any convention."""

import random
from functools import cache

import pytest
from brute import mex

import grundy
from grundy import split
from grundy.core.allowance import Allowance
from grundy.core.convention import MISERE, Convention
from grundy.engines.searches.search import Search


def searched(options, convention, positions):
    search = Search(grundy.rule(options), grundy.Budget(), convention)
    search.allow(Allowance(search.budget, 1e9))
    return [search.value(position) for position in positions]


@pytest.mark.parametrize("seed", range(5))
def test_misere_grundy_values(seed):
    chance = random.Random(seed)
    edges = [chance.sample(range(n), min(n, chance.randrange(4))) for n in range(40)]
    value = cache(lambda n: mex(map(value, edges[n])) if edges[n] else 1)
    assert searched(lambda n: edges[n], MISERE, range(40)) == list(map(value, range(40)))


def test_the_length_of_the_longest_game():
    def kayles(n):
        return [split(a, n - k - a) for k in (1, 2) for a in range(n - k + 1)]

    longest = Convention(0, int.__add__, lambda lengths: max(lengths, default=-1) + 1)
    assert searched(kayles, longest, range(20, -1, -1)) == list(range(20, -1, -1))
