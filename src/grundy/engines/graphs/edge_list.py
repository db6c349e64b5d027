"""A graph as users give it: named vertices, and edges between their numbers."""

import sys
import unicodedata
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from operator import eq
from typing import Any, TypeVar

from grundy.core.errors import BadInput
from grundy.engines.graphs.smith import Integers

Item = TypeVar("Item")
Edge = tuple[Hashable, Hashable]


class EdgeList:
    def __init__(self, names: Sequence[Hashable], sources: Integers, targets: Integers) -> None:
        """`sources` and `targets` are arrays of type "i"."""
        self.names = names
        self.sources = sources
        self.targets = targets
        self._numbers: dict[Hashable, int] = {}
        self._lookups = 0

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, EdgeList)
            and (self.sources, self.targets) == (other.sources, other.targets)
            and len(self.names) == len(other.names)
            and all(map(eq, self.names, other.names))
        )

    def __hash__(self) -> int:
        step = len(self.sources) // 64 + 1
        return hash((len(self.names), *self.sources[::step], *self.targets[::step]))

    def name_bytes(self) -> int:
        """About what the names take in memory."""
        sample = self.names[:: len(self.names) // 64 + 1]
        return len(self.names) * (16 + sum(map(sys.getsizeof, sample)) // max(1, len(sample)))

    @classmethod
    def of(cls, graph: Any, *, undirected: bool = False) -> "EdgeList":
        """From a NetworkX graph, a dict of each vertex's neighbours, or a list of edges.

        In an `undirected` dict, an edge may be listed at one of its ends or at both.
        """
        if isinstance(graph, EdgeList):
            return graph
        try:
            if hasattr(graph, "nodes") and hasattr(graph, "edges"):
                pairs = list(graph.edges())
                if not undirected and not graph.is_directed():
                    pairs += [(other, one) for one, other in pairs]
                return cls.from_pairs(graph.nodes, pairs)
            if isinstance(graph, Mapping) and isinstance(graph, Set) and callable(graph):
                graph = graph()  # NetworkX's view of the edges maps each to its data
            elif isinstance(graph, Mapping):
                pairs = [(one, other) for one, row in graph.items() for other in _listed(row)]
                return cls.from_pairs(graph, _one_way(pairs) if undirected else pairs)
            return cls.from_pairs((), map(_listed, _listed(graph)))
        except (TypeError, ValueError) as error:
            raise BadInput(
                f"that is not a graph ({error}); give a NetworkX graph, a list of pairs, "
                "or a dict such as {'a': ['b', 'c']}"
            ) from None

    @classmethod
    def from_pairs(
        cls, vertices: Iterable[Hashable], edges: Iterable[Iterable[Hashable]]
    ) -> "EdgeList":
        numbers = {vertex: number for number, vertex in enumerate(vertices)}
        sources, targets = array("i"), array("i")
        for source, target in edges:
            sources.append(numbers.setdefault(source, len(numbers)))
            targets.append(numbers.setdefault(target, len(numbers)))
        return cls(list(numbers), sources, targets)

    def one_way(self) -> "EdgeList":
        """With one edge in place of each two that are opposite."""
        pairs = _one_way(list(zip(self.sources, self.targets, strict=True)))
        kept = EdgeList.from_pairs(range(len(self.names)), pairs)
        return EdgeList(self.names, kept.sources, kept.targets)

    def with_reversed(self, edges: Sequence[int]) -> "EdgeList":
        """With the opposites of the edges at these places too."""
        if not edges:
            return self
        sources = array("i", [*self.sources, *(self.targets[edge] for edge in edges)])
        targets = array("i", [*self.targets, *(self.sources[edge] for edge in edges)])
        return EdgeList(self.names, sources, targets)

    def find(self, name: object) -> int | None:
        """A vertex's number. Names read from a file are text, so 5 also finds "5"."""
        if self._numbers and type(name) in (int, str) and name in self._numbers:
            return self._numbers[name]
        spellings: list[object] = [name]
        if isinstance(name, str):
            spellings.append(unicodedata.normalize("NFC", name))
            spellings += [int(name)] if name.isdecimal() and len(name) < 100 else []
        elif isinstance(name, int) and name.bit_length() < 300:
            spellings.append(str(name))
        found = (self._number(spelling) for spelling in spellings if isinstance(spelling, Hashable))
        return next((number for number in found if number is not None), None)

    def _number(self, name: Hashable) -> int | None:
        # A few lookups are quicker without building the index.
        self._lookups += 1
        if self._lookups < 8:
            try:
                return self.names.index(name)
            except ValueError:
                return None
        if not self._numbers:
            self._numbers = dict(zip(self.names, range(len(self.names)), strict=True))
        return self._numbers.get(name)


def _listed(items: Item) -> Item:
    if isinstance(items, str):
        raise TypeError(f"{items!r:.30} is text, where a list is needed")
    return items


def _one_way(pairs: list[Edge]) -> Iterator[Edge]:
    awaited: Counter[Edge] = Counter()
    for one, other in pairs:
        if awaited[one, other] and one != other:
            awaited[one, other] -= 1
        else:
            awaited[other, one] += 1
            yield one, other
