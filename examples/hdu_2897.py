"""Take p to q stones, or all if fewer than p are left. Whoever takes the last loses.

The last stone is poison, so this is normal play on the other n - 1.
"""

import grundy
from examples import winner


def solve(n, p, q):
    return winner(grundy.game(f"take:{p}..{q}").at(n - 1))
