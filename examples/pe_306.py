"""Paint two adjacent cells of a strip. Count the lengths 1..N that the first player wins."""

import grundy


def solve(N):
    return grundy.count(grundy.game("0.07"), 1, range(1, N + 1)).N
