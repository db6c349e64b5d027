"""Node Kayles on a grid that needs two words, a pack of moves at a time.

The grid stands upright, and each word has `rows` whole rows of it. Its moves are listed and
weighed as those of any graph.
"""

from grundy.engines.arrays import Array
from grundy.engines.boards.grid_pieces import add_pieces, lesser, near
from grundy.engines.boards.packs import (
    Pack,
    choose,
    load,
    occupied,
    ones_in,
    reverse,
    save,
    zeros_above,
    zeros_below,
)
from grundy.engines.boards.pieces import Geometry, Moves
from grundy.engines.kernels.jit import helper


@helper
def _near(low: Pack, high: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    last_row = (grid.rows - 1) * grid.columns
    return near(low, grid) | high << last_row, near(high, grid) | low >> last_row


@helper
def _raised(low: Pack, high: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    """Slid up to the first row."""
    low, high = choose(low == 0, high, low), high & ~(low == 0)
    gap = (zeros_below(low) * grid.reciprocal >> 16) * grid.columns
    carried = high << 1 << grid.rows * grid.columns - 1 - gap
    return (low >> gap | carried) & (grid.not_first | grid.not_last), high >> gap


@helper
def _mirrored(cells: Pack, grid: Geometry) -> Pack:
    image = cells & 0
    for column in range(grid.columns + 1 >> 1):
        left, apart = (grid.not_last & ~grid.not_first) << column, grid.columns - 1 - 2 * column
        image |= (cells & left) << apart | cells >> apart & left
    return image


@helper
def _canonical(low: Pack, high: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    """The least of a piece's four flips, or no cells if copying across its centre wins."""
    columns, size, used = grid.columns, grid.rows * grid.columns, low | high
    for rows in 1, 2, 4, 8, 16:
        used |= used >> rows * columns * (rows < grid.rows)
    used &= (1 << columns) - 1
    first = zeros_below(used)
    last = 63 - zeros_above(used) - first
    low, high = _raised(low >> first, high >> first, grid)
    spare = columns - 1 - last
    left, right = _mirrored(low, grid) >> spare, _mirrored(high, grid) >> spare
    slack = 64 - size + spare
    turned = _raised(reverse(high) >> slack, reverse(low) >> slack, grid)
    flipped = _raised(reverse(right) >> slack, reverse(left) >> slack, grid)
    end = choose(high == 0, 63 - zeros_above(low), size + 63 - zeros_above(high))
    bottom = end * grid.reciprocal >> 16
    middle = (bottom >> 1) * columns + (last >> 1)
    centre = choose(middle < size, low >> middle, high >> middle - size) & ~(bottom & last) & 1
    copied = (turned[0] == low) & (turned[1] == high) & (centre == 0)
    low, high = lesser(low, high, turned[0], turned[1])
    left, right = lesser(left, right, flipped[0], flipped[1])
    low, high = lesser(low, high, left, right)
    return low & ~copied, high


@helper
def make_moves(
    whole_low: int,
    whole_high: int,
    grid: Geometry,
    table: Array,
    moves: Moves,
    first: int,
    end: int,
) -> int:
    """Make a pack of moves from `first`, and add their pieces to the `end` that are found."""
    low, high = whole_low & ~load(moves.low, first), whole_high & ~load(moves.high, first)
    near_low, near_high = _near(low, high, grid)
    save(moves.known, first, ones_in(low & ~near_low ^ high & ~near_high) & 1)
    low, high = low & near_low, high & near_high
    while occupied(low | high):
        piece_low, piece_high = low & 0 - low, high & 0 - high & (low == 0)
        while True:
            for _ in range(4):
                before_low, before_high = piece_low, piece_high
                near_low, near_high = _near(piece_low, piece_high, grid)
                piece_low, piece_high = piece_low | near_low & low, piece_high | near_high & high
            if not occupied(piece_low ^ before_low | piece_high ^ before_high):
                break
        low, high = low ^ piece_low, high ^ piece_high
        key_low, key_high = _canonical(piece_low, piece_high, grid)
        end = add_pieces(key_low, key_high, table, moves, first, end)
    return end
