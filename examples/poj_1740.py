"""Take stones from a heap, then pass any of its rest to other heaps.

This is no sum. It is lost exactly when the heaps pair off, as a sum of distinct powers of 2 is.
"""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("nim").at(*(1 << heap for heap in heaps if heap)))
