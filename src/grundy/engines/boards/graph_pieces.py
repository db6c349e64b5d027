"""Moves and pieces where a position is a set of up to 128 vertices, in two words."""

from grundy.engines.arrays import Array
from grundy.engines.boards.pieces import Board, add_piece
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import bit_count, peek, shift_down, trailing_zeros


@helper
def _take_vertex(low: int, high: int) -> tuple[int, int, int]:
    """The lowest vertex of a set, and the set without it."""
    if low:
        return trailing_zeros(low), low & low - 1, high
    return 64 + trailing_zeros(high), low, high & high - 1


@helper
def _canonical_in_graph(low: int, high: int, size: int, images: Array) -> tuple[int, int]:
    least = low, high
    for which in range(len(images)):
        image_low = image_high = 0
        for place in range(size):
            byte = shift_down(low if place < 8 else high, 8 * (place & 7)) & 255
            at = 2 * ((which * 16 + place) * 256 + byte)
            image_low, image_high = image_low | peek(images, at), image_high | peek(images, at + 1)
        if (image_low, image_high) < least:
            least = image_low, image_high
    return least


@helper
def split(low: int, high: int, board: Board, parts: Array, first: int) -> tuple[int, int]:
    geometry, neighbours, images = board
    end, value = first, 0
    while low or high:
        open_low, open_high = low & -low, 0 if low else high & -high
        before_low, before_high, degrees = low, high, 0
        low, high = low ^ open_low, high ^ open_high
        while open_low or open_high:
            vertex, open_low, open_high = _take_vertex(open_low, open_high)
            near_low, near_high = peek(neighbours, 2 * vertex), peek(neighbours, 2 * vertex + 1)
            degrees += bit_count(near_low & before_low) + bit_count(near_high & before_high)
            open_low, open_high = open_low | near_low & low, open_high | near_high & high
            low, high = low & ~near_low, high & ~near_high
        size = bit_count(before_low ^ low) + bit_count(before_high ^ high)
        if size <= 2 if not geometry.takes_edges else size == 1:
            value ^= not geometry.takes_edges or degrees > 0
        else:
            key = _canonical_in_graph(
                before_low ^ low, before_high ^ high, geometry.vertex_bytes, images
            )
            end = add_piece(parts, first, end, key[0], key[1], size)
    return end, value


@helper
def list_moves(low: int, high: int, board: Board, after: Array) -> int:
    geometry, neighbours = board.geometry, board.neighbours
    count = 0
    rest_low, rest_high = low, high
    while rest_low or rest_high:
        later_low, later_high = rest_low, rest_high
        vertex, rest_low, rest_high = _take_vertex(rest_low, rest_high)
        left_low, left_high = low ^ later_low ^ rest_low, high ^ later_high ^ rest_high
        near_low, near_high = neighbours[vertex, 0], neighbours[vertex, 1]
        if not geometry.takes_edges:
            after[count, 0], after[count, 1] = left_low & ~near_low, left_high & ~near_high
            count += 1
            continue
        near_low, near_high = near_low & later_low, near_high & later_high
        while near_low or near_high:
            _, fewer_low, fewer_high = _take_vertex(near_low, near_high)
            after[count, 0] = left_low & ~(near_low ^ fewer_low)
            after[count, 1] = left_high & ~(near_high ^ fewer_high)
            near_low, near_high, count = fewer_low, fewer_high, count + 1
    return count


@helper
def difficulty(low: int, high: int) -> int:
    return int(16 * (bit_count(low) + bit_count(high)))
