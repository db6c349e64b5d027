"""Take at least one stone, and at most half, from one heap."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("take:1..n//2").at(*heaps))
