"""Paint exactly m adjacent beads of a ring of n.

The first move leaves a row, which is a take-and-break code.
"""

import grundy
from examples import winner


def solve(n, m):
    row = grundy.game("0." + "0" * (m - 1) + "7")
    return "first" if n >= m and winner(row.at(n - m)) == "second" else "second"
