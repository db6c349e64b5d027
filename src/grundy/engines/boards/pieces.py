"""A board as the search kernel sees it, and the connected pieces of one position."""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper

# A row of `parts`: a piece's two words, its size, and its bucket in the transposition table.
LOW, HIGH, SIZE, HOME = range(4)


class Geometry(NamedTuple):
    """Grids and graphs share this type, so that one compiled search serves both."""

    on_grid: int = 0
    rows: int = 0
    columns: int = 0
    not_first: int = 0  # the cells outside the first column
    not_last: int = 0
    reciprocal: int = 0  # 2^16 / columns, rounded up
    takes_edges: int = 0  # in a graph, whether a move takes an edge or a vertex and its neighbours
    vertex_bytes: int = 0


class Board(NamedTuple):
    geometry: Geometry
    neighbours: Array  # two words for each vertex of a graph
    # Maps of cells, a byte at a time: a graph's symmetries, or a grid's flip and transposition.
    images: Array


@helper
def add_piece(parts: Array, first: int, end: int, low: int, high: int, size: int) -> int:
    """Add a piece to those in first..end, in order of size. Two equal pieces cancel."""
    for place in range(first, end):
        if parts[place, LOW] == low and parts[place, HIGH] == high:
            for later in range(place + 1, end):
                for column in range(3):
                    parts[later - 1, column] = parts[later, column]
            return end - 1
    place = end
    while place > first and parts[place - 1, SIZE] > size:
        for column in range(3):
            parts[place, column] = parts[place - 1, column]
        place -= 1
    parts[place, LOW], parts[place, HIGH], parts[place, SIZE] = low, high, size
    return end + 1
