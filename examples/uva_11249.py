"""Take from one of two heaps, or from both amounts that differ by at most k."""

import grundy
from examples import winner


def solve(k, a, b):
    return winner(grundy.game(f"wythoff:{k + 1}").at((a, b)))
