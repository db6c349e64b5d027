"""Green Hackenbush, and nim products."""

import random

import numpy as np

import grundy
from benchmarks.timing import best, cpp, header, row, timed


def _hackenbush(edges):
    solution = grundy.solve(grundy.game("hackenbush:0").at(edges))
    return solution.value, solution.winning_move_count


def main():
    header("Hackenbush", "edges", "seconds", "µs an edge")
    chance = random.Random(0)
    for size in 10**5, 10**6:
        tree = [
            (chance.randrange(max(0, vertex - 50), vertex), vertex) for vertex in range(1, size + 1)
        ]
        cycles = tree[: size // 2] + [(a, max(0, a - 3)) for a, _ in tree[size // 2 :]]
        for kind, edges in ("a tree, with its moves counted", tree), ("with cycles", cycles):
            ((seconds, _),) = best(timed(lambda edges=edges: _hackenbush(edges)), rounds=2)
            row(kind, f"{size:,}", seconds, seconds / size * 1e6)
    print()
    header("nim products", "grundy, ms", "table-driven C++, ms", "ratio")
    index = np.arange(10**6, dtype=np.uint64)
    left = index * np.uint64(0x9E3779B97F4A7C15)
    right = left * left + index
    (ours, products), (theirs, checksum) = best(
        timed(lambda: grundy.nim_product(left, right)), cpp("nim_product", 10**6), rounds=5
    )
    assert int(np.bitwise_xor.reduce(products)) == checksum
    row("10^6 of 64 bits", ours * 1000, theirs * 1000, ours / theirs)
