"""Remove any run of apples from a row. Whoever takes the last loses.

Splitting a row never keeps the nim-sum, nor helps the winner, so this is misère Nim.
"""

import grundy
from examples import winner


def solve(heaps):
    return winner(grundy.game("nim").at(*heaps), misere=True)
