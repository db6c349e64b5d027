"""A directed graph on the vertices 0, 1, 2..., and the values of a token on it."""

from array import array
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from grundy.core.budget import Budget
from grundy.core.values import Infinite, Value
from grundy.engines.graphs import smith

# Smaller graphs are finished before Numba could have loaded.
_COMPILED_FROM = 150_000


def zeros(count: int) -> Any:
    return array("i", bytes(4 * count))


class Digraph:
    def __init__(self, size: int, sources: Any, targets: Any) -> None:
        """`sources` and `targets` are arrays of type "i" that list the edges."""
        self.size = size
        self.edges = sources, targets
        self.routines: ModuleType = smith
        if size + len(sources) >= _COMPILED_FROM:
            from grundy.engines.kernels import graphs

            self.routines = graphs
        self.forward = self._group(sources, targets)

    def _group(self, sources: Any, targets: Any) -> tuple[Any, Any]:
        starts, grouped = zeros(self.size + 2), zeros(len(sources))
        self.routines.group_edges(sources, targets, starts, grouped)
        return starts, grouped

    def followers(self, vertex: int) -> Sequence[int]:
        starts, targets = self.forward
        followers: Sequence[int] = targets[starts[vertex] : starts[vertex + 1]]
        return followers

    def solve(self, budget: Budget) -> "Labels":
        budget.require(40 * self.size + 16 * len(self.edges[0]), "solving the graph")
        values = array("i", [smith.OPEN]) * self.size
        scratch = (zeros(self.size + 1) for _ in range(3))
        self.routines.peel(self.forward, values, *scratch)
        return self.label_cycles(values, budget)

    def label_cycles(self, values: Any, budget: Budget) -> "Labels":
        """Complete `values`, in which the vertices still to be labelled are OPEN."""
        depths = zeros(self.size)
        if has_cycles := smith.OPEN in values:
            active = array("i", (vertex for vertex, v in enumerate(values) if v == smith.OPEN))
            work = (active, *(zeros(self.size) for _ in range(4)))
            reverse = self._group(*self.edges[::-1])
            level, count = 0, len(active)
            while count:
                budget.report("labelling cycles", len(active) - count, len(active))
                count = self.routines.label(
                    level, self.forward, reverse, values, depths, work, count
                )
                level += 1
        return Labels(self, values, depths, has_cycles)


class Labels:
    """Each vertex's value, and its depth: 0 where it can't reach a cycle."""

    def __init__(self, graph: Digraph, values: Any, depths: Any, has_cycles: bool) -> None:
        self.graph = graph
        self.values = values
        self.depths = depths
        self.has_cycles = has_cycles

    def value(self, vertex: int) -> Value:
        if self.values[vertex] >= 0:
            return int(self.values[vertex])
        exits = (self.values[follower] for follower in self.graph.followers(vertex))
        return Infinite(frozenset(value for value in exits if value >= 0))

    def delay(self, vertex: int, follower: int) -> tuple[int, ...]:
        """The sort key of a winning move; see `Method.delay`.

        Whatever the loser does, the winner can lower the tokens' total of values, or keep it and
        lower their total of depths. A move that leaves the cycles for good comes first.
        """
        if not self.depths[follower]:
            return ()
        values, depths = self.values, self.depths
        return values[follower] - values[vertex], depths[follower] - depths[vertex]
