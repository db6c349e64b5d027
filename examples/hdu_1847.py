"""Take any power of two from one heap."""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("take:powers(2)").at(n))
