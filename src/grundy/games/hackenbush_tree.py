"""Green Hackenbush on a tree whose equal subtrees are written once, as a directed acyclic graph.

Each path from the ground is an edge of the tree. By the colon principle an edge that carries a
value v is worth v + 1, so one pass over the graph values the tree, however large that is.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible, excerpt
from grundy.core.game import Game
from grundy.core.options import Labelled, Option, State, Step
from grundy.core.presentation import Json, Presentation, plain_json
from grundy.core.space import Space
from grundy.core.valuation import Theorem
from grundy.engines.graphs.edge_list import EdgeList
from grundy.engines.offers import direct
from grundy.games.hackenbush import find_ground

# The numbers of the graph's edges, from the ground.
Path = tuple[int, ...]
# A node, and the value that a cut above it must leave it with.
Goal = tuple[int, int]

# How many more edges than the graph has may be looked at in counting moves, or in finding one.
_SPARE_STEPS = 2_000_000
_MOST_SHOWN = 3


class _Plan:
    """The graph as far as the ground reaches, with the value of the tree above each vertex."""

    def __init__(self, graph: EdgeList, ground: int) -> None:
        self.graph, self.ground = graph, ground
        self.edges: list[list[int]] = [[] for _ in graph.names]
        for edge, source in enumerate(graph.sources):
            self.edges[source].append(edge)
        unseen, open_ = -2, -1
        self.values = values = [unseen] * len(graph.names)
        stack = [ground]
        while stack:
            vertex = stack.pop()
            if vertex < 0:
                value = 0
                for edge in self.edges[~vertex]:
                    value ^= values[graph.targets[edge]] + 1
                values[~vertex] = value
            elif values[vertex] == unseen:
                values[vertex] = open_
                stack += [~vertex, *(graph.targets[edge] for edge in self.edges[vertex])]
            elif values[vertex] == open_:
                raise BadInput(
                    f"the graph has a cycle through {excerpt(str(graph.names[vertex]))}, so it "
                    "unfolds to no finite tree; each edge must lead away from the ground, or "
                    "else use hackenbush:GROUND, which ignores directions"
                )

    @cached_property
    def ordinals(self) -> list[int]:
        """For each edge, its place from 1 among those with the same ends."""
        seen, ordinals = Counter[tuple[int, int]](), []
        for ends in zip(self.graph.sources, self.graph.targets, strict=True):
            seen[ends] += 1
            ordinals.append(seen[ends])
        return ordinals

    def name(self, path: Path) -> str:
        names, targets = self.graph.names, self.graph.targets
        marks = (f"#{n}" if (n := self.ordinals[edge]) > 1 else "" for edge in path)
        steps = (f"-{names[targets[edge]]}{mark}" for edge, mark in zip(path, marks, strict=True))
        return f"{names[self.ground]}{''.join(steps)}"


class Tree:
    """The unfolded tree without the edges at the ends of some paths, of which none extends another.

    Its nodes are the graph's vertices, for whole subtrees, and one more for each fork below a cut.
    """

    def __init__(self, plan: _Plan, cuts: frozenset[Path] = frozenset()) -> None:
        self.plan, self.cuts = plan, cuts
        self.root = -1 if cuts else plan.ground
        self.key = cuts, plan.ground, plan.graph

    def without(self, path: Path) -> "Tree":
        kept = (cut for cut in self.cuts if cut[: len(path)] != path)
        return Tree(self.plan, frozenset([*kept, path]))

    @cached_property
    def forks(self) -> list[dict[int, int]]:
        """For node ~i, the node that each of its edges leads to. A fork follows its parent."""
        edges, targets = self.plan.edges, self.plan.graph.targets
        forks = [{edge: targets[edge] for edge in edges[self.plan.ground]}]
        for *way, last in sorted(self.cuts):
            fork = forks[0]
            for edge in way:
                if fork[edge] >= 0:
                    forks.append({above: targets[above] for above in edges[fork[edge]]})
                    fork[edge] = -len(forks)
                fork = forks[~fork[edge]]
            del fork[last]
        return forks

    @cached_property
    def fork_values(self) -> list[int]:
        values = [0] * len(self.forks)
        for place in reversed(range(len(values))):
            for node in self.forks[place].values():
                values[place] ^= (values[~node] if node < 0 else self.plan.values[node]) + 1
        return values

    def value(self, node: int) -> int:
        return self.fork_values[~node] if node < 0 else self.plan.values[node]

    def branches(self, node: int) -> Iterable[tuple[int, int]]:
        """Each edge above a node, with the node at its end."""
        if node < 0:
            return self.forks[~node].items()
        return ((edge, self.plan.graph.targets[edge]) for edge in self.plan.edges[node])

    def ways(self, goal: Goal) -> list[tuple[int, Goal | None]]:
        """Each edge above a node, with the goal at its end, or None if cutting it meets `goal`.

        Those that must lower a value come first, since that can always be done.
        """
        change = self.value(goal[0]) ^ goal[1]
        lower: list[tuple[int, Goal | None]] = []
        higher: list[tuple[int, Goal | None]] = []
        for edge, node in self.branches(goal[0]) if change else ():
            worth = self.value(node) + 1
            left = worth ^ change
            (lower if left < worth else higher).append((edge, (node, left - 1) if left else None))
        return lower + higher

    def step(self, path: Path) -> Step:
        return Step((self.without(path),), f"cut {self.plan.name(path)}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        cuts = ", ".join(excerpt(self.plan.name(cut)) for cut in sorted(self.cuts)[:_MOST_SHOWN])
        more = f" and {len(self.cuts) - _MOST_SHOWN} more" * (len(self.cuts) > _MOST_SHOWN)
        edges = len(self.plan.graph.sources)
        return f"(the tree of a graph of {edges:,} edges{cuts and ', cut at '}{cuts}{more})"


def _meter(tree: Tree, budget: Budget) -> Callable[[int], None]:
    """Counts the edges that are looked at, and raises Infeasible when they are too many."""
    left = len(tree.plan.graph.sources) + _SPARE_STEPS

    def look_at(edges: int) -> None:
        nonlocal left
        budget.check()
        if (left := left - edges) < 0:
            raise Infeasible("the shared subtrees would have to reach too many different values")

    return look_at


class _Colon(Theorem):
    name = "the colon principle"

    def value(self, position: Tree) -> int:
        return position.value(position.root)

    def reason(self, position: Tree) -> str:
        return "branches at a point add by nim-sum, and an edge that carries value v is worth v + 1"

    def moves_to(self, position: Tree, target: int) -> Iterator[Step]:
        start = position.root, target
        barren, found, look_at = set[Goal](), 0, _meter(position, self.budget)
        # Each goal on the path, with its edge, its untried ways, and the moves found before it.
        stack = [(start, -1, iter(position.ways(start)), 0)]
        while stack:
            for edge, goal in stack[-1][2]:
                if goal is None:
                    yield position.step((*(frame[1] for frame in stack[1:]), edge))
                    found, look_at = found + 1, _meter(position, self.budget)
                elif goal not in barren:
                    look_at(len(ways := position.ways(goal)))
                    stack.append((goal, edge, iter(ways), found))
                    break
            else:
                goal, _, _, before = stack.pop()
                if found == before:
                    barren.add(goal)

    def count_moves_to(self, position: Tree, target: int) -> int:
        start, look_at = (position.root, target), _meter(position, self.budget)
        counts: dict[Goal | None, int] = {None: 1}
        stack: list[tuple[Goal, list[Goal | None] | None]] = [(start, None)]
        while stack:
            goal, above = stack.pop()
            if above is not None:
                counts[goal] = sum(counts[each] for each in above)
            elif goal not in counts:
                above = [each for _, each in position.ways(goal)]
                look_at(len(above))
                stack += [(goal, above), *((each, None) for each in above if each is not None)]
        return counts[start]


def _to_json(position: State) -> Json:
    return repr(position) if isinstance(position, Tree) else plain_json(position)


class HackenbushTree(Game):
    space = Space(None)
    presentation = Presentation("graph", "graph.txt", show=repr, to_json=_to_json)
    directed = True

    def __init__(self, ground: str) -> None:
        self.ground = ground
        self.name = f"hackenbush-tree:{ground}"

    def admit(self, position: State) -> Hashable:
        if isinstance(position, Tree):
            return position
        graph = EdgeList.of(position)
        return Tree(_Plan(graph, find_ground(graph, self.ground, "hackenbush-tree")))

    def options(self, position: Tree) -> Iterator[Option]:
        stack = [(-1, iter(position.branches(position.root)))]
        while stack:
            for edge, node in stack[-1][1]:
                stack.append((edge, iter(position.branches(node))))
                step = position.step(tuple(edge for edge, _ in stack[1:]))
                yield Labelled(step.label, step.parts[0])
                break
            else:
                stack.pop()

    def strategies(self) -> Iterable[object]:
        return [direct(self, _Colon)]
