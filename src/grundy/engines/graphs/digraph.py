"""A directed graph on the vertices 0, 1, 2..., and the values of a token on it."""

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.thresholds import Thresholds
from grundy.core.values import Infinite, Value
from grundy.engines.graphs import smith
from grundy.engines.graphs.smith import Adjacency, Integers, Scratch

if TYPE_CHECKING:
    from grundy.engines.kernels.deferral import StandIns

Routine = Callable[..., bool]

_PYTHON_WORK = 200  # for a vertex or an edge, in one pass


def zeros(count: int) -> Integers:
    return array("i", [0]) * count


def _thresholds(budget: Budget | None) -> Thresholds:
    return budget.policy.engines if budget else Thresholds()


def _finish(routine: Callable[[Integers, int], bool], budget: Budget | None) -> int:
    """Run one of `smith`'s routines step by step, and return the first number of its place."""
    at, fuel = zeros(3), _thresholds(budget).graph_step_edges
    while not routine(at, fuel):
        if budget:
            budget.check()
    return at[0]


class Digraph:
    def __init__(self, size: int, sources: Integers, targets: Integers) -> None:
        """`sources` and `targets` are arrays of type "i" that list the edges."""
        self.size = size
        self.sources, self.targets = sources, targets
        self._forward: Adjacency | None = None
        self._stand_ins: StandIns | None = None

    def _routine(self, plain: Routine, budget: Budget | None, share: float = 1) -> Routine:
        """One of `smith`'s routines, compiled if that pays, to go over a share of the graph."""
        size, thresholds = self.size + len(self.sources), _thresholds(budget)
        if size < thresholds.compiled_graph_size:
            return plain
        from grundy.engines.graphs import smith_kernel
        from grundy.engines.kernels.deferral import StandIns

        self._stand_ins = self._stand_ins or StandIns(thresholds)
        compiled = getattr(smith_kernel, plain.__name__)
        return self._stand_ins.choose(compiled, plain, share * size * _PYTHON_WORK)

    def _group(self, sources: Integers, targets: Integers, budget: Budget | None) -> Adjacency:
        graph = Adjacency(zeros(self.size + 2), zeros(len(sources)))
        group = self._routine(smith.group_edges, budget)
        _finish(partial(group, sources, targets, graph), budget)
        return graph

    def forward(self, budget: Budget | None = None) -> Adjacency:
        if self._forward is None:
            self._forward = self._group(self.sources, self.targets, budget)
        return self._forward

    def followers(self, vertex: int) -> Sequence[int]:
        starts, targets = self._forward or self.forward()
        return targets[starts[vertex] : starts[vertex + 1]]

    def solve(self, budget: Budget, held: int = 0) -> "Labels":
        """Label every vertex. `held` bytes of the memory limit are taken already, as by names."""
        budget.require(held + 20 * self.size + 12 * len(self.sources), "solving the graph")
        values = array("i", [smith.OPEN]) * self.size
        scratch = (zeros(self.size + 1) for _ in range(3))
        peel = self._routine(smith.peel, budget)
        _finish(partial(peel, self.forward(budget), values, *scratch), budget)
        return self.label_cycles(values, budget, held)

    def label_cycles(self, values: Integers, budget: Budget, held: int = 0) -> "Labels":
        """Complete `values`, in which the vertices still to be labelled are OPEN."""
        depths, has_cycles, step = zeros(self.size), False, budget.policy.engines.graph_step_edges
        for start in range(0, self.size, step):
            has_cycles = has_cycles or smith.OPEN in values[start : start + step]
            budget.check()
        if has_cycles:
            budget.require(held + 36 * self.size + 16 * len(self.sources), "solving the graph")
            graphs = self.forward(budget), self._group(self.targets, self.sources, budget)
            scratch = Scratch._make(zeros(self.size) for _ in Scratch._fields)
            level, count = 0, self.size
            while count:
                budget.report("labelling cycles", self.size - count, self.size)
                label = self._routine(smith.label, budget, 3 * count / self.size)
                routine = partial(label, level, count, *graphs, values, depths, scratch)
                level, count = level + 1, _finish(routine, budget)
        return Labels(self, values, depths, has_cycles)


class Labels:
    """Each vertex's value, and its depth: 0 where it can't reach a cycle."""

    def __init__(
        self, graph: Digraph, values: Integers, depths: Integers, has_cycles: bool
    ) -> None:
        self.graph = graph
        self.values = values
        self.depths = depths
        self.has_cycles = has_cycles

    def value(self, vertex: int) -> Value:
        if self.values[vertex] >= 0:
            return self.values[vertex]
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
