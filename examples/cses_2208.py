"""Take one coin from each of any heaps, at least one."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("take:1").at(*heaps), compound="selective")
