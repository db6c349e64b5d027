"""Cut an edge of a tree rooted at 1. What loses the root falls."""

import grundy
from examples import winner


def solve(edges):
    return winner(grundy.game("hackenbush:1").at(edges))
