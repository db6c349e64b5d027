"""In each row, slide your own piece either way without passing the other one.

A retreat can be followed at once, so each gap is a Nim heap.
"""

import grundy
from examples import winner


def solve(columns, rows):
    return winner(grundy.game("nim").at(*(abs(a - b) - 1 for a, b in rows)))
