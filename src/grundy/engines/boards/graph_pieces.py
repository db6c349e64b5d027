"""Moves and pieces where a position is a set of up to 128 vertices, in two words."""

from grundy.engines.arrays import Array
from grundy.engines.boards.packs import SCORES, WORDS, least_lane, load, occupied, save
from grundy.engines.boards.pieces import GROUP, MOVE_BITS, Board, Moves
from grundy.engines.boards.transpositions import home
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import bit_count, peek, prefetch, shift_down, trailing_zeros

# A score has the number of its lane in its lowest bits, then the weights, then the vertices that a
# symmetry has no image for.
LANE_BITS, WEIGHT_BITS, UNMAPPED = 6, 12, (1 << 25) - SCORES
_MIRRORED_FROM = 12  # a smaller piece is valued sooner than its symmetries are tried


@helper
def _take_vertex(low: int, high: int) -> tuple[int, int, int]:
    """The lowest vertex of a set, and the set without it."""
    vertex = trailing_zeros(low) if low else 64 + trailing_zeros(high)
    return vertex, low & low - 1, high if low else high & high - 1


@helper
def _near(low: int, high: int, board: Board) -> tuple[int, int]:
    table, near_low, near_high = board.near, 0, 0
    if board.geometry.vertices <= 64:
        for place in range(8):
            near_low |= peek(table, 256 * place + (low >> 8 * place & 255))
        return near_low, 0
    for place in range(8):
        at = 256 * place + (low >> 8 * place & 255)
        near_low, near_high = near_low | peek(table, at), near_high | peek(table, 4096 + at)
    for place in range(8, board.geometry.vertices + 7 >> 3):
        at, high = 256 * place + (high & 255), high >> 8
        near_low, near_high = near_low | peek(table, at), near_high | peek(table, 4096 + at)
    return near_low, near_high


@helper
def _image(low: int, high: int, which: int, board: Board) -> tuple[int, int]:
    table, image_low, image_high = board.images, 0, 0
    for place in range(board.geometry.vertices + 3 >> 2):
        at = 1024 * which + 16 * place + (low & 15)
        image_low, image_high = image_low | peek(table, at), image_high | peek(table, 512 + at)
        low, high = shift_down(low, 4) | high << 60, high >> 4
    return image_low, image_high


@helper
def _canonical(
    low: int, high: int, size: int, whole_low: int, whole_high: int, board: Board, scores: Array
) -> tuple[int, int]:
    """The lightest image of a part of a piece, or nothing if copying each move by a symmetry wins.

    `weights[block, vertex]` has the weight of the vertex's image under each of a block of
    symmetries, and `scores` has their sums over the whole piece. So only one image is made.
    """
    weights, vertices = board.weights, board.geometry.vertices
    is_most = 2 * size > bit_count(whole_low) + bit_count(whole_high)
    sign = -1 if is_most else 0
    least, which, tied = 1 << 32, 0, False
    for block in range(len(weights)):
        sums = load(scores, 2 * SCORES * block + SCORES * is_most) ^ sign
        rest_low, rest_high = low ^ whole_low & sign, high ^ whole_high & sign
        while rest_low | rest_high:
            vertex, rest_low, rest_high = _take_vertex(rest_low, rest_high)
            sums += load(weights, SCORES * (block * vertices + vertex))
        sums ^= sign
        score = least_lane(sums)
        weight = score >> LANE_BITS
        if weight <= least:
            tied = weight == least or bit_count(occupied(sums >> LANE_BITS == weight)) > 1
            least, which = weight, SCORES * block + (score & SCORES - 1)
    if which:
        low, high = _image(low, high, which, board)
    if tied and size >= _MIRRORED_FROM and not size & 1:
        mirrors = board.mirrors
        for row in range(len(mirrors)):
            fits = not low & mirrors[row, 1] | high & mirrors[row, 2]
            if fits and _image(low, high, mirrors[row, 0], board) == (low, high):
                return 0, 0
    return low, high


@helper
def make_move(
    low: int, high: int, board: Board, table: Array, moves: Moves, move: int, end: int
) -> int:
    """Make a move in a connected piece, and add the pieces left to the `end` that are found."""
    takes_edges, groups = board.geometry.takes_edges, moves.groups
    left_low, left_high = low & ~moves.low[move], high & ~moves.high[move]
    near_low, near_high = _near(left_low, left_high, board)
    value = bit_count(left_low & ~near_low ^ left_high & ~near_high) & 1 & ~takes_edges
    left_low, left_high = left_low & near_low, left_high & near_high
    # Every piece touches what was taken, so the one that has all of this rim is the last.
    rim_low, rim_high = _near(moves.low[move], moves.high[move], board)
    while left_low | left_high:
        rim_low, rim_high = rim_low & left_low, rim_high & left_high
        fresh_low, fresh_high = rim_low & -rim_low, 0 if rim_low else rim_high & -rim_high
        piece_low, piece_high = left_low, left_high
        while True:
            left_low, left_high = left_low ^ fresh_low, left_high ^ fresh_high
            if not rim_low & left_low | rim_high & left_high:
                left_low = left_high = 0
                break
            near_low, near_high = _near(fresh_low, fresh_high, board)
            fresh_low, fresh_high = near_low & left_low, near_high & left_high
            if not fresh_low | fresh_high:
                break
        piece_low, piece_high = piece_low ^ left_low, piece_high ^ left_high
        size = bit_count(piece_low) + bit_count(piece_high)
        if size + takes_edges <= 2:
            value ^= 1
            continue
        key_low, key_high = _canonical(piece_low, piece_high, size, low, high, board, moves.scores)
        at = end // WORDS * GROUP + end % WORDS
        groups[at], groups[at + WORDS] = key_low, key_high
        bucket = home(table, key_low, key_high)
        prefetch(table, bucket)
        groups[at + 2 * WORDS], moves.found[end] = bucket, at << MOVE_BITS | move
        end += key_low | key_high != 0
    moves.known[move] = value
    return end


@helper
def list_moves(low: int, high: int, board: Board, moves: Moves) -> int:
    """Also sums the piece's weights."""
    geometry, neighbours, count = board.geometry, board.neighbours, 0
    for block in range(len(board.weights)):
        sums, rest_low, rest_high = load(moves.scores, 2 * SCORES * block), low, high
        while rest_low | rest_high:
            vertex, rest_low, rest_high = _take_vertex(rest_low, rest_high)
            sums += load(board.weights, SCORES * (block * geometry.vertices + vertex))
        save(moves.scores, 2 * SCORES * block + SCORES, sums)
    rest_low, rest_high = low, high
    while rest_low | rest_high:
        later_low, later_high = rest_low, rest_high
        vertex, rest_low, rest_high = _take_vertex(later_low, later_high)
        own_low, own_high = later_low ^ rest_low, later_high ^ rest_high
        near_low, near_high = peek(neighbours, 2 * vertex), peek(neighbours, 2 * vertex + 1)
        if not geometry.takes_edges:
            moves.low[count] = own_low | near_low & low
            moves.high[count] = own_high | near_high & high
            count += 1
            continue
        near_low, near_high = near_low & later_low, near_high & later_high
        while near_low | near_high:
            _, fewer_low, fewer_high = _take_vertex(near_low, near_high)
            moves.low[count] = own_low | near_low ^ fewer_low
            moves.high[count] = own_high | near_high ^ fewer_high
            near_low, near_high, count = fewer_low, fewer_high, count + 1
    return count


@helper
def difficulty(low: int, high: int, board: Board) -> int:
    size, ends, rest_low, rest_high = bit_count(low) + bit_count(high), 0, low, high
    for _ in range(size):
        vertex, rest_low, rest_high = _take_vertex(rest_low, rest_high)
        ends += bit_count(peek(board.neighbours, 2 * vertex) & low)
        ends += bit_count(peek(board.neighbours, 2 * vertex + 1) & high)
    return int(16 * size + 4 * ends)
