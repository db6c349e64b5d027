"""Take 1..m stones from a heap of n. Whoever takes the last wins."""

import grundy
from examples import winner


def solve(n, m):
    return winner(grundy.game(f"take:1..{m}").at(n))
