"""Moves and pieces for dominoes on a grid of up to 64 cells that is no taller than wide.

A dead end can only be covered together with its neighbour, wherever it lies. So it is dropped,
and the neighbour becomes a hub: a cell that may also be taken alone. A position is two words, its
cells and its hubs.
"""

from grundy.engines.arrays import Array
from grundy.engines.boards.pieces import Board, Geometry, add_piece
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import (
    bit_count,
    leading_zeros,
    peek,
    reverse_pair,
    shift_down,
    trailing_zeros,
)


@helper
def _image(images: Array, which: int, cells: int, hubs: int) -> tuple[int, int]:
    """Always eight bytes: a loop that stopped early would be mispredicted."""
    new_cells = new_hubs = 0
    for byte in range(8):
        at = (which * 16 + byte) * 256 * 2
        new_cells |= peek(images, at + 2 * (cells >> 8 * byte & 255))
        new_hubs |= peek(images, at + 2 * (hubs >> 8 * byte & 255))
    return new_cells, new_hubs


@helper
def _near(cells: int, grid: Geometry) -> int:
    sideways = (cells & grid.not_last) << 1 | shift_down(cells & grid.not_first, 1)
    return int(sideways | cells << grid.columns | shift_down(cells, grid.columns))


@helper
def _row(cell: int, grid: Geometry) -> int:
    """Division by the width, as a multiplication."""
    return int(cell * grid.reciprocal >> 16)


@helper
def _columns_used(cells: int, grid: Geometry) -> int:
    for rows in 1, 2, 4:
        cells |= shift_down(cells, rows * grid.columns * (rows < grid.rows))
    return int(cells & shift_down(-1, 64 - grid.columns))


@helper
def _lesser(one: tuple[int, int], other: tuple[int, int]) -> tuple[int, int]:
    first = (one[0] < other[0]) | (one[0] == other[0]) & (one[1] < other[1])
    return one[0] if first else other[0], one[1] if first else other[1]


@helper
def _least_flip(cells: int, hubs: int, height: int, width: int, board: Board) -> tuple[int, int]:
    """The least of a cornered piece's four flips, or no cells if copying across its centre wins."""
    grid, images = board.geometry, board.images
    rows, columns = grid.rows, grid.columns
    slack, drop = 64 - (height - 1) * columns - width, (rows - height) * columns
    turned = reverse_pair((cells, hubs), slack)
    centre = cells >> height // 2 * columns + width // 2 & 1
    if turned == (cells, hubs) and not centre & (height | width):
        return 0, 0
    flipped = _image(images, 0, cells << drop, hubs << drop)
    mirrored = reverse_pair(flipped, slack)
    return _lesser(_lesser((cells, hubs), turned), _lesser(flipped, mirrored))


@helper
def _canonical(cells: int, hubs: int, board: Board) -> tuple[int, int]:
    grid, images = board.geometry, board.images
    top, used = _row(trailing_zeros(cells), grid), _columns_used(cells, grid)
    height = _row(63 - leading_zeros(cells), grid) + 1 - top
    width = 64 - leading_zeros(used) - trailing_zeros(used)
    corner = top * grid.columns + trailing_zeros(used)
    cells, hubs = shift_down(cells, corner), shift_down(hubs, corner)
    if height < width:
        return _least_flip(cells, hubs, height, width, board)
    transposed = _image(images, 1, cells, hubs)
    least = _least_flip(transposed[0], transposed[1], width, height, board)
    if height > width:
        return least
    return _lesser(least, _least_flip(cells, hubs, height, width, board))


@helper
def _sides(cells: int, grid: Geometry) -> tuple[int, int, int, int]:
    """The cells that have a neighbour on the right, on the left, below and above."""
    right = cells & shift_down(cells, 1) & grid.not_last
    below = cells & shift_down(cells, grid.columns)
    return right, right << 1, below, below << grid.columns


@helper
def split(cells: int, hubs: int, board: Board, parts: Array, first: int) -> tuple[int, int]:
    grid = board.geometry
    right, left, below, above = _sides(cells, grid)
    level, upright = right | left, below | above
    ends = (level | upright) & ~(right & left | below & above | level & upright | hubs)
    # Of two ends that make a lone domino, the first stays.
    ends &= ~(shift_down(ends & left, 1) | shift_down(ends, grid.columns))
    hubs |= _near(ends, grid) & cells
    cells &= ~ends
    # A cell with only hubs around it offers nothing that taking one of them alone does not.
    cells &= hubs | _near(cells & ~hubs, grid)
    right = _sides(cells, grid)[0]
    end, value = first, bit_count(cells & ~_near(cells, grid)) & 1
    cells &= _near(cells, grid)
    while cells:
        piece, before = cells & -cells, 0
        while piece != before and piece != cells:
            before = piece
            # The carry of an addition runs along a whole row of free cells.
            piece |= (piece & right) + right ^ right
            for _ in range(3):
                piece |= _near(piece, grid) & cells
        cells ^= piece
        key = _canonical(piece, hubs & piece, board)
        if key[0]:
            end = add_piece(parts, first, end, key[0], key[1], bit_count(piece))
    return end, value


@helper
def list_moves(cells: int, hubs: int, board: Board, after: Array) -> int:
    """Moves near the middle get the least bias: they lead soonest to small pieces."""
    grid = board.geometry
    columns, count = grid.columns, 0
    bottom = _row(63 - leading_zeros(cells), grid)
    last = 63 - leading_zeros(_columns_used(cells, grid))
    right, _, below, _ = _sides(cells, grid)
    for starts, down, across, bias in (right, 0, 1, 0), (below, 1, 0, -2), (hubs, 0, 0, 8):
        while starts:
            cell = trailing_zeros(starts)
            row, left = (
                _row(cell, grid),
                cells & ~(1 << cell | 1 << cell + down * columns + across),
            )
            away = 3 * abs(2 * row + down - bottom) + 4 * abs(
                2 * (cell - row * columns) + across - last
            )
            after[count, 0], after[count, 1], after[count, 2] = left, hubs & left, bias + away
            starts, count = starts & starts - 1, count + 1
    return count


@helper
def difficulty(cells: int, hubs: int, grid: Geometry) -> int:
    """Many dominoes make a piece hard, but less so where they crowd each other."""
    right, left, below, above = _sides(cells, grid)
    squares = bit_count(right & shift_down(right, grid.columns))
    forks = bit_count(right & left & (below | above) | below & above & (right | left))
    dominoes = bit_count(right) + bit_count(below)
    return int(8 * dominoes - 3 * squares - 6 * forks + 2 * bit_count(hubs))
