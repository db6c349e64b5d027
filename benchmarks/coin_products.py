"""Products of coin games with a head on every cell of a square, each as a whole process."""

import json
from math import isqrt

import grundy
from benchmarks.timing import GRUNDY, header, processor_time, row


def square_runs(n):
    for side in range(1, isqrt(n) + 1):
        yield grundy.split(*range(n - side**2 + 1, n))


def triangular_runs(n):
    length, k = 1, 1
    while length <= n:
        yield grundy.split(*range(n - length + 1, n))
        k += 1
        length += k


def near_pairs(n, *, reach):
    """Turn the head alone, or with up to two of the coins within reach of it."""
    yield grundy.split()
    for second in range(max(1, n - reach), n):
        yield second
        for first in range(max(1, n - reach), second):
            yield grundy.split(first, second)


def every_other(n):
    """Turn a power of 2 of the coins, at every second place."""
    count = 1
    while 2 * count - 1 <= n:
        yield grundy.split(*range(n - 2, n - 2 * count, -2))
        count *= 2


# The two factors, and the side of the square.
CASES = [
    (f"{__file__}:square_runs", f"{__file__}:triangular_runs", 100),
    (f"{__file__}:square_runs", f"{__file__}:triangular_runs", 10**6 - 1),
    (f"{__file__}:near_pairs:reach=12", f"{__file__}:every_other", 10**6 + 1),
    (f"{__file__}:square_runs", "mock-turtles", 10**5 + 1),
    ("ruler", "twins", 10**5 + 2),
]


def main():
    header("rows", "columns", "side", "winning moves", "processor seconds")
    for *factors, side in CASES:
        game, box = "tartan:" + ",".join(factors), f"1..{side},1..{side}"
        seconds, output = processor_time(*GRUNDY, "solve", game, box, "--json")
        count = json.loads(output)["winning_move_count"]
        assert count is not None and (side != 100 or count == 31395), game
        names = (name.removeprefix(f"{__file__}:") for name in factors)
        row(*names, f"{side:,}", f"{count:,}", seconds)
