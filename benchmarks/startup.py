"""Small questions, and one long line, as whole processes."""

import random
import sys

from benchmarks.timing import GRUNDY, best, header, process, row

_XOR = "total = 0\nfor word in input().split(): total ^= int(word)\nprint(total)"


def main():
    header("command", "ms", "yardstick", "its ms", "ratio")
    for line in "nim 3 4 5", "kayles 1e18", "take:1,3,4 1000":
        rivals = (
            process(*GRUNDY, "solve", *line.split()),
            process(sys.executable, "-c", "import numpy"),
        )
        (ours, _), (theirs, _) = best(*rivals, rounds=20)
        row(f"`solve {line}`", ours * 1000, "`import numpy`", theirs * 1000, ours / theirs)
    heaps = " ".join(map(str, random.Random(0).choices(range(10**9), k=10**6))).encode()
    (ours, answer), (theirs, total) = best(
        process(*GRUNDY, "solve", "nim", "--batch", "-", input=heaps),
        process(sys.executable, "-c", _XOR, input=heaps),
        rounds=7,
    )
    assert answer.split()[1] == total.strip()
    row(
        "`solve nim --batch`, 10^6 heaps", ours * 1000, "read and XOR", theirs * 1000, ours / theirs
    )
