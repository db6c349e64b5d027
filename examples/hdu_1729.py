"""Add 1 to c^2 stones to a box that holds c, without passing its capacity s.

A position is the room left, so that options come earlier, as one range.
"""

import grundy
from examples import winner


@grundy.rule
def fill(room, *, capacity):
    if room < capacity:
        yield range(max(0, room - (capacity - room) ** 2), room)


def solve(boxes):
    return winner(sum(fill.using(capacity=s).at(s - c) for s, c in boxes))
