"""The tables of users' rules beside their literal loops in C++, with no laws and no recognition."""

import json
import math
import time

import grundy
from benchmarks import shaped_rules as rules
from benchmarks.timing import GRUNDY, best, cpp, header, measured_process, row
from grundy.core.allowance import Allowance
from grundy.core.compiling import compiling
from grundy.core.convention import NORMAL
from grundy.engines.grids.grid_table import GridTable

SHAPED = [
    (rules.wythoff, 1000), (rules.half, 100_000), (rules.odd_amounts, 100_000),
    (rules.short_queen, 1500), (rules.quotients, 30_000), (rules.near_equal_parts, 30_000),
    (rules.take_a_divisor, 1_000_000), (rules.square_runs, 100_000), (rules.two_squares, 100_000),
    (rules.chomp_three, 250), (rules.welter, 170), (rules.circular, 35), (rules.laskers, 40_000),
    (rules.paper, 1000),
]  # fmt: skip
SHAPELESS = [
    (rules.squares, 1_000_000), (rules.unequal_split, 60_000), (rules.to_coprime, 6000),
    (rules.i_mark, 50_000_000), (rules.stepper, 7000), (rules.euclid, 4000),
    (rules.take_a_digit, 20_000_000),
]  # fmt: skip


def tabulated(rule, size):
    """A contestant. Its result is the sum of the table, and the seconds that went in compiling."""

    def contestant():
        budget = grundy.Budget()
        table = GridTable(rule, budget, NORMAL)
        table.allowance = Allowance(budget, math.inf)
        started, compiled = time.process_time(), compiling().processor_seconds
        table.grow((size + 1,) * rule.coordinates)
        seconds, compiled = time.process_time() - started, compiling().processor_seconds - compiled
        return seconds - compiled, (int(table.array().sum()), compiled)

    return contestant


def compare(title, cases, rounds=2):
    header(title, "grundy, s", "compiling, s", "C++ at -O2, s", "times as fast", "with compiling")
    for rule, size in cases:
        first, (_, compiled) = (ours := tabulated(rule, size))()
        rivals = best(ours, cpp("tables", rule.name, size), rounds=rounds)
        (seconds, (total, _)), (theirs, expected) = rivals
        assert total == expected, rule
        seconds = min(first, seconds)
        ratios = theirs / seconds, theirs / (seconds + compiled)
        row(f"{rule.name} to {size:,}", seconds, compiled, theirs, *ratios)
    print()


def count_outcomes(*cases):
    header("count of outcomes", "seconds", "MB", "sum")
    for name, size in cases:
        question = "--range", f"0..{size}", "--where", "a <= b <= c", "--sum", "a + b + c", "--json"
        command = *GRUNDY, "count", f"{rules.__file__}:{name}", *question
        seconds, peak, output = min(measured_process(*command) for _ in range(2))
        total = int(json.loads(output)["sum"])
        assert (name, size) != ("three_way_wythoff", 900) or total == 122291636
        row(f"{name} to {size:,}", seconds, peak / 1e6, total)
    print()


def main():
    compare("rule with a shape", SHAPED)
    compare("rule with none", SHAPELESS)
    count_outcomes(("three_way_wythoff", 900), ("greedy", 400))
