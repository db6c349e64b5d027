"""Nim, where whoever takes the last stone loses."""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("nim").at(*heaps), misere=True)
