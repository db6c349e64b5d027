"""Mark cells of an empty strip. Three in a row win."""

import grundy
from examples import winner


def solve(n):
    return winner(grundy.game("treblecross").at(n))
