"""From a heap of x with its own K, take 1 to x // K stones."""

import grundy
from examples import winner


def solve(heaps):
    return winner(sum(grundy.game(f"take:1..n//{K}").at(x) for x, K in heaps))
