"""Node Kayles and Arc Kayles: take a vertex with its neighbours, or an edge with both its ends."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from grundy.core.bits import ones
from grundy.core.errors import BadInput
from grundy.core.game import Game
from grundy.core.offers import Decomposition
from grundy.core.options import Labelled, Option, State
from grundy.core.presentation import Json, Presentation, plain_json
from grundy.core.space import Space
from grundy.engines.boards.arenas import Arena, GraphArena
from grundy.engines.boards.piece_search import piece_searches
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.offers import (
    Direct,
)

MAX_VERTICES = 20_000
_MOST_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Remains:
    """The vertices of a graph that have not been taken."""

    arena: GraphArena
    vertices: int
    graph: EdgeList = field(compare=False)

    def names(self) -> list[Hashable]:
        return [self.graph.names[vertex] for vertex in ones(self.vertices)]

    def __repr__(self) -> str:
        return f"<the vertices {self.names()!r:.200} of a graph>"


def _locate(position: Remains) -> tuple[Arena, int]:
    return position.arena, position.vertices


def _pieces(position: Remains) -> tuple[Arena, list[int]]:
    return position.arena, position.arena.pieces(position.vertices)


def _show(position: Remains) -> str:
    names = position.names()
    return (
        f"({len(names)} vertices)"
        if len(names) > _MOST_SHOWN
        else "{" + " ".join(map(str, names)) + "}"
    )


def _to_json(position: State) -> Json:
    return plain_json(tuple(position.names()) if isinstance(position, Remains) else position)


class NodeKayles(Game):
    name = "node-kayles"
    space = Space(None)
    presentation = Presentation("graph", "graph.txt", show=_show, to_json=_to_json)
    takes_edges = False

    def admit(self, position: State) -> Hashable:
        if isinstance(position, Remains) and position.arena.takes_edges == self.takes_edges:
            return position
        graph = EdgeList.of(position, undirected=True)
        if len(graph.names) > MAX_VERTICES:
            raise BadInput(
                f"{self.name} takes up to {MAX_VERTICES:,} vertices, not {len(graph.names):,}"
            )
        return Remains(GraphArena(graph, self.takes_edges), (1 << len(graph.names)) - 1, graph)

    def options(self, position: Remains) -> Iterator[Option]:
        for picked, left in position.arena.picks(position.vertices):
            label = "take " + "-".join(str(position.graph.names[vertex]) for vertex in picked)
            yield Labelled(label, Remains(position.arena, left, position.graph))

    def strategies(self) -> Iterable[object]:
        return [Direct(partial(piece_searches, self, _locate)), Decomposition(_pieces)]


class ArcKayles(NodeKayles):
    name = "arc-kayles"
    takes_edges = True
