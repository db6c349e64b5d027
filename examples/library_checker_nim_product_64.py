"""Multiply 64-bit nimbers: one pair, or two arrays of them."""

import grundy


def solve(a, b):
    return grundy.nim_product(a, b).tolist()
