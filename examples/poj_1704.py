"""Slide a piece left, neither passing nor sharing a cell."""

import grundy
from examples import winner


def solve(cells):
    return winner(grundy.game("silver-dollar").at(cells))
