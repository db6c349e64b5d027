"""Kept apart from the readers of graphs, which a question about heaps does not load."""

from collections.abc import Iterable

from grundy.core.errors import BadInput


class ManyGraphs(BadInput):
    """The file at `path` has a graph on each of its `lines`, where one graph was wanted."""

    def __init__(self, message: str, path: str = "", lines: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.path, self.lines = path, lines

    def __reduce__(self) -> tuple[type[BadInput], tuple[str]]:
        return BadInput, (str(self),)
