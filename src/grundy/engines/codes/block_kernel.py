"""Exact values, a block of heaps at a time, where no mask keeps the rare heaps few.

The values that a heap reaches by only a few splits mostly owe them to the same few unusual
heaps. Those are learnt from samples and tried first; a scan decides whatever they leave open.
"""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.codes.scan import Moves, find_split, is_plain_option, scan
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.searching import count_below
from grundy.engines.kernels.vectors import clear, peek, stack_words

GROUP = 8  # heaps that share each load of a useful heap
_TILE_BYTES = 8192  # left parts that a group scans together, while they are in the fastest cache


@helper
def _mark(
    values: Array, known: int, total: int, useful: Array, useful_values: Array, marks: Array
) -> None:
    for index in range(count_below(useful, total + GROUP - known), count_below(useful, total)):
        others, value = values[total - peek(useful, index) :], peek(useful_values, index)
        for lane in range(GROUP):
            marks[np.uint64((others[lane] ^ value) * GROUP + lane)] = 1


@helper
def _unmarked(marks: Array, lane: int, value: int) -> int:
    while peek(marks, value * GROUP + lane):
        value += 1
    return value


@helper
def _in_tile(values: Array, known: int, heap: int, value: int, moves: Moves, left: int) -> bool:
    splits, unequal = moves.splits, moves.unequal
    for index in range(0 if value >> 8 * values.itemsize else len(splits)):
        total = heap - splits[index]
        last = min(left + _TILE_BYTES // values.itemsize - 1, total - unequal[index] >> 1)
        if scan(values, total, max(left, total - known + 1), last, value):
            return True
    return False


@lean_kernel
def bound(
    values: Array,
    known: int,
    first: int,
    moves: Moves,
    useful: Array,
    useful_values: Array,
    seen: Array,
    floors: Array,
) -> int:
    """Bound heaps from `first` from below, by their splits into heaps below `known`.

    `seen[group, value * GROUP + lane]` gets the values found, and `floors` each heap's least
    value that those splits miss. Returns about how many splits the successful scans read.
    """
    splits, tile = moves.splits, _TILE_BYTES // values.itemsize
    clean = stack_words(GROUP)  # tiles in a row without each lane's value
    scanned = unequal = 0
    for flag in moves.unequal:
        unequal |= flag
    for start in range(0, len(floors), GROUP):
        marks, lanes = seen[start // GROUP], min(GROUP, len(floors) - start)
        clear(marks)
        for take in splits:
            _mark(values, known, first + start - take, useful, useful_values, marks)
        for lane in range(lanes):
            if unequal:
                marks[lane] = 0  # it may have come from two equal halves
            floors[start + lane], clean[lane] = _unmarked(marks, lane, 0), 0
        half = (first + start + GROUP) // 2
        tiles, turn, open_lanes = half // tile + 1, 0, lanes
        while open_lanes:
            left = 1 + turn % tiles * tile
            turn += 1
            for lane in range(lanes):
                if clean[lane] == tiles:
                    continue
                heap, value = first + start + lane, floors[start + lane]
                while _in_tile(values, known, heap, value, moves, left):
                    scanned += (clean[lane] * tile + min(tile, half) // 4) * len(splits)
                    value, clean[lane] = _unmarked(marks, lane, value + 1), 0
                floors[start + lane] = value
                clean[lane] += 1
                open_lanes -= clean[lane] == tiles
    return scanned


@lean_kernel
def finish(
    values: Array, known: int, first: int, start: int, moves: Moves, seen: Array, floors: Array
) -> tuple[int, int]:
    """Finish in order, from `start`, what `bound` began.

    Returns where it stopped, which is early at a value too large for the table's type, and the
    largest value that it met.
    """
    largest = 0
    for heap in range(start, first + len(floors)):
        lane = heap - first
        value, least_part = floors[lane], known
        while (
            (value * GROUP < seen.shape[1] and seen[lane // GROUP, value * GROUP + lane % GROUP])
            or is_plain_option(values, heap, value, moves)
            or find_split(values, heap, value, moves, least_part, heap)
        ):
            value, least_part = value + 1, 1
        largest = max(largest, value)
        if value >> 8 * values.itemsize:
            return heap, largest
        values[heap] = value
    return first + len(floors), largest


@lean_kernel
def score_parts(
    values: Array,
    start: int,
    stop: int,
    splits: Array,
    counts: Array,
    weights: Array,
    scores: Array,
) -> None:
    """Add to the score of each part of finished heaps' splits, the more the scarcer its value.

    `counts` and `weights` are room for each value.
    """
    for heap in range(start, stop):
        clear(counts)
        clear(weights)
        for take in splits:
            for left in range(1, (heap - take) // 2 + 1):
                counts[np.uint64(peek(values, left) ^ peek(values, heap - take - left))] += 1
        for value in range(min(len(counts), peek(values, heap))):
            weights[value] = 1 / ((counts[value] + 1.0) * (counts[value] + 1.0))
        for take in splits:
            for left in range(1, min((heap - take) // 2 + 1, len(scores))):
                right = heap - take - left
                weight = weights[np.uint64(peek(values, left) ^ peek(values, right))]
                scores[np.uint64(left)] += weight
                if right < len(scores):
                    scores[np.uint64(right)] += weight
