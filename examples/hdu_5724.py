"""In one of some rows of 20 cells, move a piece to the nearest empty cell on its right.

A row is a bit mask with its right end lowest, so that options come earlier.
"""

import grundy
from examples import winner


@grundy.rule
def hop(row):
    empty = 0
    for cell in range(20):
        if not row >> cell & 1:
            empty = 1 << cell
        elif empty:
            yield row ^ 1 << cell ^ empty


def solve(rows):
    return winner(hop.at(*(sum(1 << 20 - cell for cell in row) for row in rows)))
