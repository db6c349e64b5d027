"""Take an amount in the set S from one of several heaps."""

import grundy
from examples import winner


def solve(S, heaps):
    return winner(grundy.game(f"take:{S}").at(*heaps))
