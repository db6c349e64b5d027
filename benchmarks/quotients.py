"""Misère quotients, each in a whole process, beside Siegel's MisereSolver if it is given.

MISERE_SOLVER names a program that takes a code, and perhaps the last heap, and runs MisereSolver.
"""

import json
import os

from benchmarks.timing import GRUNDY, best, header, process, row

# The code, the last heap, and the published order, size of P, preperiod and period.
CASES = [
    ("0.644", None, (172, 7, 3256, 442)),
    ("0.4107", None, (506, 58, 66, 24)),
    ("0.07", 33, (638, 109, None, None)),
    ("0.77", None, (40, 9, 71, 12)),
]
SUMS = ["kayles 1e18 25 17", "0.644 1e18 1e9 7", "kayles 1e18 + 0.75 1e9 + nim 3", "kayles 1..1e18"]


def main():
    peer = os.environ.get("MISERE_SOLVER")
    process(*GRUNDY, "quotient", "0.644")()  # builds the kernels
    header("quotient", "order", "grundy, s", "MisereSolver, s", "ratio")
    for code, last, published in CASES:
        upto = [] if last is None else [str(last)]
        command = ["quotient", code, *(["--upto", *upto] if upto else [])]
        ((seconds, output),) = best(process(*GRUNDY, *command, "--json"))
        found = json.loads(output)
        assert tuple(map(found.get, ("order", "p_count", "preperiod", "period"))) == published
        theirs = peer and process(peer, code, *upto)()[0]
        compared = (theirs, theirs / seconds) if theirs else ("-", "-")
        row(f"`{' '.join(command)}`", found["order"], seconds, *compared)
    print()
    header("misère sum, with its moves", "seconds")
    for position in SUMS:
        command = ["solve", *position.split(), "--misere", "--json"]
        ((seconds, output),) = best(process(*GRUNDY, *command))
        assert json.loads(output)["certainty"] == "proved"
        row(f"`{position}`", seconds)
