"""Remove a run of adjacent stones whose length is in S. Gaps stay.

This is the code with a 7 at each length in S.
"""

import grundy
from examples import winner


def solve(S, n):
    digits = "".join("7" if length in S else "0" for length in range(1, max(S) + 1))
    return winner(grundy.game(f"0.{digits}").at(n))
