"""Verify guessed values: every rare value below a heap's own must be among its options.

`rows[value]` is a bitmap of the recent heaps that have that value. Fixing the left part of a
split, one shifted OR of one row finds a witness for a value at LANES heaps at once. A plan lists
the most promising left parts for each value. Whatever the plan misses is settled by a scan, so
a poor plan costs time only.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from grundy.core.arrays import Array
from grundy.engines.codes.scan import SCAN_BYTES, Moves, find_split, is_plain_option
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import (
    I64,
    Intrinsic,
    Site,
    Type,
    bit_count,
    intrinsic,
    peek,
    trailing_zeros,
)

LANES = 512
WORDS = LANES // 64
BATCH = 16  # ORs between looks at what is left

# Rough costs in cycles, to decide when a scan is cheaper than more ORs.
_BATCH_COST = 90.0
_SCAN_COST = 40.0
_SCAN_STEP_COST = 7.0


class Witnesses(NamedTuple):
    rows: Array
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
        found = words(None)
        for term in range(BATCH):
            entry = builder.load(builder.gep(plan_data, [builder.add(arguments[3], I64(term))]))
            bit = builder.add(builder.sext(entry, I64), arguments[4])
            byte, shift = builder.lshr(bit, I64(3)), builder.and_(bit, I64(7))
            low = site.load(row_data, byte, words)
            high = site.load(row_data, builder.add(byte, I64(1)), words)
            low = builder.lshr(low, site.splat(shift, WORDS))
            high = builder.shl(high, site.splat(builder.sub(I64(8), shift), WORDS))
            found = builder.or_(found, builder.or_(low, high))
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
        at += BATCH


@kernel
def verify(
    values: Array,
    moves: Moves,
    index: Witnesses,
    origin: int,
    rare: Array,
    reach: int,
    start: int,
    stop: int,
) -> int:
    """The first heap in start..stop that lacks a rare option below its value, or `stop`.

    `rare[parity of heap, value]` marks the rare values. `start - origin` is a multiple of 64.
    A scan tries only the splits whose larger part is within `reach` of the heap.
    """
    # A copy, as threads that wrote to the same costs would wait for each other's caches.
    rows, scan_costs = index.rows.view(np.int64), index.scan_costs.copy()
    step = SCAN_BYTES // values.itemsize // len(moves.splits) + 1
    higher, lanes = np.empty(WORDS, np.int64), np.empty(WORDS, np.int64)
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
            _cover(lanes, value, first - origin, index, scan_costs[value])
            for word in range(WORDS):
                while lanes[word]:
                    heap = first + 64 * word + trailing_zeros(lanes[word])
                    lanes[word] &= lanes[word] - 1
                    if heap < failed and not is_plain_option(values, heap, value, moves):
                        depth = find_split(values, heap, value, moves, max(1, heap - reach), heap)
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


@kernel
def toggle(rows: Array, values: Array, start: int, stop: int, origin: int) -> None:
    """Flip each heap's bit in the row of its value, to add the heaps or to take them back."""
    for heap in range(start, stop):
        value, place = peek(values, heap), heap - origin
        if value < len(rows):
            rows[np.uint64(value), np.uint64(place >> 3)] ^= 1 << (place & 7)


@kernel
def make_plan(
    lefts: Array, moves: Moves, shares: Array, row_bits: int, longest: int, wanted: Array
) -> tuple[Array, Array]:
    """For each wanted value, left parts whose partner is frequent, as offsets into the rows.

    `lefts` are the values of the heaps that may be left parts, and `shares` the frequency of
    each value among recent heaps. Each value's terms fill whole batches.
    """
    takes, splits = moves.takes, moves.splits
    size = 1
    while size < len(shares):
        size *= 2
    starts = np.zeros(size + 2, np.int64)
    for left in range(1, len(lefts)):
        if lefts[left] < size:
            starts[lefts[left] + 2] += 1
    starts = np.cumsum(starts)
    by_value = np.empty(len(lefts), np.int32)
    for left in range(1, len(lefts)):
        if lefts[left] < size:
            by_value[starts[lefts[left] + 1]] = left
            starts[lefts[left] + 1] += 1
    partners = np.argsort(-shares)[: np.count_nonzero(shares)]
    plan = np.empty(np.count_nonzero(wanted) * (longest + 2 * BATCH), np.int32)
    plan_starts = np.zeros(len(shares) + 1, np.int64)
    at = 0
    for value in range(len(shares)):
        end = at + longest * wanted[value]
        for take in takes[: min(BATCH, end - at)]:
            plan[at] = value * row_bits - take
            at += 1
        taken, quota = 0, BATCH
        while at < end and taken < longest:
            for partner in partners:
                first = starts[value ^ partner] + taken
                for place in range(first, min(first + quota, starts[(value ^ partner) + 1])):
                    for take in splits:
                        if at < end:
                            plan[at] = partner * row_bits - by_value[place] - take
                            at += 1
                if at >= end:
                    break
            taken += quota
            quota *= 4
        while at % BATCH:
            plan[at] = plan[at - 1]
            at += 1
        plan_starts[value + 1] = at
    return plan, plan_starts
