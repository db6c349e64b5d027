"""Cut a rectangle of paper along a grid line. Making a 1x1 piece wins at once."""

import grundy
from examples import winner


@grundy.rule
def cut(w, h):
    if min(w, h) == 1 < max(w, h):
        yield grundy.WIN
    for a in range(1, w):
        yield grundy.split((a, h), (w - a, h))
    for b in range(1, h):
        yield grundy.split((w, b), (w, h - b))


def solve(w, h):
    return winner(cut.at((w, h)))
