"""Add 1 to c^2 stones to a box that holds c, without passing its capacity s.

A box that one move can fill is a Nim heap of its room. The fullest box that can't be filled has
value 0 and acts as the capacity for smaller contents, whose moves past it reach only large values.
"""

from math import isqrt

import grundy
from examples import winner


def room(capacity, content):
    while content and content + content**2 < capacity:
        capacity = (isqrt(4 * capacity - 3) - 1) // 2
    return capacity - content if content else 0


def solve(boxes):
    return winner(grundy.game("nim").at(*(room(s, c) for s, c in boxes)))
