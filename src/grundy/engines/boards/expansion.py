"""Listing a piece's options, with what the transposition table knows of them.

Most questions end here, at an option whose value is known (Beling and Rogalski 2020). So moves are
made a few at a time, and options are put in order only when none has ended the question.
"""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.boards import graph_pieces, grid_pieces, strip_pieces
from grundy.engines.boards.packs import WORDS, load, occupied, save
from grundy.engines.boards.pieces import MOVE_BITS, Board, Moves
from grundy.engines.boards.transpositions import EXACT, REFUTABLE, Tables, home, recall
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import bit_count, peek, prefetch

LOW, HIGH = range(2)  # the words of a piece
# A frame of the stack, after its piece.
# Options from FIRST to END are tried for the value TARGET.
WANTED, TARGET, REFUTED, FIRST, END, CURSOR, PARTS_END, BEGAN, DEFERRED, CLEARED = range(2, 12)
NEXT_LOW, NEXT_HIGH = 12, 13  # the piece that is likely to be expanded after this one, or 0
FRAME = 14
# An option: its pieces of unknown value, and the XOR of the known ones.
PART, PARTS_STOP, KNOWN = range(3)
OPTION = 3
# A row of `parts`, after its piece. LISTED is what was known of it when its option was listed.
SIZE, LISTED = 2, 3
PART_ROW = 4
# The progress of some moves, after their piece: how many there are, how many have been made, and
# how many pieces those leave.
COUNT, MADE, PIECES = range(2, 5)
# In place of a wanted value: the piece's one option is to be the piece itself, simplified.
ITSELF = -2

_OPEN = 1 << 8  # added to a move's known value for each of its pieces that is not known
_GRAPH_BATCH = 2
_MOVE = (1 << MOVE_BITS) - 1


class Stack(NamedTuple):
    """One thread's search."""

    frames: Array
    options: Array
    parts: Array
    moves: tuple[Moves, Moves]  # for a piece and for the next, in either order
    counters: Array


@helper
def _add_part(parts: Array, first: int, end: int, low: int, high: int, size: int) -> int:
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


@helper
def _make_batch(board: Board, table: Array, moves: Moves, itself: bool) -> None:
    """Make a few more moves, and start to fetch the buckets of the pieces that they leave."""
    geometry, progress = board.geometry, moves.progress
    low, high, count, first, pieces = progress
    if not first:
        if geometry.on_grid:
            count = grid_pieces.list_moves(low, high, geometry, moves)
        else:
            count = graph_pieces.list_moves(low, high, board, moves)
        if itself:
            count, moves.low[0], moves.high[0] = 1, 0, 0
        # The spare lanes of the last pack take every cell, and so leave no pieces.
        save(moves.low, count, load(moves.low, 0) | -1)
        save(moves.high, count, load(moves.low, 0) | -1)
        pieces = 0
    in_packs = geometry.on_grid | geometry.on_strip
    made = min(count, first + (WORDS if in_packs else _GRAPH_BATCH))
    if not in_packs:
        for move in range(first, made):
            pieces = graph_pieces.make_move(low, high, board, table, moves, move, pieces)
    elif first < made and geometry.on_strip:
        pieces = strip_pieces.make_moves(low, high, geometry, table, moves, first, pieces)
    elif first < made:
        pieces = grid_pieces.make_moves(low, high, geometry, table, moves, first, pieces)
    progress[COUNT], progress[MADE], progress[PIECES] = count, made, pieces


@helper
def _assign(moves: Moves, low: int, high: int) -> None:
    moves.progress[LOW], moves.progress[HIGH], moves.progress[MADE] = low, high, 0
    moves.progress[PIECES] = 0


@helper
def _piece(moves: Moves, row: int) -> tuple[int, int, int, int]:
    """The words of a piece that was found, its bucket, and the move that leaves it."""
    groups, entry = moves.groups, peek(moves.found, row)
    at = entry >> MOVE_BITS
    return peek(groups, at), peek(groups, at + WORDS), peek(groups, at + 2 * WORDS), entry & _MOVE


@helper
def _look_up(tables: Tables, moves: Moves, start: int, stop: int) -> None:
    """Fold the pieces of known value into their moves, and strike them from those found."""
    values, known = tables.values, moves.known
    for row in range(start, stop):
        low, high, bucket, move = _piece(moves, row)
        fact = recall(values, bucket, low, high)
        exact = fact >> REFUTABLE
        known[move] = (known[move] ^ fact & EXACT - 1) + _OPEN * (1 - exact)
        moves.found[row] |= -exact


@helper
def _keep_options(
    frame: Array, board: Board, refutations: Array, stack: Stack, moves: Moves
) -> None:
    """Keep the options that can still tell something, cheapest first."""
    options, parts = stack.options, stack.parts
    starts, stops, known, costs, _, found, _, progress = moves
    count, pieces = progress[COUNT], progress[PIECES]
    geometry, used, kept, unknown = board.geometry, frame[PARTS_END], 0, 0
    for row in range(pieces):
        found[unknown], unknown = found[row], unknown + (found[row] >= 0)
    for row in range(unknown):
        low, high, _, _ = _piece(moves, row)
        prefetch(refutations, home(refutations, low, high))
    if geometry.on_grid:
        grid_pieces.weigh_moves(frame[LOW], geometry, moves, count)
    for move in range(count):
        if not geometry.on_grid:
            costs[move] = 0
        if geometry.order:
            costs[move] += (starts[move] ^ stops[move]) * (2 * geometry.order + 1) % 101 % 8
        # From here on, the words of a move are done with.
        starts[move] = stops[move] = used
        used += known[move] // _OPEN
    for row in range(unknown):
        low, high, _, move = _piece(moves, row)
        size = bit_count(low) + bit_count(high) * (1 - geometry.on_grid)
        stops[move] = _add_part(parts, starts[move], stops[move], low, high, size)
    for move in range(count):
        value, cost = known[move] & _OPEN - 1, costs[move]
        if starts[move] < stops[move]:
            low, high = parts[stops[move] - 1, LOW], parts[stops[move] - 1, HIGH]
            if geometry.on_grid:
                cost += grid_pieces.difficulty(low, high, geometry)
            else:
                cost += graph_pieces.difficulty(low, high, board)
            # A piece that is partly refuted is cheaper.
            refuted = recall(refutations, home(refutations, low, high), low, high)
            parts[stops[move] - 1, LISTED] = refuted
            cost -= 8 * bit_count(refuted) + 4 * (value == frame[WANTED])
        elif value < REFUTABLE and frame[WANTED] != ITSELF:
            frame[REFUTED] |= 1 << value
            continue
        costs[kept], kept = cost << MOVE_BITS | move, kept + 1
    # An option's place is the number of cheaper ones, which packs count without a branch.
    save(costs, kept, load(costs, 0) & 0 | 1 << 62)
    for place in range(kept):
        rank, move = frame[FIRST], costs[place] & _MOVE
        for others in range(0, kept, WORDS):
            rank += bit_count(occupied(load(costs, others) < costs[place]))
        options[rank, PART], options[rank, PARTS_STOP] = starts[move], stops[move]
        options[rank, KNOWN] = known[move] & _OPEN - 1
    frame[END], frame[PARTS_END] = frame[FIRST] + kept, used


@helper
def expand(frame: Array, board: Board, tables: Tables, stack: Stack) -> bool:
    """List a frame's options, unless one is known to have the wanted value. False if no room."""
    one, other = stack.moves
    low, high, wanted, refuted = frame[LOW], frame[HIGH], frame[WANTED], frame[REFUTED]
    is_begun = (other.progress[LOW] == low) & (other.progress[HIGH] == high)
    own, spare = (other, one) if is_begun else (one, other)
    if own.progress[LOW] != low or own.progress[HIGH] != high:
        _assign(own, low, high)
    looks_ahead, judged, looked_up = frame[NEXT_LOW] | frame[NEXT_HIGH] != 0, 0, 0
    while True:
        made, pieces, moves = own.progress[MADE], own.progress[PIECES], own
        # While one batch's buckets are fetched, another is made: at first, the next piece's.
        if made and looks_ahead:
            _assign(spare, frame[NEXT_LOW], frame[NEXT_HIGH])
            moves, looks_ahead = spare, False
        _make_batch(board, tables.values, moves, wanted == ITSELF)
        _look_up(tables, own, looked_up, pieces)
        for move in range(judged, made):
            refuted |= 1 << min(peek(own.known, move), REFUTABLE) & EXACT - 1
        judged, looked_up = made, pieces
        is_answered = 0 <= wanted < REFUTABLE and refuted >> wanted & 1 == 1
        if is_answered or judged == own.progress[COUNT]:
            break
    frame[REFUTED] = refuted
    # Moves that have been looked up can't serve again.
    own.progress[LOW] = own.progress[HIGH] = 0
    if is_answered:
        return True
    if frame[FIRST] + judged > len(stack.options) or frame[PARTS_END] + pieces > len(stack.parts):
        return False
    _keep_options(frame, board, tables.refutations, stack, own)
    return True
