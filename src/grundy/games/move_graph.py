"""A token on a directed graph, which may have cycles."""

from collections.abc import Hashable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, excerpt
from grundy.core.game import Game
from grundy.core.method import Method
from grundy.core.options import Option, Step
from grundy.core.values import Value
from grundy.engines.graphs.digraph import Digraph, Labels
from grundy.engines.graphs.edge_list import EdgeList


class _Retrograde(Method):
    total = True

    def __init__(self, game: "MoveGraph", labels: Labels, budget: Budget) -> None:
        super().__init__(game, budget)
        self.vertex = game.vertex
        self.names = game.edges.names
        self.labels = labels
        self.loopy = labels.has_cycles
        self.name = "retrograde analysis" + (" with Smith's rule for cycles" if self.loopy else "")

    def value(self, position: Any) -> Value:
        return self.labels.value(self.vertex(position))

    def values(self, positions: Sequence[Any]) -> Sequence[Value]:
        if positions is self.names:
            return list(map(self.labels.value, range(len(positions))))
        return super().values(positions)

    def delay(self, position: Any, step: Step) -> tuple[int, ...]:
        return self.labels.delay(self.vertex(position), self.vertex(step.parts[0]))


class MoveGraph(Game):
    form = "text"
    coordinates = None

    def __init__(self, name: str, edges: EdgeList) -> None:
        self.name = name
        self.edges = edges
        self.example = str(edges.names[0]) if edges.names else "a"
        self._labels: Labels | None = None

    @cached_property
    def graph(self) -> Digraph:
        return Digraph(len(self.edges.names), self.edges.sources, self.edges.targets)

    def vertex(self, position: Any) -> int:
        number = self.edges.find(position)
        if number is None:
            names = [str(name) for name in self.edges.names[:10_000]]
            nearest = get_close_matches(str(position)[:200], names, 1) or names[:1]
            hint = f"; one that it has is {excerpt(nearest[0])}" if nearest else ""
            raise BadInput(f"{self.name} has no vertex {excerpt(str(position))}{hint}")
        return number

    def admit(self, position: Any) -> Hashable:
        return self.edges.names[self.vertex(position)]

    def options(self, position: Any) -> Iterator[Option]:
        return (self.edges.names[other] for other in self.graph.followers(self.vertex(position)))

    def every_position(self) -> Sequence[Hashable]:
        return self.edges.names

    def methods(self, budget: Budget) -> list[Method]:
        if self._labels is None:
            self._labels = self.graph.solve(budget)
        return [_Retrograde(self, self._labels, budget)]

    def identity(self) -> object:
        return self.edges.names, self.edges.sources, self.edges.targets
