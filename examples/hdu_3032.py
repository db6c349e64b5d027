"""Take any amount from a heap, or split a heap in two."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("laskers").at(*heaps))
