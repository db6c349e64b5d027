"""Move one of many stones along an edge of an acyclic graph.

Two stones on one vertex cancel.
"""

import grundy
from examples import winner


def solve(edges, stones):
    successors = {vertex: [] for vertex in range(len(stones))}
    for source, target in edges:
        successors[source].append(target)
    return winner(grundy.game(successors).at(*(v for v, n in enumerate(stones) if n % 2)))
