"""Lower a pile of x coins to any y from the fourth root of x to its square root."""

from math import isqrt

import grundy
from examples import winner


@grundy.rule
def roots(x):
    if x:
        yield range(isqrt(isqrt(x - 1)) + 1, min(isqrt(x) + 1, x))


def solve(piles):
    return winner(roots.at(*piles))
