"""Count the won games of Nim that have 1..N heaps, each of one of the given sizes."""

import grundy


def solve(N, sizes):
    return grundy.count(grundy.game("nim"), range(1, N + 1), sizes=sizes, modulus=998244353).N
