"""Turn one to three coins, the rightmost from heads to tails. Coins count from 0."""

import grundy
from examples import winner


def solve(heads):
    return winner(grundy.game("mock-turtles").at(*{head + 1 for head in heads}))
