"""Take a multiple of the smaller number from the larger. Making a zero wins."""

import grundy
from examples import winner


def solve(a, b):
    return winner(grundy.game("euclid").at((a, b)))
