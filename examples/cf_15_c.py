"""Nim, where a quarry (x, m) is m heaps of the sizes x, x + 1, ..., x + m - 1."""

import grundy
from examples import winner


def solve(quarries):
    return winner(grundy.game("nim").at(*(grundy.each(range(x, x + m)) for x, m in quarries)))
