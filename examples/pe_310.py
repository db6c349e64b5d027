"""Take a square from one of three heaps. Count the lost positions with a <= b <= c <= N."""

import grundy


def solve(N):
    return grundy.count(grundy.game("take:squares"), 3, N, unordered=True).P
