"""Pruned search for games that split into pieces: "is this piece's value v?"

It is, if no option has the value v and every smaller value is that of some option; one option of
value v answers no. For an option, all pieces but the hardest are valued in full, and the hardest
is asked for the value that would complete the sum (Lemoine and Viennot 2012). Threads run the same
search on one table, and each puts off the pieces that another is busy with.
"""

from grundy.engines.arrays import Array
from grundy.engines.boards.expansion import (
    BEGAN,
    CLEARED,
    CURSOR,
    DEFERRED,
    END,
    FIRST,
    HIGH,
    ITSELF,
    KNOWN,
    LISTED,
    LOW,
    NEXT_HIGH,
    NEXT_LOW,
    OPTION,
    PART,
    PARTS_END,
    PARTS_STOP,
    REFUTED,
    TARGET,
    WANTED,
    Stack,
    expand,
)
from grundy.engines.boards.pieces import Board
from grundy.engines.boards.transpositions import EXACT, REFUTABLE, Tables, known_of, store
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import bit_count, leading_zeros, observe, publish

ANY = -1  # a question that asks for the value itself
NO = -1  # the answer that a piece does not have the value asked for
RUNNING, SHORT_OF_ROOM = -2, -3

# A thread's counters.
DEPTH, EXPANDED, STORED = range(3)

_SHARED_FROM = 16  # the size of a piece that is worth keeping other threads off


@helper
def _answer(fact: int, wanted: int) -> int:
    if fact & EXACT:
        return fact ^ EXACT
    return NO if 0 <= wanted < REFUTABLE and fact >> wanted & 1 else RUNNING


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
    for column in range(OPTION):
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
def _is_ruled_out(option: Array, parts: Array, target: int) -> bool:
    """Whether an option of one unknown piece was listed as not having the value."""
    if option[PART] + 1 != option[PARTS_STOP]:
        return False
    return _answer(parts[option[PART], LISTED], target ^ option[KNOWN]) == NO


@helper
def _next_piece(frame: Array, options: Array, parts: Array) -> tuple[int, int]:
    """The piece to search if the current option fails, as most do."""
    for place in range(frame[CURSOR] + 1, frame[END]):
        option = options[place]
        if option[PART] < option[PARTS_STOP] and not _is_ruled_out(option, parts, frame[TARGET]):
            return parts[option[PART], LOW], parts[option[PART], HIGH]
    return 0, 0


@helper
def _busy_elsewhere(busy: Array, thread: int, depth: int, low: int, high: int) -> bool:
    for other in range(len(busy)):
        for level in range(max(0, depth - 2), min(depth + 3, busy.shape[1])):
            if other != thread and busy[other, level] == low ^ high:
                return True
    return False


@lean_kernel
def search(
    board: Board, tables: Tables, stack: Stack, busy: Array, thread: int, stop: Array, fuel: int
) -> int:
    """Work on the question of the first frame, for `fuel` expansions or until `stop[0]` is set.

    Returns the piece's value, NO, RUNNING or SHORT_OF_ROOM. `busy[thread, depth]` names the
    pieces that each thread is in.
    """
    frames, options, parts, _, counters = stack
    depth, shared = counters[DEPTH], len(busy) > 1
    for moves in stack.moves:
        # Moves that were made ahead name buckets, and the tables may since have moved.
        moves.progress[LOW] = moves.progress[HIGH] = 0
    halves = board.geometry.on_grid & board.geometry.takes_edges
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
                    fact = known_of(tables, low, high)
                    answer = _answer(fact, frames[level, WANTED])
                    if answer != RUNNING:
                        busy[thread, level:] = 0
                        depth, frame = level, frames[level]
                        break
            if answer == RUNNING:
                if not expand(frame, board, tables, stack):
                    counters[DEPTH] = depth
                    return SHORT_OF_ROOM
                if frame[WANTED] == ITSELF:
                    return NO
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
            if _is_ruled_out(option, parts, target):
                frame[CURSOR] += 1
                continue
            low, high, size, _ = parts[option[PART]]
            wanted = target ^ option[KNOWN] if option[PART] + 1 == option[PARTS_STOP] else ANY
            fact = known_of(tables, low, high)
            reply = _answer(fact, wanted)
            # A value is at most the length of the longest play.
            if reply == RUNNING and wanted > bit_count(low) + bit_count(high) >> halves:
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
            frames[depth, NEXT_LOW], frames[depth, NEXT_HIGH] = _next_piece(frame, options, parts)
            break
        if answer == RUNNING:
            continue
        fact = frame[REFUTED] if answer == NO else EXACT | answer
        effort = 64 - leading_zeros(counters[EXPANDED] - frame[BEGAN] + 1)
        counters[STORED + (answer == NO)] += store(tables, frame[LOW], frame[HIGH], fact, effort)
        if shared and busy[thread, depth]:
            busy[thread, depth] = 0
        if not depth:
            publish(stop, 0, 1)
            return answer
        depth -= 1
        _take_answer(frames[depth], options[frames[depth, CURSOR]], answer)
