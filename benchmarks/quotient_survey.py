"""The misère quotient of every three-digit octal code, under a small budget."""

import time
from collections import Counter
from itertools import product

import grundy
from benchmarks.timing import header, row
from grundy.core.policy import SECOND, Policy
from grundy.core.thresholds import Thresholds

# Of this, 0.4 s stands for loading the kernels, which one process does only once.
POLICY = Policy(
    table_work=1.4 * SECOND, engines=Thresholds(compiled_quotient_work=0, deferred_work=0)
)


def survey(codes, policy=POLICY):
    for code in codes:
        budget = grundy.Budget(threads=1)
        budget.policy = policy
        yield code, grundy.quotient(grundy.game(code), budget=budget)


def main():
    codes = ["0." + "".join(digits) for digits in product("01234567", repeat=3)]
    next(survey(["0.77"]))
    started = time.perf_counter()
    solved = {code: found.order for code, found in survey(codes) if found.period is not None}
    header("codes", "solved, with a proved period", "seconds")
    row(len(codes), len(solved), time.perf_counter() - started)
    print()
    header("order", "codes", "the first few")
    for order, count in sorted(Counter(solved.values()).items()):
        row(order, count, ", ".join([code for code in solved if solved[code] == order][:6]))
