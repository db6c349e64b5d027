"""Heap tables on one core, beside ogsolve and beside plain C++."""

from statistics import geometric_mean

import grundy
from benchmarks import ogsolve
from benchmarks.timing import best, cpp, header, row, timed
from grundy.core.policy import Policy
from grundy.core.thresholds import Thresholds

# Each code, and the power of 2 that it is tabulated to.
CASES = {
    "0.6": 21,
    "0.376": 19,
    "0.354": 22,
    "0.14": 19,
    "0.454": 21,
    "0.106": 23,
    "0.007": 17,
    "0.06": 17,
}


def tabulating(name, size, threads=1, **settings):
    game = grundy.game(name)
    return timed(
        lambda: grundy.table(game, size, budget=grundy.Budget(threads=threads), **settings)
    )


def warm_up():
    """Compile the kernels, which tables as short as these would rather do without."""
    budget = grundy.Budget(threads=2)
    budget.policy = Policy(engines=Thresholds(deferred_work=0))
    for name, size in ("0.6", 2**17), ("0.354", 2**17), ("0.14", 2**16), ("0.f6", 2000):
        grundy.table(grundy.game(name), size, budget=budget)
    for of in "values", "outcomes":
        grundy.table(grundy.game("take:squares"), 10**5, of=of, budget=budget)


def main():
    warm_up()
    header("code", "heaps", "grundy, s", "ns a heap", "ogsolve, s", "its method", "times as fast")
    ratios = []
    for code, power in CASES.items():
        size = 2**power
        if ogsolve.PATH is None:
            ((seconds, _),) = best(tabulating(code, size))
            row(code, f"2^{power}", seconds, seconds / size * 1e9, "not on PATH", "", "")
            continue
        method = ogsolve.best_method(code, size)
        (seconds, values), (theirs, checksum) = best(
            tabulating(code, size), ogsolve.contestant(code, size, method)
        )
        assert ogsolve.checksum(values) == checksum, code
        ratios.append(theirs / seconds)
        row(code, f"2^{power}", seconds, seconds / size * 1e9, theirs, method, ratios[-1])
    if ratios:
        row("geometric mean", "", "", "", "", "", geometric_mean(ratios))
    print()
    header("game", "heaps", "grundy, s", "plain C++, s", "times as fast")
    for name, size in ("grundys", 200_000), ("0.f6", 5000), ("0.3f", 5000):
        (seconds, values), (theirs, total) = best(tabulating(name, size), cpp("loops", name, size))
        assert values.sum() == total, name
        row(name, f"{size:,}", seconds, theirs, theirs / seconds)
    print()
    header("table", "seconds")
    row(
        "`take:squares --of outcomes` to 10^8",
        tabulating("take:squares", 10**8, of="outcomes")()[0],
    )
    row("`take:1..n//2` to 10^7", best(tabulating("take:1..n//2", 10**7))[0][0])
