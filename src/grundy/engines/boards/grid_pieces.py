"""Moves and pieces on a grid of up to 64 cells that is no taller than wide, a pack at a time.

With dominoes, a dead end can only be covered together with its neighbour, wherever it lies. So it
is dropped, and the neighbour becomes a hub: a cell that may also be taken alone. A position is two
words, its cells and its hubs. Node Kayles has no hubs.
"""

from grundy.engines.arrays import Array
from grundy.engines.boards.packs import (
    WORDS,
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
from grundy.engines.boards.pieces import GROUP, MOVE_BITS, Geometry, Moves
from grundy.engines.boards.transpositions import homes
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import (
    bit_count,
    leading_zeros,
    peek,
    prefetch,
    shift_down,
    trailing_zeros,
)

_PLACES = (1 << 32) - 1  # spares Numba's test for a negative index


@helper
def near(cells: Pack, grid: Geometry) -> Pack:
    sideways = (cells & grid.not_last) << 1 | (cells & grid.not_first) >> 1
    return sideways | cells << grid.columns | cells >> grid.columns


@helper
def _transposed(cells: Pack, hubs: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    """Each diagonal moves one step further than the last, so the outermost sets out first."""
    step, upper = grid.columns - 1, grid.above_diagonal
    down = up = hubs_down = hubs_up = cells & 0
    for away in range(grid.rows - 1, 0, -1):
        above, below = grid.diagonal << away & upper, grid.diagonal << away * grid.columns
        down, hubs_down = (down | cells & above) << step, (hubs_down | hubs & above) << step
        up, hubs_up = (up | cells & below) >> step, (hubs_up | hubs & below) >> step
    return cells & grid.diagonal | down | up, hubs & grid.diagonal | hubs_down | hubs_up


@helper
def _flipped(cells: Pack, grid: Geometry) -> Pack:
    """Upside down. A grid has at most four pairs of rows, and a middle row is its own pair."""
    image = cells & 0
    for row in range(4):
        top = ((1 << grid.columns) - 1 << (row * grid.columns & 63)) * (2 * row < grid.rows)
        apart = (grid.rows - 1 - 2 * row) * grid.columns
        image |= (cells & top) << apart | cells >> apart & top
    return image


@helper
def lesser(cells: Pack, hubs: Pack, other_cells: Pack, other_hubs: Pack) -> tuple[Pack, Pack]:
    first = (cells < other_cells) | (cells == other_cells) & (hubs < other_hubs)
    return choose(first, cells, other_cells), choose(first, hubs, other_hubs)


@helper
def _least_flip(
    cells: Pack, hubs: Pack, bottom: Pack, last: Pack, grid: Geometry
) -> tuple[Pack, Pack]:
    """The least of a cornered piece's four flips, or no cells if copying across its centre wins."""
    columns = grid.columns
    slack, drop = 63 - bottom * columns - last, (grid.rows - 1 - bottom) * columns
    flipped, flipped_hubs = _flipped(cells, grid) >> drop, _flipped(hubs, grid) >> drop
    turned, turned_hubs = reverse(cells) >> slack, reverse(hubs) >> slack
    centre = cells >> (bottom >> 1) * columns + (last >> 1) & ~(bottom & last) & 1
    copied = (turned == cells) & (turned_hubs == hubs) & (centre == 0)
    cells, hubs = lesser(cells, hubs, turned, turned_hubs)
    flipped, flipped_hubs = lesser(
        flipped, flipped_hubs, reverse(flipped) >> slack, reverse(flipped_hubs) >> slack
    )
    cells, hubs = lesser(cells, hubs, flipped, flipped_hubs)
    return cells & ~copied, hubs


@helper
def _canonical(cells: Pack, hubs: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    used = cells
    for rows in 1, 2, 4:
        used |= used >> rows * grid.columns * (rows < grid.rows)
    used &= (1 << grid.columns) - 1
    top, first = zeros_below(cells) * grid.reciprocal >> 16, zeros_below(used)
    bottom = ((63 - zeros_above(cells) & 63) * grid.reciprocal >> 16) - top
    last, corner = 63 - zeros_above(used) - first, top * grid.columns + first
    cells, hubs = cells >> corner, hubs >> corner
    # A piece lies on its longer side. A square one is laid so that more of its edges are level.
    level, upright = (
        ones_in(cells & cells >> 1 & grid.not_last),
        ones_in(cells & cells >> grid.columns),
    )
    tall = (last << 6) + level < (bottom << 6) + upright
    if occupied(cells & tall):
        across, across_hubs = _transposed(cells, hubs, grid)
        cells, hubs = choose(tall, across, cells), choose(tall, across_hubs, hubs)
        bottom, last = choose(tall, last, bottom), choose(tall, bottom, last)
    return _least_flip(cells, hubs, bottom, last, grid)


@helper
def _sides_of_pack(cells: Pack, grid: Geometry) -> tuple[Pack, Pack, Pack, Pack]:
    right, below = cells & cells >> 1 & grid.not_last, cells & cells >> grid.columns
    return right, right << 1, below, below << grid.columns


@helper
def _without_dead_ends(cells: Pack, hubs: Pack, grid: Geometry) -> tuple[Pack, Pack]:
    right, left, below, above = _sides_of_pack(cells, grid)
    level, upright = right | left, below | above
    ends = (level | upright) & ~(right & left | below & above | level & upright | hubs)
    # Of two ends that make a lone domino, the first stays.
    ends &= ~((ends & left) >> 1 | ends >> grid.columns)
    hubs |= near(ends, grid) & cells
    cells &= ~ends
    # A cell with only hubs around it offers nothing that taking one of them alone does not.
    return cells & (hubs | near(cells & ~hubs, grid)), hubs


@helper
def add_pieces(low: Pack, high: Pack, table: Array, moves: Moves, first: int, end: int) -> int:
    """Add a piece for each move from `first`, unless its low word is 0, and fetch its bucket."""
    groups, found = moves.groups, moves.found
    at, lanes = GROUP * end, occupied(low)
    save(groups, at, low)
    save(groups, at + WORDS, high)
    save(groups, at + 2 * WORDS, homes(table, low, high))
    for move in range(WORDS):
        prefetch(table, peek(groups, at + 2 * WORDS + move))
        found[end & _PLACES] = at + move << MOVE_BITS | first + move
        end += lanes >> move & 1
    return end


@helper
def make_moves(
    low: int, high: int, grid: Geometry, table: Array, moves: Moves, first: int, end: int
) -> int:
    """Make a pack of moves from `first`, and add their pieces to the `end` that are found."""
    cells = low & ~load(moves.low, first)
    hubs = cells & high
    if grid.takes_edges:
        cells, hubs = _without_dead_ends(cells, hubs, grid)
    right, left, below, above = _sides_of_pack(cells, grid)
    level, upright = right | left, below | above
    lone, ends = cells & ~(level | upright), ~(right & left | below & above | level & upright)
    beside, stacked = right & ends & ends >> 1, below & ends & ends >> grid.columns
    # A lone cell has the value 1. So has a lone pair in Node Kayles, and a pair of hubs has 2.
    pairs = (ones_in(beside | stacked) & 1) << grid.takes_edges
    save(moves.known, first, ones_in(lone) & 1 ^ pairs)
    cells ^= lone | beside | beside << 1 | stacked | stacked << grid.columns
    while occupied(cells):
        piece = cells & 0 - cells
        while True:
            # The carry of an addition runs along a whole row of free cells.
            piece |= (piece & right) + right ^ right
            for _ in range(3):
                piece |= near(piece, grid) & cells
            if not occupied(near(piece, grid) & cells & ~piece):
                break
        cells ^= piece
        key, key_hubs = _canonical(piece, hubs & piece, grid)
        end = add_pieces(key, key_hubs, table, moves, first, end)
    return end


@helper
def _sides(cells: int, grid: Geometry) -> tuple[int, int, int, int]:
    """The cells that have a neighbour on the right, on the left, below and above."""
    right = cells & shift_down(cells, 1) & grid.not_last
    below = cells & shift_down(cells, grid.columns)
    return right, right << 1, below, below << grid.columns


@helper
def _last_column(cells: int, grid: Geometry) -> int:
    for rows in 1, 2, 4:
        cells |= shift_down(cells, rows * grid.columns * (rows < grid.rows))
    return int(63 - leading_zeros(cells & (1 << grid.columns) - 1))


@helper
def list_moves(cells: int, hubs: int, grid: Geometry, moves: Moves) -> int:
    """Those in the middle third come first: their options are the likeliest to be known.

    `moves.high` gets the cell that each move is made at.
    """
    right, left, below, above = _sides(cells, grid)
    columns, last = grid.columns, _last_column(cells, grid)
    third = (last + 1) // 3
    middle = ((2 << last - third) - (1 << third)) * ~grid.not_first
    kinds = (right, below, hubs) if grid.takes_edges else (cells, 0, 0)
    inner = outer = 0
    for starts in kinds:
        outer += bit_count(starts & middle)
    for kind in range(3):
        starts, shape = kinds[kind], (3, 1 | 1 << columns, 1)[kind]
        while starts:
            cell = starts & -starts
            taken, central = cell * shape, cell & middle != 0
            if not grid.takes_edges:
                taken = cell | (cell & right) << 1 | shift_down(cell & left, 1)
                taken |= (cell & below) << columns | shift_down(cell & above, columns)
            place = (inner if central else outer) & _PLACES
            moves.low[place], moves.high[place] = taken, cell
            starts, inner, outer = starts ^ cell, inner + central, outer + 1 - central
    return outer


@helper
def _row(cell: int, grid: Geometry) -> int:
    """Division by the width, as a multiplication."""
    return int(cell * grid.reciprocal >> 16)


@helper
def weigh_moves(cells: int, grid: Geometry, moves: Moves, count: int) -> None:
    """Moves near the middle cost least: they lead soonest to small pieces."""
    columns = grid.columns
    bottom, last = _row(63 - leading_zeros(cells), grid), _last_column(cells, grid)
    for move in range(count):
        one = other = trailing_zeros(moves.high[move])
        bias = 0
        if grid.takes_edges:
            other = 63 - leading_zeros(moves.low[move])
            bias = 8 * (one == other) - 2 * (other - one > 1)
        rows = _row(one, grid) + _row(other, grid)
        across = one + other - rows * columns
        moves.costs[move] = bias + 3 * abs(rows - bottom) + 4 * abs(across - last)


@helper
def difficulty(cells: int, hubs: int, grid: Geometry) -> int:
    """Many dominoes make a piece hard, but less so where they crowd each other."""
    right, left, below, above = _sides(cells, grid)
    squares = bit_count(right & shift_down(right, grid.columns))
    forks = bit_count(right & left & (below | above) | below & above & (right | left))
    dominoes = bit_count(right) + bit_count(below)
    if not grid.takes_edges:
        return int(16 * bit_count(cells) + 8 * dominoes)
    return int(8 * dominoes - 3 * squares - 6 * forks + 2 * bit_count(hubs))
