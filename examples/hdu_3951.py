"""Remove 1..K adjacent coins from a ring of n. Gaps stay.

The first move leaves a row, which is a take-and-break code.
"""

import grundy
from examples import winner


def solve(n, K):
    row = grundy.game("0." + "7" * K)
    if K > 1:  # a row is then won by splitting it into equal halves, at any length
        return "first" if n <= K else "second"
    return "first" if winner(row.at(n - 1)) == "second" else "second"
