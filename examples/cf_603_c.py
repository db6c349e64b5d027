"""Take one cow from a pile, or replace a pile of 2x by k piles of x."""

import grundy
from examples import winner


@grundy.rule
def cows(n, *, k):
    if n:
        yield n - 1
        if n % 2 == 0:
            yield grundy.split(grundy.copies(n // 2, k))


def solve(k, piles):
    return winner(cows.using(k=k).at(*piles), proved=False)
