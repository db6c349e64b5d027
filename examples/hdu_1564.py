"""From a corner of an n x n grid, step to a side neighbour never visited before.

The cells pair into dominoes, and each step into one is answered by the other half. So only
the parity of the n^2 - 1 other cells matters, as when they are taken one at a time.
"""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("take:1").at(n * n - 1))
