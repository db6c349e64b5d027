"""A rule that is written with `itertools` is read by the provers."""

from functools import cache
from itertools import product

import pytest

import grundy


def circular(heaps, *, k):
    n = len(heaps)
    for start in range(n):
        places = [(start + i) % n for i in range(k)]
        for sizes in product(*(range(heaps[p] + 1) for p in places)):
            after = list(heaps)
            for p, size in zip(places, sizes, strict=False):
                after[p] = size
            if tuple(after) != heaps:
                yield tuple(after)


@pytest.mark.slow
def test_circular_nim_is_proved():
    @grundy.rule
    def cn52(a, b, c, d, e):
        yield from circular((a, b, c, d, e), k=2)

    solver, big = grundy.Solver(proved=True, of="outcomes"), 10**18
    assert solver.solve(cn52.at((big, 3, big - 4, 7, 3))).outcome == "P"
    loses = cache(lambda heaps: not any(map(loses, circular(heaps, k=2))))
    for heaps in product(range(3), repeat=5):
        assert (solver.solve(cn52.at(heaps)).outcome == "P") == loses(heaps)
