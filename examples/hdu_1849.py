"""Slide a token towards cell 0; tokens may share cells.

A token on cell n is a Nim heap of n.
"""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("nim").at(*heaps))
