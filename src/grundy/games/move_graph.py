"""A token on a directed graph, which may have cycles."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, excerpt
from grundy.core.evidence import Evidence
from grundy.core.game import Game
from grundy.core.options import Option, State, Step
from grundy.core.presentation import Presentation
from grundy.core.space import Space
from grundy.core.valuation import Valuation
from grundy.core.values import Value
from grundy.engines.graphs.digraph import Digraph, Labels
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.offers import direct


class _Retrograde(Valuation):
    total = True

    def __init__(self, game: "MoveGraph", budget: Budget) -> None:
        self.labels = game.labels = game.labels or game.graph.solve(budget, game.edges.name_bytes())
        cycles = " with Smith's rule for cycles" if self.labels.has_cycles else ""
        super().__init__(game, budget, Evidence("computation", f"retrograde analysis{cycles}"))
        self.vertex, self.names = game.vertex, game.edges.names

    def value(self, position: State) -> Value:
        return self.labels.value(self.vertex(position))

    def values(self, positions: Sequence[State]) -> Sequence[Value]:
        if positions is self.names:
            return list(map(self.labels.value, range(len(positions))))
        return super().values(positions)

    def meets_cycles(self, position: State) -> bool:
        return self.labels.has_cycles

    def delay(self, position: State, step: Step) -> tuple[int, ...]:
        return self.labels.delay(self.vertex(position), self.vertex(step.parts[0]))


class MoveGraph(Game):
    def __init__(self, name: str, edges: EdgeList) -> None:
        self.name, self.edges = name, edges
        self.space = Space(None, listed=edges.names, may_cycle=True)
        self.presentation = Presentation("text", str(edges.names[0]) if edges.names else "a")
        # Kept with the graph, which is loaded once and may be asked about by many solvers.
        self.labels: Labels | None = None

    @cached_property
    def graph(self) -> Digraph:
        return Digraph(len(self.edges.names), self.edges.sources, self.edges.targets)

    def vertex(self, position: State) -> int:
        number = self.edges.find(position)
        if number is None:
            names = [str(name) for name in self.edges.names[:10_000]]
            nearest = get_close_matches(str(position)[:200], names, 1) or names[:1]
            hint = f"; one that it has is {excerpt(nearest[0])}" if nearest else ""
            raise BadInput(f"{self.name} has no vertex {excerpt(str(position))}{hint}")
        return number

    def admit(self, position: State) -> Hashable:
        return self.edges.names[self.vertex(position)]

    def options(self, position: State) -> Iterator[Option]:
        return (self.edges.names[other] for other in self.graph.followers(self.vertex(position)))

    @property
    def key(self) -> Hashable:
        return self.edges

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Retrograde)]
