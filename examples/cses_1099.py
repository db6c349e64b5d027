"""Move any number of balls one stair down. The first stair is the floor."""

import grundy
from examples import winner


def solve(stairs):
    return winner(grundy.game("staircase").at(stairs))
