"""People climb towards cell 0 without passing. Bringing the k-th to 0 wins.

This is the silver dollar game. Leaving the strip counts as one more cell for the first
climber, unless the king is second, when nobody wants to clear the way.
"""

import grundy
from examples import winner


def solve(k, cells):
    coins = [cell + (k != 2) for cell in cells]
    return "first" if k == 1 else winner(grundy.game("silver-dollar").at(coins))
