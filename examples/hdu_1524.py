"""Move one of several tokens along an edge of an acyclic graph."""

import grundy
from examples import winner


def solve(successors, tokens):
    return winner(grundy.game(dict(enumerate(successors))).at(*tokens))
