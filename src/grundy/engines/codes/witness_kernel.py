"""Verify guessed values: every rare value below a heap's own must be among its options.

`rows[value]` is a bitmap of the recent heaps that have that value. Fixing the left part of a
split, one shifted OR of one row finds a witness for a value at LANES heaps at once. A plan lists
the most promising left parts for each value. Whatever the plan misses is settled by a scan, so
a poor plan costs time only. A batch of a plan is a shift of 0 to 7 bits, and then the offsets in
bytes of BATCH terms that share it.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from grundy.engines.arrays import Array
from grundy.engines.codes.scan import SCAN_BYTES, Moves, find_split, is_plain_option
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import (
    I8,
    I32,
    I64,
    Intrinsic,
    Site,
    Type,
    bit_count,
    intrinsic,
    peek,
    stack_words,
    trailing_zeros,
)

LANES = 512
WORDS = LANES // 64
BATCH = 16  # ORs between looks at what is left

# Rough costs in cycles, to decide when a scan is cheaper than more ORs.
_BATCH_COST = 50.0
_SCAN_COST = 40.0
_SCAN_STEP_COST = 7.0


class Witnesses(NamedTuple):
    rows: Array
    words: Array  # the same rows, as int64s
    plan: Array
    plan_starts: Array  # where each value's terms begin
    scan_costs: Array  # the running mean cost of a scan for each value


@intrinsic
def _strike(_: object, lanes: Type, rows: Type, plan: Type, at: Type, base: Type) -> Intrinsic:
    """Clear the lanes that BATCH terms of the plan find witnesses for, and count the rest."""

    def generate(site: Site) -> ir.Value:
        builder, arguments = site.builder, site.arguments
        lane_data, row_data, plan_data = (site.array(place).data for place in range(3))
        words = ir.VectorType(I64, WORDS)
        low, last = words(None), I8(0)
        for term in range(1, BATCH + 1):
            entry = builder.load(builder.gep(plan_data, [builder.add(arguments[3], I64(term))]))
            byte = builder.add(builder.sext(entry, I64), arguments[4])
            low = builder.or_(low, site.load(row_data, byte, words))
            following = builder.gep(row_data, [builder.add(byte, I64(LANES // 8))])
            last = builder.or_(last, builder.load(following))
        shift = builder.sext(builder.load(builder.gep(plan_data, [arguments[3]])), I64)
        order = ir.VectorType(I32, WORDS)(list(range(1, WORDS + 1)))
        high = builder.shuffle_vector(low, site.splat(builder.zext(last, I64), WORDS), order)
        found = site.call(f"llvm.fshr.v{WORDS}i64", words, high, low, site.splat(shift, WORDS))
        left = builder.and_(site.load(lane_data, I64(0), words), builder.not_(found))
        site.store(left, lane_data, I64(0))
        counts = site.call(f"llvm.ctpop.v{WORDS}i64", words, left)
        return site.call(f"llvm.vector.reduce.add.v{WORDS}i64", I64, counts)

    return types.int64(lanes, rows, plan, types.int64, types.int64), generate


@helper
def _cover(lanes: Array, value: int, base: int, index: Witnesses, gain: float) -> None:
    """Strike lanes off while that is cheaper than scanning those that it strikes."""
    rows, plan, plan_starts = index.rows, index.plan, index.plan_starts
    left = 0
    for word in range(WORDS):
        left += bit_count(lanes[word])
    credit = 2 * _BATCH_COST
    at, end = plan_starts[value], plan_starts[value + 1]
    while at < end and credit > 0 and left * gain > _BATCH_COST:
        before, left = left, _strike(lanes, rows, plan, at, base)
        credit = min(credit + (before - left) * gain, 2 * gain + 4 * _BATCH_COST) - _BATCH_COST
        at += BATCH + 1


@lean_kernel
def verify(
    values: Array,
    moves: Moves,
    index: Witnesses,
    origin: int,
    rare: Array,
    reach: int,
    start: int,
    stop: int,
    scan_costs: Array,
) -> int:
    """The first heap in start..stop that lacks a rare option below its value, or `stop`.

    `rare[parity of heap, value]` marks the rare values. `start - origin` is a multiple of 64.
    A scan tries only the splits whose larger part is within `reach` of the heap. `scan_costs` is
    room for a copy, as threads that wrote to the same costs would wait for each other's caches.
    """
    rows = index.words
    for value in range(len(rows)):
        scan_costs[value] = index.scan_costs[value]
    step = SCAN_BYTES // values.itemsize // len(moves.splits) + 1
    # The first heaps have small values, unlike the others, so they are tried last.
    skipped = min(min(start // 8, reach // 2), 1 << 14)
    higher, lanes = stack_words(WORDS), stack_words(WORDS)
    for first in range(start, stop, LANES):
        failed = stop
        for word in range(WORDS):
            count = min(max(stop - first - 64 * word, 0), 64)
            higher[word] = -1 if count == 64 else (1 << count) - 1
        for value in range(len(rows)):
            pattern = 0x5555555555555555 * rare[first & 1, value]
            pattern |= 0x5555555555555555 * rare[~first & 1, value] << 1
            any_higher = 0
            for word in range(WORDS):
                higher[word] &= ~rows[value, (first - origin >> 6) + word]
                lanes[word] = higher[word] & pattern
                any_higher |= higher[word]
            if not any_higher:
                break
            if not pattern:
                continue
            _cover(lanes, value, first - origin >> 3, index, scan_costs[value])
            for word in range(WORDS):
                while lanes[word]:
                    heap = first + 64 * word + trailing_zeros(lanes[word])
                    lanes[word] &= lanes[word] - 1
                    if heap < failed and not is_plain_option(values, heap, value, moves):
                        low, high = max(1, heap - reach), heap - skipped
                        depth = find_split(values, heap, value, moves, low, high)
                        if not depth:
                            depth = find_split(values, heap, value, moves, max(low, high), heap)
                        if depth:
                            cost = _SCAN_COST + _SCAN_STEP_COST * depth / step
                            scan_costs[value] += (cost - scan_costs[value]) / 16
                        else:
                            failed = heap
        if failed < stop:
            return failed
    for value in range(len(rows)):
        index.scan_costs[value] = scan_costs[value]
    return stop


@lean_kernel
def toggle(rows: Array, values: Array, start: int, stop: int, origin: int) -> None:
    """Flip each heap's bit in the row of its value, to add the heaps or to take them back."""
    for heap in range(start, stop):
        value, place = peek(values, heap), heap - origin
        if value < len(rows):
            rows[np.uint64(value), np.uint64(place >> 3)] ^= 1 << (place & 7)
