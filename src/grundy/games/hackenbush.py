"""Green Hackenbush: cut an edge, and whatever loses its way to the ground falls.

By the fusion principle the vertices of a cycle may be merged, each of its edges becoming a loop of
value 1. By the colon principle an edge that carries a value v is worth v + 1.
"""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property

from grundy.core.errors import BadInput, excerpt
from grundy.core.game import Game
from grundy.core.options import Labelled, Option, State, Step
from grundy.core.presentation import Json, Presentation, plain_json
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.offers import direct

_MOST_RECOUNTED = 3_000_000
_MOST_SHOWN = 10_000


class Drawing:
    """What still stands of a graph after some of its edges are cut."""

    def __init__(self, graph: EdgeList, ground: int, cut: frozenset[int] = frozenset()) -> None:
        self.graph, self.ground, self.cut = graph, ground, cut

    def without(self, edge: int) -> "Drawing":
        return Drawing(self.graph, self.ground, self.cut | {edge})

    def ends(self, edge: int) -> tuple[Hashable, Hashable]:
        graph = self.graph
        return graph.names[graph.sources[edge]], graph.names[graph.targets[edge]]

    def link(self, edge: int) -> tuple[int, int]:
        one, other = self.graph.sources[edge], self.graph.targets[edge]
        return min(one, other), max(one, other)

    @cached_property
    def fusion(self) -> "_Fusion":
        return _Fusion(self)

    @cached_property
    def standing(self) -> list[int]:
        reached, sources = self.fusion.order, self.graph.sources
        return [e for e, end in enumerate(sources) if reached[end] and e not in self.cut]

    @cached_property
    def key(self) -> tuple[Hashable, ...]:
        return id(self.graph), self.ground, *sorted(map(self.link, self.standing))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Drawing) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return repr(list(map(self.ends, self.standing)))


class _Fusion:
    """A depth-first tree from the ground. An edge of it is a bridge unless a cycle spans it."""

    def __init__(self, drawing: Drawing) -> None:
        graph, size = drawing.graph, len(drawing.graph.names)
        sources, targets = graph.sources, graph.targets
        incident: list[list[int]] = [[] for _ in range(size)]
        for edge, (source, target) in enumerate(zip(sources, targets, strict=True)):
            if edge not in drawing.cut:
                incident[source].append(edge)
                if target != source:
                    incident[target].append(edge)
        self.order = order = [0] * size
        self.parents = parents = [-1] * size
        self.edges_up = edges_up = [-1] * size
        self.values = values = [0] * size
        self.is_bridge = is_bridge = [False] * size
        self.visited = visited = [drawing.ground]
        # Each edge on a cycle, with one of its ends.
        self.on_cycles: list[tuple[int, int]] = []
        lowest = [0] * size
        vertex = drawing.ground
        order[vertex] = lowest[vertex] = 1
        while True:
            if incident[vertex]:
                edge = incident[vertex].pop()
                other = sources[edge] ^ targets[edge] ^ vertex
                if not order[other]:
                    visited.append(other)
                    order[other] = lowest[other] = len(visited)
                    parents[other], edges_up[other], vertex = vertex, edge, other
                elif edge != edges_up[vertex] and order[other] <= order[vertex]:
                    lowest[vertex] = min(lowest[vertex], order[other])
                    values[vertex] ^= 1
                    self.on_cycles.append((edge, vertex))
                continue
            parent = parents[vertex]
            if parent < 0:
                return
            if lowest[vertex] == order[vertex]:
                is_bridge[vertex] = True
                values[parent] ^= values[vertex] + 1
            else:
                lowest[parent] = min(lowest[parent], lowest[vertex])
                values[parent] ^= values[vertex] ^ 1
                self.on_cycles.append((edges_up[vertex], vertex))
            vertex = parent

    def cuts(self, target: int) -> tuple[list[int], list[int]]:
        """The bridges whose cutting leaves `target`, and the edges on cycles that might."""
        values, ground = self.values, self.visited[0]
        # By how much the fused vertex that holds each vertex must change, or -1 if it can't.
        changes = [-1] * len(values)
        changes[ground] = values[ground] ^ target
        bridges = []
        for vertex in self.visited[1:]:
            change = changes[self.parents[vertex]]
            if change >= 0 and self.is_bridge[vertex]:
                branch = values[vertex] + 1 ^ change
                if not branch:
                    bridges.append(self.edges_up[vertex])
                change = branch - 1 ^ values[vertex] if branch else -1
            changes[vertex] = change
        return sorted(bridges), sorted(edge for edge, end in self.on_cycles if changes[end] > 0)


def _cut(drawing: Drawing, edge: int) -> Step:
    return Step((drawing.without(edge),), "cut {}-{}".format(*drawing.ends(edge)))


def _show(position: Drawing) -> str:
    if len(position.graph.sources) > 20:
        return f"(a graph of {len(position.graph.sources):,} edges, {len(position.cut)} cut)"
    return "{" + " ".join("{}-{}".format(*position.ends(e)) for e in position.standing) + "}"


def _to_json(position: State) -> Json:
    if not isinstance(position, Drawing):
        return plain_json(position)
    if len(position.graph.sources) > _MOST_SHOWN:
        return _show(position)
    return plain_json(tuple(map(position.ends, position.standing)))


class _ColonAndFusion(Theorem):
    name = "the colon and fusion principles"

    def value(self, position: Drawing) -> int:
        return position.fusion.values[position.ground]

    def reason(self, position: Drawing) -> str:
        return (
            "each cycle fuses to a point with its edges as loops of value 1, branches at a point "
            "add by nim-sum, and an edge that carries value v is worth v + 1"
        )

    def moves_to(self, position: Drawing, target: int) -> Iterator[Step]:
        bridges, on_cycles = position.fusion.cuts(target)
        yield from (_cut(position, edge) for edge in bridges)
        for edge in _one_per_link(position, on_cycles):
            self.budget.check()
            if self.leaves((position.without(edge),), target):
                yield _cut(position, edge)

    def count_moves_to(self, position: Drawing, target: int) -> int | None:
        bridges, on_cycles = position.fusion.cuts(target)
        if len(on_cycles) * len(position.graph.sources) > _MOST_RECOUNTED:
            return None
        return super().count_moves_to(position, target) if on_cycles else len(bridges)


class Hackenbush(Game):
    space = Space(None)
    presentation = Presentation("graph", "tree.txt", show=_show, to_json=_to_json)

    def __init__(self, ground: str) -> None:
        self.ground = ground
        self.name = f"hackenbush:{ground}"

    def admit(self, position: State) -> Hashable:
        if isinstance(position, Drawing):
            return position
        graph = EdgeList.of(position, undirected=True)
        return Drawing(graph, find_ground(graph, self.ground, "hackenbush"))

    def options(self, position: Drawing) -> Iterator[Option]:
        for edge in _one_per_link(position, position.standing):
            step = _cut(position, edge)
            yield Labelled(step.label, step.parts[0])

    def strategies(self) -> Iterable[object]:
        return [direct(self, _ColonAndFusion)]


def find_ground(graph: EdgeList, name: str, game: str) -> int:
    if (ground := graph.find(name)) is None:
        example = f", as in {game}:{graph.names[0]}" if graph.names else ""
        raise BadInput(
            f"the ground {excerpt(name)} is not a vertex of the graph; name one{example}"
        )
    return ground


def _one_per_link(drawing: Drawing, edges: list[int]) -> list[int]:
    """Cutting either of two parallel edges is the same move."""
    return sorted({drawing.link(edge): edge for edge in reversed(edges)}.values())
