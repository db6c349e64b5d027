"""Flip a rectangle of square width and triangular height whose far corner is white.

Count the winning first moves on an N x N board that is all white.
"""

from math import isqrt

import grundy


def square_runs(n):
    for side in range(1, isqrt(n) + 1):
        yield grundy.split(*range(n - side * side + 1, n))


def triangular_runs(n):
    for side in range(1, (isqrt(8 * n + 1) + 1) // 2):
        yield grundy.split(*range(n - side * (side + 1) // 2 + 1, n))


def solve(N):
    board = grundy.each(range(1, N + 1), range(1, N + 1))
    return grundy.solve(grundy.tartan(square_runs, triangular_runs).at(board)).winning_move_count
