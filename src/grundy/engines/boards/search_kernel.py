"""Pruned search for games that split into pieces: "is this piece's value v?"

It is, if no option has the value v and every smaller value is that of some option; one option of
value v answers no. For an option, all pieces but the hardest are valued in full, and the hardest
is asked for the value that would complete the sum (Lemoine and Viennot 2012). All options are
looked up before any is searched (Beling and Rogalski 2020). Threads run the same search on one
table, and each puts off the pieces that another is busy with.
"""

from typing import NamedTuple

from grundy.engines.arrays import Array
from grundy.engines.boards import graph_pieces, grid_pieces
from grundy.engines.boards.pieces import HIGH, HOME, LOW, Board
from grundy.engines.boards.transpositions import EXACT, REFUTABLE, home, recall, store
from grundy.engines.kernels.jit import helper, kernel, lean_kernel
from grundy.engines.kernels.vectors import bit_count, leading_zeros, observe, prefetch, publish

ANY = -1  # a question that asks for the value itself
NO = -1  # the answer that a piece does not have the value asked for
RUNNING, SHORT_OF_ROOM = -2, -3

# A frame of the stack, after its piece's LOW and HIGH.
# Options from FIRST to END are tried for the value TARGET.
WANTED, TARGET, REFUTED, FIRST, END, CURSOR, PARTS_END, BEGAN, DEFERRED, CLEARED = range(2, 12)
FRAME = 12
# An option: its pieces of unknown value, the XOR of the known ones, and its likely cost.
PART, PARTS_STOP, KNOWN, COST = range(4)
# A thread's counters.
DEPTH, EXPANDED, STORED = range(3)

_MOST_PARTS = 130
_LOOKUP_DELAY = 2
_SHARED_FROM = 16  # the size of a piece that is worth keeping other threads off


class Stack(NamedTuple):
    """One thread's search."""

    frames: Array
    options: Array
    parts: Array
    after: Array  # the two words that each move leaves, and its bias
    counters: Array


@helper
def _answer(fact: int, wanted: int) -> int:
    if fact & EXACT:
        return fact ^ EXACT
    return NO if 0 <= wanted < REFUTABLE and fact >> wanted & 1 else RUNNING


@helper
def _split(low: int, high: int, board: Board, parts: Array, first: int) -> tuple[int, int]:
    """Add a position's pieces from `first` on. Returns their end, and the value of the rest."""
    if board.geometry.on_grid:
        return grid_pieces.split(low, high, board, parts, first)
    return graph_pieces.split(low, high, board, parts, first)


@helper
def _look_up(table: Array, option: Array, parts: Array) -> None:
    """Fold the pieces of known value into KNOWN. A piece that is partly refuted is cheaper."""
    kept, fact = option[PART], 0
    for part in range(option[PART], option[PARTS_STOP]):
        found = recall(table, parts[part, HOME], parts[part, LOW], parts[part, HIGH])
        if found & EXACT:
            option[KNOWN] ^= found ^ EXACT
        else:
            for column in range(3):
                parts[kept, column] = parts[part, column]
            kept, fact = kept + 1, found
    option[PARTS_STOP] = kept
    option[COST] -= 8 * bit_count(fact)


@helper
def _expand(
    frame: Array, board: Board, table: Array, options: Array, parts: Array, after: Array
) -> bool:
    """List a frame's options with what the table knows of them. False if out of room."""
    if board.geometry.on_grid:
        count = grid_pieces.list_moves(frame[LOW], frame[HIGH], board, after)
    else:
        count = graph_pieces.list_moves(frame[LOW], frame[HIGH], board, after)
    first, used = frame[FIRST], frame[PARTS_END]
    if first + count > len(options):
        return False
    # Each lookup waits for a few more moves to be made, while its bucket is fetched.
    for move in range(count + _LOOKUP_DELAY):
        if move < count:
            if used + _MOST_PARTS > len(parts):
                return False
            end, value = _split(after[move, 0], after[move, 1], board, parts, used)
            for part in range(used, end):
                parts[part, HOME] = home(table, parts[part, LOW], parts[part, HIGH])
                prefetch(table, parts[part, HOME])
            option = options[first + move]
            option[PART], option[PARTS_STOP] = used, end
            option[KNOWN], option[COST], used = value, after[move, 2], end
        if move >= _LOOKUP_DELAY:
            option = options[first + move - _LOOKUP_DELAY]
            _look_up(table, option, parts)
            if option[PART] == option[PARTS_STOP] and option[KNOWN] < REFUTABLE:
                frame[REFUTED] |= 1 << option[KNOWN]
                if option[KNOWN] == frame[WANTED]:
                    return True
    frame[END], frame[PARTS_END] = _sort(frame, count, board, options, parts), used
    return True


@helper
def _sort(frame: Array, count: int, board: Board, options: Array, parts: Array) -> int:
    """Keep the options that can still tell something, cheapest first, and return their end."""
    first = end = frame[FIRST]
    for move in range(first, first + count):
        start, stop, known, cost = options[move]
        if start < stop:
            low, high = parts[stop - 1, LOW], parts[stop - 1, HIGH]
            if board.geometry.on_grid:
                cost += grid_pieces.difficulty(low, high, board.geometry)
            else:
                cost += graph_pieces.difficulty(low, high)
            cost -= 4 * (known == frame[WANTED])
        elif known < REFUTABLE:
            continue
        place = end
        while place > first and options[place - 1, COST] > cost:
            for column in range(4):
                options[place, column] = options[place - 1, column]
            place -= 1
        options[place, PART], options[place, PARTS_STOP] = start, stop
        options[place, KNOWN], options[place, COST] = known, cost
        end += 1
    return int(end)


@helper
def _aim(frame: Array, least: int) -> int:
    """Choose the next value to seek among the options, or else answer.

    The wanted value goes first, since one option that has it ends the question. Once it is
    CLEARED, the smaller ones follow from `least` up.
    """
    wanted = frame[WANTED]
    if _answer(frame[REFUTED], wanted) == NO:
        return NO
    while least < REFUTABLE and frame[REFUTED] >> least & 1:
        least += 1
    if 0 <= wanted < least:
        return NO
    if least == frame[CLEARED]:
        return least
    if wanted > least and frame[CLEARED] < 0 and wanted < REFUTABLE:
        least = wanted
    frame[TARGET], frame[CURSOR], frame[DEFERRED] = least, frame[FIRST], 0
    return RUNNING


@helper
def _take_answer(frame: Array, option: Array, answer: int) -> None:
    """Fold in the answer about the first unknown piece of the current option."""
    if answer == NO:
        frame[CURSOR] += 1
    else:
        option[KNOWN] ^= answer
        option[PART] += 1


@helper
def _defer(frame: Array, options: Array) -> bool:
    """Move the current option behind the others, unless all that are left have been put off."""
    cursor, last = frame[CURSOR], frame[END] - 1
    if frame[DEFERRED] >= last - cursor:
        return False
    frame[DEFERRED] += 1
    for column in range(4):
        held = options[cursor, column]
        for place in range(cursor, last):
            options[place, column] = options[place + 1, column]
        options[last, column] = held
    return True


@helper
def _push(frames: Array, depth: int, low: int, high: int, wanted: int, refuted: int) -> None:
    frame = frames[depth]
    frame[LOW], frame[HIGH], frame[WANTED], frame[REFUTED] = low, high, wanted, refuted
    frame[FIRST] = frames[depth - 1, END] if depth else 0
    frame[PARTS_END] = frames[depth - 1, PARTS_END] if depth else 0
    frame[TARGET] = frame[CLEARED] = -1


@helper
def _busy_elsewhere(busy: Array, thread: int, depth: int, low: int, high: int) -> bool:
    for other in range(len(busy)):
        for level in range(max(0, depth - 2), min(depth + 3, busy.shape[1])):
            if other != thread and busy[other, level] == low ^ high:
                return True
    return False


@kernel
def begin(low: int, high: int, wanted: int, stack: Stack) -> None:
    _push(stack.frames, 0, low, high, wanted, 0)
    stack.counters[DEPTH] = 0


@kernel
def split_position(low: int, high: int, board: Board, parts: Array) -> tuple[int, int]:
    return _split(low, high, board, parts, 0)


@lean_kernel
def search(
    board: Board, table: Array, stack: Stack, busy: Array, thread: int, stop: Array, fuel: int
) -> int:
    """Work on the question that `begin` set, for `fuel` expansions or until `stop[0]` is set.

    Returns the piece's value, NO, RUNNING or SHORT_OF_ROOM. `busy[thread, depth]` names the
    pieces that each thread is in.
    """
    frames, options, parts, after, counters = stack
    on_grid, depth, shared = board.geometry.on_grid, counters[DEPTH], len(busy) > 1
    while True:
        frame, answer = frames[depth], RUNNING
        if frame[TARGET] < 0:
            fuel -= 1
            if not fuel & 31:
                counters[DEPTH] = depth
                if fuel < 0 or observe(stop, 0):
                    publish(stop, 0, 1)
                    return RUNNING
                # Another thread may have answered a question that this one is deep inside.
                for level in range(depth if shared else 0):
                    low, high = frames[level, LOW], frames[level, HIGH]
                    fact = recall(table, home(table, low, high), low, high)
                    answer = _answer(fact, frames[level, WANTED])
                    if answer != RUNNING:
                        busy[thread, level:] = 0
                        depth, frame = level, frames[level]
                        break
            if answer == RUNNING:
                if not _expand(frame, board, table, options, parts, after):
                    counters[DEPTH] = depth
                    return SHORT_OF_ROOM
                frame[BEGAN] = counters[EXPANDED]
                counters[EXPANDED] += 1
                answer = _aim(frame, 0)
        while answer == RUNNING:
            target = frame[TARGET]
            if frame[CURSOR] == frame[END]:
                frame[CLEARED] = target
                answer = _aim(frame, 0 if target < REFUTABLE else target)
                continue
            option = options[frame[CURSOR]]
            if option[PART] == option[PARTS_STOP]:
                value = option[KNOWN]
                frame[REFUTED] |= 1 << value if value < REFUTABLE else 0
                frame[CURSOR] += 1
                if value == target or value == frame[WANTED]:
                    answer = NO if value == frame[WANTED] else _aim(frame, target + 1)
                continue
            low, high, size, _ = parts[option[PART]]
            wanted = target ^ option[KNOWN] if option[PART] + 1 == option[PARTS_STOP] else ANY
            fact = recall(table, home(table, low, high), low, high)
            reply = _answer(fact, wanted)
            # A value is at most the length of the longest play.
            if reply == RUNNING and wanted > bit_count(low) + bit_count(high) >> on_grid:
                reply = NO
            if reply != RUNNING:
                _take_answer(frame, option, reply)
                continue
            if shared and size >= _SHARED_FROM:
                if _busy_elsewhere(busy, thread, depth + 1, low, high) and _defer(frame, options):
                    continue
                busy[thread, depth + 1] = low ^ high
            depth += 1
            _push(frames, depth, low, high, wanted, fact)
            break
        if answer == RUNNING:
            continue
        fact = frame[REFUTED] if answer == NO else EXACT | answer
        effort = 64 - leading_zeros(counters[EXPANDED] - frame[BEGAN] + 1)
        counters[STORED] += store(table, frame[LOW], frame[HIGH], fact, effort)
        if shared and busy[thread, depth]:
            busy[thread, depth] = 0
        if not depth:
            publish(stop, 0, 1)
            return answer
        depth -= 1
        _take_answer(frames[depth], options[frames[depth, CURSOR]], answer)
