"""Toggle the corners of a rectangle whose far corner is lit. Row and column 0 do not exist."""

import grundy
from examples import winner


def solve(lit):
    return winner(grundy.game("tartan:turning-turtles,turning-turtles").at(*lit))
