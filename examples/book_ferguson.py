"""Empty one of two boxes, and share the other between both."""

import grundy
from examples import winner


def solve(a, b):
    return winner(grundy.game("ferguson").at((a, b)))
