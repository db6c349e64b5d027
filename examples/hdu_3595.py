"""Move in every unfinished game of Euclid at once. Whoever has no move at all loses.

This is no sum: the longest game decides. Its winner never needs to shorten it, so it lasts
one move for each quotient, and one more where the winner has to hand over the turn.
"""

import grundy
from examples import winner


def length(a, b):
    a, b = sorted((a, b))
    if not a:
        return 0
    rest = length(a, b % a)
    wins = winner(grundy.game("euclid").at((a, b))) == "first"
    return rest + 1 + (wins and rest % 2)


def solve(games):
    return "first" if max(length(a, b) for a, b in games) % 2 else "second"
