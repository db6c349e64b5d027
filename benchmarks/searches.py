"""Compiled searches of users' rules, beside memoised recursions in C++, in processor time."""

import math
import random
import subprocess
import sys
import time
from functools import reduce
from operator import xor
from typing import NamedTuple

import grundy
from benchmarks import search_rules as rules
from benchmarks.rules import digits
from benchmarks.timing import best, cpp, header, row
from examples import hdu_1404, hdu_5724
from grundy.core.allowance import Allowance
from grundy.core.options import expand
from grundy.engines.offers import Searchable
from grundy.engines.searches.native.keys import keys_for
from grundy.engines.searches.native.search import NativeSearch
from grundy.games.rule import Rule
from grundy.ir.objects.expansion import Functions, lift_expansion

_SOLVE = """
import sys, time, grundy
from benchmarks.searches import CASES
case = CASES[sys.argv[1]]
started = time.process_time()
solution = grundy.solve(case.rule.at(*case.positions), of=case.of)
seconds = time.process_time() - started
print(seconds, solution.value if case.of == "values" else int(solution.outcome == "N"))
"""


class Case(NamedTuple):
    rule: Rule
    positions: list
    arguments: tuple  # of the C++
    of: str = "values"


def chain(n):
    return Case(rules.chain, [2 ** (n + 1) - 2], ("chain", n))


def flips(text):
    return Case(rules.flips, [text], ("flips", text))


def cuts(length):
    word = "".join(random.Random(0).choices("abc", k=length))
    return Case(rules.cuts, [word], ("cuts", word))


CASES = {
    "chain at 2^31 - 2": chain(30),
    "erase_divisors at 30": Case(
        rules.erase_divisors, [frozenset(range(1, 31))], ("erase_divisors", 30)
    ),
    "HDU 1404 at 999999, as a number": Case(hdu_1404.erase, [1999999], ("hdu_1404", 1999999)),
    "HDU 1404 at 999999, as a string": Case(digits, ["999999"], ("digits", 999999)),
    "HDU 1404 at 9999999, outcome": Case(
        hdu_1404.erase, [19999999], ("hdu_1404_wins", 19999999), "outcomes"
    ),
    "HDU 5724, every row": Case(
        hdu_5724.hop, [(2**k - 1) << 20 - k for k in range(21)], ("hdu_5724", 0)
    ),
    "flips of 28 pluses": flips("+" * 28),
    "flips of 26 pluses in a row of 126": flips("-" * 50 + "+" * 26 + "-" * 50),
    "Chomp 10 by 11, as a tuple": Case(rules.chomp, [(11,) * 10], ("chomp", 10, 11)),
    "Cram 4 by 7, outcome": Case(
        rules.cram.using(height=4, width=7), [2**28 - 1], ("cram", 4, 7), "outcomes"
    ),
    "Juniper Green to 26": Case(
        rules.multiples, [(2, frozenset(range(1, 27)) - {2})], ("multiples", 26, 2)
    ),
    "cuts of 400 letters": cuts(400),
}
GROWTH = {
    "chain to 30": chain(30), "chain to 35": chain(35),
    "cuts of 400": cuts(400), "cuts of 860": cuts(860),
}  # fmt: skip


def native(case):
    """A contestant that times the search alone. Its result is the value and the search."""
    # The planner has the first positions that Python finds as its sample.
    parts = expand(case.rule.options(case.positions[-1]))
    keys = next(keys_for([*case.positions, *(part for step in parts for part in step.parts)]))
    expansion = lift_expansion(Functions(*case.rule.offer(Searchable)), keys.form)

    def contestant():
        budget, pruned = grundy.Budget(), case.of == "outcomes"
        search = NativeSearch(expansion, keys, lambda p: p, budget, 0, pruned=pruned)
        allowance, started = Allowance(budget, math.inf), time.process_time()
        value = reduce(xor, (search.cell(position, allowance) for position in case.positions))
        seconds, sizes = time.process_time() - started, (search.options, search.memory)
        return seconds, (int(value != 0) if pruned else value, *sizes, allowance.spent)

    return contestant


def from_cold(name):
    def contestant():
        seconds, value = subprocess.check_output([sys.executable, "-c", _SOLVE, name]).split()
        return float(seconds), int(value)

    return contestant


def main():
    header("search", "value", "native, s", "C++ at -O2, s", "ratio", "solve, with compiling, s")
    for name, case in CASES.items():
        (ours, (value, *_)), (theirs, expected) = best(
            native(case), cpp("searches", *case.arguments), rounds=2
        )
        whole, solved = from_cold(name)()
        assert value == expected == solved, name
        row(name, value, ours, theirs, ours / theirs, whole)
    print()
    header("growth", "options", "s", "ns an option", "MB")
    for name, case in GROWTH.items():
        seconds, (_, options, memory, _) = native(case)()
        row(name, float(options), seconds, 1e9 * seconds / options, memory / 1e6)
