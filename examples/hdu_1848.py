"""Take a Fibonacci number of stones from one of three heaps."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("take:fibonacci").at(*heaps))
