"""Split a heap into two unequal heaps."""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("grundys").at(n))
