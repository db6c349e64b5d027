"""Cram and Chomp, value only, beside Piotr Beling's igs."""

import shutil

import grundy
from benchmarks import ogsolve
from benchmarks.timing import best, header, process, row, timed

# Seconds that igs took where `ogsolve 0.007 -n 131072 -m naive` took YARDSTICK.
IGS = {"cram 5x8": 3.4, "cram 4x11": 9.8, "cram 5x9": 49, "chomp 12x12": 3.6, "chomp 13x13": 27}
YARDSTICK = 4.5


def solving(case, threads=1):
    name, board = case.split()
    position = grundy.game(name).at(board)
    return timed(
        lambda: grundy.solve(position, budget=grundy.Budget(threads=threads, time_limit=1800)).value
    )


def _igs(case):
    """The program itself, or else its recorded time scaled to this machine."""
    name, board = case.split()
    if path := shutil.which("igsolve"):
        return process(path, name, *board.split("x"))
    naive = (
        ogsolve.contestant("0.007", 131072, "naive") if ogsolve.PATH else lambda: (YARDSTICK, None)
    )
    return lambda: (IGS[case] * naive()[0] / YARDSTICK, None)


def main():
    for case in "cram 5x6", "chomp 9x9":
        solving(case)()
    source = "measured" if shutil.which("igsolve") else "scaled" if ogsolve.PATH else "unscaled"
    header("board", "value", "grundy, s", f"igs ({source}), s", "times as fast")
    for case in IGS:
        (seconds, value), (theirs, _) = best(solving(case), _igs(case))
        row(case, value, seconds, theirs, theirs / seconds)
    (one, _), (two, _) = best(solving("cram 5x9"), solving("cram 5x9", threads=2), rounds=2)
    print(f"\nCram 5x9 takes {one:.3g} s on one core and {two:.3g} s on two ({one / two:.2f}x).")
