"""The misère outcome of a sum of pieces, by a depth-first search that stops at a winning move.

A node is a sorted list of pieces, and a bit for a Nim heap of 1. One whose pieces are all tame is
judged by the genus rule. The table holds whole nodes, so no hit is false.
"""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.misere.forms_pieces import (
    ALONE,
    FIRMS,
    FIRST,
    HASH,
    LAST,
    LENGTH,
    ODD,
    START,
    VALUE,
    WEIGHT,
    WILDS,
)

# A frame is a row as in `sums`, with its pieces on the stack. Its untried moves follow them, three
# numbers each, up to END; that is FRESH until they are listed.
END, FRAME_COLUMNS, FRESH = 8, 9, -1
# Places in `state`.
DEPTH, ENTRIES, POOL_USED = range(3)
# What is known of a node, and why the search stopped.
UNKNOWN, LOST, WON, PAUSED, NO_ROOM = range(5)
_HASH_MASK = (1 << 61) - 1


class Graph(NamedTuple):
    sums: Array
    members: Array
    pieces: Array
    options: Array


class Memory(NamedTuple):
    state: Array
    frames: Array
    stack: Array
    # A row of `table` is a hash, and 16 times a place in `pool` plus two bits for each outcome:
    # without the heap of 1, and with it. The pool has the length of each node and its pieces.
    table: Array
    pool: Array


@helper
def _slot(table: Array, hashed: int) -> int:
    mask = len(table) - 1
    slot = hashed & mask
    while table[slot, 1] and table[slot, 0] != hashed:
        slot = slot + 1 & mask
    return slot


@helper
def _holds(memory: Memory, slot: int, start: int, length: int) -> bool:
    at = memory.table[slot, 1] >> 4
    if not at or memory.pool[at] != length:
        return False
    for place in range(length):
        if memory.pool[at + 1 + place] != memory.stack[start + place]:
            return False
    return True


@helper
def _store(memory: Memory, depth: int, outcome: int) -> None:
    frames, table, state = memory.frames, memory.table, memory.state
    start, length, odd = frames[depth, START], frames[depth, LENGTH], frames[depth, ODD]
    slot = _slot(table, frames[depth, HASH])
    if not _holds(memory, slot, start, length):
        at = state[POOL_USED]
        memory.pool[at] = length
        for place in range(length):
            memory.pool[at + 1 + place] = memory.stack[start + place]
        table[slot, 0], table[slot, 1] = frames[depth, HASH], at << 4
        state[POOL_USED], state[ENTRIES] = at + 1 + length, state[ENTRIES] + 1
    table[slot, 1] |= outcome << 2 * odd
    if outcome == LOST:
        table[slot, 1] |= WON << 2 * (1 - odd)


@helper
def _after(graph: Graph, frames: Array, depth: int, own: int, option: int) -> None:
    """Fill in the next frame, all but its pieces, for a move from the sum `own` to `option`."""
    sums = graph.sums
    for column in LENGTH, HASH, WILDS, FIRMS, WEIGHT:
        frames[depth + 1, column] = frames[depth, column] - sums[own, column] + sums[option, column]
    for column in ODD, VALUE:
        frames[depth + 1, column] = frames[depth, column] ^ sums[own, column] ^ sums[option, column]
    frames[depth + 1, HASH] &= _HASH_MASK


@helper
def _write(graph: Graph, memory: Memory, depth: int, moved: int, option: int, to: int) -> None:
    """Merge a frame's pieces, less the one at `moved`, with those of an option."""
    frames, stack, members = memory.frames, memory.stack, graph.members
    at = graph.sums[option, START]
    stop = at + graph.sums[option, LENGTH]
    for place in range(frames[depth, LENGTH]):
        if place != moved:
            piece = stack[frames[depth, START] + place]
            while at < stop and members[at] < piece:
                stack[to], to, at = members[at], to + 1, at + 1
            stack[to], to = piece, to + 1
    while at < stop:
        stack[to], to, at = members[at], to + 1, at + 1


@helper
def _list_moves(graph: Graph, memory: Memory, depth: int) -> int:
    """Stack the moves whose outcome is open, and return where they end; or 0 if one wins."""
    frames, stack, table = memory.frames, memory.stack, memory.table
    start, child = frames[depth, START], depth + 1
    end = start + frames[depth, LENGTH]
    for place in range(-frames[depth, ODD], frames[depth, LENGTH]):
        piece = stack[start + place] if place >= 0 else 0
        if place > 0 and piece == stack[start + place - 1]:
            continue
        for at in range(graph.pieces[piece, FIRST], graph.pieces[piece, LAST]):
            option = graph.options[at]
            _after(graph, frames, depth, graph.pieces[piece, ALONE], option)
            value = frames[child, VALUE]
            if not frames[child, WILDS]:
                if value == (not frames[child, FIRMS]):
                    return 0
                continue
            slot = _slot(table, frames[child, HASH])
            known = table[slot, 1] >> 2 * frames[child, ODD] & 3
            if known:
                _write(graph, memory, depth, place, option, end)
                if _holds(memory, slot, end, frames[child, LENGTH]):
                    if known == LOST:
                        return 0
                    continue
            # Most P-positions of misère play are those of normal play.
            doubt = 0 if value == 0 else 1 if value == 1 else 2
            stack[end], stack[end + 1] = place, option
            stack[end + 2], end = (doubt << 28) + min(frames[child, WEIGHT], (1 << 28) - 1), end + 3
    return int(end)


@lean_kernel
def search(graph: Graph, memory: Memory, widest: int, longest: int, fuel: int) -> tuple[int, int]:
    """Go on from the stacked frames. Returns the first frame's outcome or why not, and fuel left.

    No piece has more than `widest` options, and no sum more than `longest` pieces.
    """
    state, frames, stack, table = memory.state, memory.frames, memory.stack, memory.table
    while fuel > 0:
        depth = state[DEPTH]
        start, length = frames[depth, START], frames[depth, LENGTH]
        moves, outcome = start + length, UNKNOWN
        if (
            depth + 2 > len(frames)
            or moves + (length + 1) * (3 * widest + 1) + longest > len(stack)
            or 2 * (state[ENTRIES] + 2) > len(table)
            or state[POOL_USED] + length + 1 > len(memory.pool)
        ):
            return NO_ROOM, fuel
        if frames[depth, END] == FRESH:
            slot = _slot(table, frames[depth, HASH])
            if _holds(memory, slot, start, length):
                outcome = table[slot, 1] >> 2 * frames[depth, ODD] & 3
            if not outcome:
                frames[depth, END] = _list_moves(graph, memory, depth)
                fuel -= 8 + max(0, frames[depth, END] - moves) // 3 + length * 8
        end = frames[depth, END]
        if not outcome:
            outcome = WON if not end else LOST if end == moves else UNKNOWN
        if outcome:
            _store(memory, depth, outcome)
            if not depth:
                return outcome, fuel
            state[DEPTH] = depth - 1
            if outcome == LOST:
                frames[depth - 1, END] = 0
            continue
        best = moves
        for at in range(moves + 3, end, 3):
            best = at if stack[at + 2] < stack[best + 2] else best
        fuel -= 1 + (end - moves) // 64
        place, option, end = stack[best], stack[best + 1], end - 3
        for column in range(3):
            stack[best + column] = stack[end + column]
        piece = stack[start + place] if place >= 0 else 0
        _after(graph, frames, depth, graph.pieces[piece, ALONE], option)
        _write(graph, memory, depth, place, option, end)
        frames[depth, END], frames[depth + 1, START], frames[depth + 1, END] = end, end, FRESH
        state[DEPTH] = depth + 1
    return PAUSED, fuel


@lean_kernel
def move_entries(old: Array, table: Array) -> None:
    for row in range(len(old)):
        if old[row, 1]:
            slot = _slot(table, old[row, 0])
            table[slot, 0], table[slot, 1] = old[row, 0], old[row, 1]
