"""The lines by which the form of a list of edges is judged."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from grundy.engines.graphs.edge_list import EdgeList
from grundy.notation.graphs.lines import Layout, Row

_NUMBER = re.compile(r"-?[0-9]{1,11}")


def are_numbers(names: Iterable[str]) -> bool:
    return all(map(_NUMBER.fullmatch, names))


class Sample:
    """`rows` are the first lines of `text` that name something, and the last."""

    def __init__(self, graph: EdgeList, rows: list[Row], text: str, layout: Layout) -> None:
        self.graph, self.rows, self.text, self.layout = graph, rows, text, layout
        self.edges = [row for row in rows if len(row.names) == 2]
        self.lone = [row for row in rows if len(row.names) == 1]
        self.sources, self.targets = ([row.names[end] for row in self.edges] for end in (0, 1))
        self.uses = Counter(self.sources + self.targets)

    @cached_property
    def unquoted(self) -> list[tuple[Row, str]]:
        """Quotes say that a name is meant as it stands."""
        return [(row, name) for row in self.rows for name in row.names if not row.quotes(name)]

    def names_beside(self, row: Row) -> list[str]:
        return [name for other in self.rows if other is not row for name in other.names]

    def line_at(self, place: int) -> int:
        return self.layout.first_number + self.text.count("\n", 0, place)

    def only_in(self, row: Row, name: str) -> bool:
        """Whether no other edge of the whole graph has this vertex."""
        own, graph = row.names.count(name) * (len(row.names) - 1), self.graph
        if self.uses[name] > own:
            return False
        if len(self.edges) == len(graph.sources):
            return True
        vertex = graph.find(name) or 0
        return graph.sources.count(vertex) + graph.targets.count(vertex) == own

    def is_apart(self, row: Row) -> bool:
        return all(self.only_in(row, name) for name in row.names)
