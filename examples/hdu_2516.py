"""Take at most twice the last take. The opening move may not take all."""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("fibonacci-nim").at(n))
