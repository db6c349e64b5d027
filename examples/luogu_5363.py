"""Slide one of m coins left on a strip of n cells, passing none. Count the won placements.

A slide moves empty cells from one gap to the next on the right, so the m + 1 gaps are a staircase.
"""

import grundy


def solve(n, m):
    staircase = grundy.game("staircase")
    return grundy.count(staircase, m + 1, n - m, total=n - m, modulus=10**9 + 9).N
