"""Move in every unfinished game of Euclid at once. Whoever has no move at all loses."""

import grundy
from examples import winner


@grundy.rule
def euclid(a, b):
    if a and b:
        yield from ((a, left) for left in range(b - a, -1, -a))
        yield from ((left, b) for left in range(a - b, -1, -b))


def solve(games):
    return winner(euclid.at(*map(tuple, games)), compound="every-sg")
