"""Brendan McKay's graph6, sparse6 and digraph6, as nauty and NetworkX write them."""

import re
from collections.abc import Iterator
from math import isqrt

from grundy.core.errors import BadInput, needs_extra
from grundy.engines.graphs.edge_list import EdgeList
from grundy.notation.graphs.saved import Saved
from grundy.notation.text import lines_of, require_room

_HEADER = re.compile(r">>(?:graph6|sparse6|digraph6)<<")
_ONE_WORD_A_LINE = re.compile(r"(?:\s|#.*|[:;&]?[?-~]++[ \t]*+$)*+", re.MULTILINE)
_FORMATS = {":": "sparse6", "&": "digraph6"}
_BYTES_A_VERTEX = 600  # in NetworkX


def graph_lines(text: str) -> Iterator[str]:
    lines = (_HEADER.sub("", line).strip() for line in lines_of(text))
    return (line for line in lines if line and line[0] != "#")


def is_nauty(text: str, path: str) -> bool:
    """As a list of edges, a file of such lines would have none."""
    if path.lower().endswith((".g6", ".s6", ".d6")) or _HEADER.search(text, 0, 1000):
        return True
    return bool(_ONE_WORD_A_LINE.fullmatch(text)) and is_graph(next(graph_lines(text), ""))


def is_graph(line: str) -> bool:
    try:
        _parts(line)
    except ValueError:
        return False
    return True


def read_line(line: str, path: str) -> Saved:
    try:
        kind, size, numbers = _parts(line)
    except ValueError as error:
        raise BadInput(f"{path} is not {_FORMATS.get(line[:1], 'graph6')}: {error}") from None
    require_room(_BYTES_A_VERTEX * size + 100 * len(numbers), path)
    if kind == "sparse6":
        with needs_extra("graphs", "a sparse6 file"):
            import networkx
        edges = list(networkx.from_sparse6_bytes(_HEADER.sub("", line).encode()).edges())
    else:
        places = (
            6 * place + bit
            for place, number in enumerate(numbers)
            for bit in range(6)
            if number >> 5 - bit & 1
        )
        edges = [divmod(place, size) if kind == "digraph6" else _pair(place) for place in places]
    graph = EdgeList.from_pairs(range(size), edges)
    if kind == "digraph6":
        return Saved(graph, is_directed=True)
    return Saved(graph, lacks_directions=f"is {kind}, which has no directions")


def _pair(place: int) -> tuple[int, int]:
    """The cell at a place in the upper triangle, counted column by column."""
    later = (1 + isqrt(1 + 8 * place)) // 2
    return place - later * (later - 1) // 2, later


def _parts(line: str) -> tuple[str, int, list[int]]:
    """The format, the number of vertices, and the rest in sixes of bits. Raises ValueError."""
    line = _HEADER.sub("", line)
    if line.startswith(";"):
        raise ValueError("it is incremental sparse6; convert it with nauty's copyg -s")
    kind = _FORMATS.get(line[:1], "graph6")
    body = line if kind == "graph6" else line[1:]
    if stray := re.search("[^?-~]", body):
        raise ValueError(f"character {len(line) - len(body) + stray.end()} is {stray[0]!r}")
    start, end = (0, 1) if body[:1] != "~" else (1, 4) if body[1:2] != "~" else (2, 8)
    if len(body) < end:
        raise ValueError("it does not give the number of vertices")
    numbers = [ord(character) - 63 for character in body]
    size = int("".join(f"{number:06b}" for number in numbers[start:end]), 2)
    if kind != "sparse6":
        cells = size * size if kind == "digraph6" else size * (size - 1) // 2
        if len(numbers) != end + (cells + 5) // 6:
            raise ValueError(f"its length does not suit {size} vertices")
        if numbers[-1] % (1 << -cells % 6):
            raise ValueError(f"its last character has more edges than {size} vertices can")
    elif size >> 31:
        raise ValueError(f"it has {size:,} vertices, which is too many")
    return kind, size, numbers[end:]
