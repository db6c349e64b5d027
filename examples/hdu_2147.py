"""From the top right of an n x m board, step left, down, or both."""

import grundy
from examples import winner


@grundy.rule
def king(down, left):
    return [(down - a, left - b) for a, b in ((1, 0), (0, 1), (1, 1)) if down >= a and left >= b]


def solve(n, m):
    return winner(king.at((n - 1, m - 1)))
