"""Add 1..m to a total from 0. Whoever reaches n or more wins.

Passing n is no better than reaching it, so this takes 1..m from a heap of n.
"""

import grundy
from examples import winner


def solve(n, m):
    return winner(grundy.game(f"take:1..{m}").at(n))
