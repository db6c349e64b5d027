"""A board as the search kernel sees it, and the room in which it makes one piece's moves."""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.boards.packs import WORDS

# The pieces that moves leave are kept in groups: a pack of their low words, one of their high
# words, and one of their buckets. A piece's entry is its low word's place, above its move's number.
GROUP = 3 * WORDS
MOVE_BITS = 16


class Geometry(NamedTuple):
    """Grids and graphs share this type, so that one compiled search serves both."""

    on_grid: int = 0
    takes_edges: int = 0  # whether a move takes an edge, or else a vertex and its neighbours
    order: int = 0  # unless 0, it seeds a disturbance of the order of the moves
    rows: int = 0
    columns: int = 0
    not_first: int = 0  # the cells outside the first column
    not_last: int = 0
    reciprocal: int = 0  # 2^16 / columns, rounded up
    diagonal: int = 0  # the cells whose row is their column
    above_diagonal: int = 0
    vertices: int = 0
    on_strip: int = 0  # see `strip_pieces`


class Board(NamedTuple):
    """A grid has only its geometry. A set of a graph's vertices is two words."""

    geometry: Geometry
    neighbours: Array  # of each vertex
    near: Array  # the neighbours of every byte of a set, at every place
    images: Array  # for each symmetry, the image of every half byte at every place
    weights: Array  # see `graph_pieces._canonical`
    mirrors: Array  # a symmetry that is its own inverse, and the vertices that spoil copying by it


class Moves(NamedTuple):
    """The moves of the piece that is being expanded. The first four have an item for each."""

    low: Array  # the cells that it takes
    high: Array
    known: Array  # the XOR of the known values among the pieces that it leaves
    costs: Array
    groups: Array
    found: Array  # the entry of each piece
    scores: Array  # see `graph_pieces._canonical`
    progress: Array  # see `expansion`
