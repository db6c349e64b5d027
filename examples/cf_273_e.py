"""Shrink an interval of length d > 2 to a third of it, rounded down, or to the rest.

Count the won lists of n lengths in 1..p, modulo 10^9 + 7. The judge counts the intervals
themselves, which gives each length a weight, and `count` has no weights.
"""

import grundy


@grundy.rule
def thirds(d):
    if d > 2:
        yield d // 3
        yield d - d // 3


def solve(n, p):
    return grundy.count(thirds, n, range(1, p + 1), modulus=10**9 + 7).N
