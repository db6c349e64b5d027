"""Take 1, 2 or 3 stones from one of several heaps."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("take:1..3").at(*heaps))
