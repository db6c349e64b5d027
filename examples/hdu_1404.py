"""Lower one digit of a string, or erase a 0 and all that follows it.

With a 1 put in front the string is one number, so the rule compiles.
"""

import grundy
from examples import winner


@grundy.rule
def erase(n):
    place = 1
    while n >= 10 * place:
        digit = n // place % 10
        yield range(n - digit * place, n, place) if digit else n // (10 * place)
        place *= 10


def solve(digits):
    return winner(erase.at(int("1" + digits)))
