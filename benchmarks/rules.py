"""Users' rules: what compiling costs, and searches beside functools.cache. See `tables` too."""

import subprocess
import sys
from functools import cache

import grundy
from benchmarks.shaped_rules import paper, squares
from benchmarks.timing import best, header, row, timed
from grundy.core.allowance import Allowance
from grundy.engines.searches.search import Search

_CLOCKED = "import time; {}; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
_COMPILE = _CLOCKED.format(
    "from benchmarks.rules import paper",
    "from grundy.engines.rules.kernel import RuleKernel; from grundy.ir.lift import lift; "
    "RuleKernel(lift(paper.function, {}, 2))",
)
_LOAD = _CLOCKED.format("import grundy", "import numba; grundy.nim_product([2], [3])")


@grundy.rule
def digits(text):
    for place, digit in enumerate(text):
        if digit == "0":
            yield text[:place]
        for lower in range(int(digit)):
            yield f"{text[:place]}{lower}{text[place + 1 :]}"


def _mex(seen):
    value = 0
    while value in seen:
        value += 1
    return value


def _by_hand(name):
    @cache
    def of_squares(n):
        seen, k = set(), 1
        while k * k <= n:
            seen.add(of_squares(n - k * k))
            k += 1
        return _mex(seen)

    @cache
    def of_paper(w, h):
        across = {of_paper(a, h) ^ of_paper(w - a, h) for a in range(2, w - 1)}
        return _mex(across | {of_paper(w, b) ^ of_paper(w, h - b) for b in range(2, h - 1)})

    @cache
    def of_digits(text):
        seen = set()
        for place, digit in enumerate(text):
            if digit == "0":
                seen.add(of_digits(text[:place]))
            for lower in range(int(digit)):
                seen.add(of_digits(f"{text[:place]}{lower}{text[place + 1 :]}"))
        return _mex(seen)

    return {"squares": of_squares, "paper": lambda size: of_paper(*size), "digits": of_digits}[name]


def _clocked(code):
    return lambda: (float(subprocess.check_output([sys.executable, "-c", code])), None)


def searched(rule, position):
    search = Search(rule, grundy.Budget())
    search.allow(Allowance(search.budget, float("inf")))
    return search.value(position)


def main():
    (ours, _), (theirs, _) = best(_clocked(_COMPILE), _clocked(_LOAD))
    print(f"Compiling takes {ours:.2f} s; Numba and one cached kernel load in {theirs:.2f} s.\n")
    header("interpreted search", "grundy, s", "functools.cache, s", "ratio")
    sys.setrecursionlimit(10_000)
    for rule, position in (squares, 4000), (paper, (130, 130)), (digits, "99999"):
        ours = timed(lambda rule=rule, at=position: searched(rule, at))
        by_hand = timed(lambda rule=rule, at=position: _by_hand(rule.name)(at))
        (seconds, value), (theirs, expected) = best(ours, by_hand, rounds=5)
        assert value == expected, rule
        row(f"{rule.name} at {position}", seconds, theirs, seconds / theirs)
