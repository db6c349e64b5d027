"""Cut an edge of one of several graphs rooted at 1. What loses the root falls."""

import grundy
from examples import winner


def solve(graphs):
    return winner(grundy.game("hackenbush:1").at(*graphs))
