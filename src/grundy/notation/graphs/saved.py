"""What a reader finds in a file, before it is known to suit the game."""

from collections.abc import Sequence
from typing import NamedTuple

from grundy.engines.graphs.edge_list import EdgeList

UNDIRECTED = "is an undirected graph"


class Saved(NamedTuple):
    """A plain list of edges says nothing about directions, and so suits any game."""

    graph: EdgeList
    # The file declares that its edges have directions.
    is_directed: bool = False
    # Why they have none, in words that follow the file's name.
    lacks_directions: str = ""
    # Each vertex lists its neighbours, so an undirected edge may be there once or twice.
    lists_neighbours: bool = False
    # The numbers of the edges that are written with an arrow at each end.
    both_ways: Sequence[int] = ()

    @classmethod
    def declared(cls, graph: EdgeList, is_directed: bool) -> "Saved":
        return cls(graph, is_directed, "" if is_directed else UNDIRECTED)
