"""Take a proper divisor from one of three heaps. Count the won positions with heaps in 1..N."""

import grundy


def solve(N):
    return grundy.count(grundy.game("take:proper_divisors"), 3, range(1, N + 1)).N
