"""Take any amount from one of two heaps, or the same from both."""

import grundy
from examples import winner


def solve(a, b):
    return winner(grundy.game("wythoff").at((a, b)))
