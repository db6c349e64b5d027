"""Tables of rules at sizes where the literal loop takes minutes, and how their cost grows."""

import tracemalloc

from benchmarks import shaped_rules as rules
from benchmarks.tables import compare, count_outcomes, tabulated
from benchmarks.timing import header, row

GROWING = [
    (rules.half, 10**6, 10**7), (rules.wythoff, 2000, 6325, 20_000),
    (rules.take_a_divisor, 10**6, 10**7), (rules.quotients, 10**5, 10**6),
]  # fmt: skip


def main():
    compare("rule with a shape", [(rules.wythoff, 2000), (rules.half, 10**6)], rounds=1)
    header("table", "seconds", "ns a cell", "bytes a cell")
    for rule, *sizes in GROWING:
        for size in sizes:
            tracemalloc.start()
            seconds, cells = tabulated(rule, size)()[0], (size + 1) ** rule.coordinates
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row(f"{rule.name} to {size:,}", seconds, 1e9 * seconds / cells, peak / cells)
    print()
    count_outcomes(*(("three_way_wythoff", size) for size in (900, 1939, 9000)))
