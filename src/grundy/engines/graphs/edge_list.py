"""A graph as users give it: named vertices, and edges between their numbers."""

import unicodedata
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from grundy.core.errors import BadInput


class EdgeList:
    def __init__(self, names: Sequence[Hashable], sources: Any, targets: Any) -> None:
        """`sources` and `targets` are arrays of type "i"."""
        self.names = names
        self.sources = sources
        self.targets = targets
        self._numbers: dict[Hashable, int] = {}
        self._lookups = 0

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
    def from_pairs(cls, vertices: Iterable[Hashable], edges: Iterable[Any]) -> "EdgeList":
        numbers = {vertex: number for number, vertex in enumerate(vertices)}
        sources, targets = array("i"), array("i")
        for source, target in edges:
            sources.append(numbers.setdefault(source, len(numbers)))
            targets.append(numbers.setdefault(target, len(numbers)))
        return cls(list(numbers), sources, targets)

    def find(self, name: Any) -> int | None:
        """A vertex's number. Names read from a file are text, so 5 also finds "5"."""
        spellings = [name]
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


def _listed(items: Any) -> Any:
    if isinstance(items, str):
        raise TypeError(f"{items!r:.30} is text, where a list is needed")
    return items


def _one_way(pairs: list[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    awaited: Counter[tuple[Any, Any]] = Counter()
    for one, other in pairs:
        if awaited[one, other] and one != other:
            awaited[one, other] -= 1
        else:
            awaited[other, one] += 1
            yield one, other
