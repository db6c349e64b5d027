"""Of boxes (n, 1), empty the smaller and share the larger between both.

Only the larger box matters, and it keeps at least half.
"""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("take:1..n//2").at(n))
