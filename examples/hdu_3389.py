"""Move cards from box A to a box B < A with A + B = 3 mod 6.

As on a staircase, the boxes an odd number of moves from the end are Nim heaps.
"""

import grundy
from examples import winner


def solve(boxes):
    heaps = (cards for box, cards in enumerate(boxes, 1) if box % 6 in (0, 2, 5))
    return winner(grundy.game("nim").at(*heaps))
