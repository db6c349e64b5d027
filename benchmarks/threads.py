"""Heap tables on two cores."""

from benchmarks.heaps import tabulating, warm_up
from benchmarks.timing import best, header, row


def main():
    warm_up()
    header("code", "heaps", "1 thread, s", "2 threads, s", "times as fast")
    for code, power in ("0.6", 21), ("0.376", 19), ("0.376", 22), ("0.007", 17), ("0.007", 18):
        (one, alone), (two, shared) = best(
            *(tabulating(code, 2**power, n) for n in (1, 2)), rounds=5
        )
        assert (alone == shared).all(), code
        row(code, f"2^{power}", one, two, one / two)
