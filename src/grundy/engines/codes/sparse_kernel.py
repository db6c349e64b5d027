"""Generate values on the assumption that no new rare value appears.

A common value can only come from a split with exactly one rare part, so the least common value
that those splits miss is the heap's value, provided that every smaller rare value is an option.
`witness_kernel` checks that afterwards. Common values are numbered 0, 1, 2... by dropping one bit,
which keeps both their order and their XOR; the number is called a rank.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.lanes import LANES, first_lane, joined, later_lanes, no_lanes, put
from grundy.engines.kernels.vectors import (
    I16,
    I32,
    I64,
    Intrinsic,
    Site,
    Type,
    clear,
    intrinsic,
    observe,
    peek,
    prefetch,
    publish,
    trailing_zeros,
)

# Heaps whose splits with the rare heaps from BLOCK up are taken in one vector pass.
BLOCK = LANES
PUSH_ROW = BLOCK + 8
# How many blocks a worker may be ahead, and the cache line that holds each one's tag.
SLOTS = 64
LINE = 8
FINISHED = 1 << 62


# The marks that the heaps so far give the next ones. The first two can't wait for a vector.
Pending = tuple[int, int, object]


class Lags(NamedTuple):
    """Moves that leave a heap some way back, each with the rank of the rare heap beside that."""

    lags: Array
    ranks: Array


class Terms(NamedTuple):
    takes: Array  # the amounts that leave one heap
    splits: Array  # and those that leave two
    # The moves that leave no rare heap or one below BLOCK: those within BLOCK, and the others.
    near: Lags
    middle: Lags
    # The rare heaps from BLOCK up, whose marks all the amounts that split can share.
    far: Lags
    # For each rank, a row of the first 64 ranks that `near` reaches from it: at lags 3 and on,
    # then from BLOCK at lags 1 and 2.
    pushes: Array
    # How many ranks are handled as bit masks: a multiple of 32.
    masked: int


class Sharing(NamedTuple):
    """What the thread in `guess` and the workers in `mark_ahead` tell each other."""

    shares: Array  # where each thread's share of the far rare heaps ends
    progress: Array  # the block that `guess` has reached, or FINISHED
    tags: Array  # for each worker, a ring of the blocks that it has finished
    results: Array  # the marks of those blocks


class Room(NamedTuple):
    """What `guess` works in, all zero at first. The marks have a row for each word of ranks."""

    # The far marks of the latest sums, which begin with the last few of the block before.
    shared: Array
    marks: Array
    seen: Array  # two bytes for each rank


def _one_hot(site: Site, places: ir.Value) -> ir.Value:
    """1 << place in each lane, or 0 where that does not fit."""
    vector, builder = places.type, site.builder
    ones = vector([1] * vector.count)
    # In a loop, LLVM does not always make its one instruction of the guarded shift.
    if site.register_bits() == 512:
        return site.call("llvm.x86.avx512.psllv.w.512", vector, ones, places)
    if site.has_feature("avx2"):
        return site.call("llvm.x86.avx2.psllv.d.256", vector, ones, places)
    inside = builder.icmp_unsigned("<", places, vector([vector.element.width] * vector.count))
    return builder.select(inside, builder.shl(ones, places), vector(None))


def _write_marking(bits: int, site: Site) -> None:
    builder, arguments, count = site.builder, site.arguments, site.array(2).nitems
    rank_data, lag_data, rare_data, mark_data = (site.array(n).data for n in (0, 2, 3, 5))
    element = I16 if site.register_bits() == 512 else I32
    size, width = element.width, site.register_bits() // element.width
    vector, words = ir.VectorType(element, width), ir.VectorType(I64, width)
    base = site.splat(builder.trunc(arguments[4], element), width)
    firsts = [builder.xor(base, vector([first] * width)) for first in range(0, bits, size)]
    pieces = {
        lane: [cgutils.alloca_once_value(builder, vector(None)) for _ in firsts]
        for lane in range(0, BLOCK, width)
    }

    def reached(index: ir.Value, lane: int) -> list[ir.Value]:
        at = builder.sub(arguments[1], builder.load(builder.gep(lag_data, [index])))
        rank = builder.load(builder.gep(rare_data, [index]))
        others = site.load(rank_data, builder.add(at, I64(lane)), ir.VectorType(I16, width))
        if element is I32:
            rank, others = builder.zext(rank, I32), builder.zext(others, vector)
        ranks = builder.xor(others, site.splat(rank, width))
        return [_one_hot(site, builder.xor(ranks, first)) for first in firsts]

    # Two at a time, for an OR of three operands. An odd one is taken twice.
    last = builder.sub(count, I64(1))
    with cgutils.for_range_slice(builder, I64(0), count, I64(2)) as (index, _):
        other = site.call("llvm.smin.i64", I64, builder.add(index, I64(1)), last)
        for lane, sums in pieces.items():
            for total, *both in zip(sums, reached(index, lane), reached(other, lane), strict=True):
                builder.store(builder.or_(builder.load(total), builder.or_(*both)), total)
    for lane, sums in pieces.items():
        found = site.load(mark_data, I64(lane), words)
        for place, total in enumerate(sums):
            wide = builder.zext(builder.load(total), words)
            found = builder.or_(found, builder.shl(wide, words([place * size] * width)))
        site.store(found, mark_data, I64(lane))


def _marker(bits: int) -> Callable[..., None]:
    @intrinsic
    def mark(
        _: object, ranks: Type, at: Type, lags: Type, rare: Type, base: Type, marks: Type
    ) -> Intrinsic:
        """For BLOCK heaps from `at`, OR into `marks` which `bits` ranks from `base` are reached."""
        signature = types.void(ranks, types.int64, lags, rare, types.int64, marks)
        return signature, partial(_write_marking, bits)

    return mark


_mark_word, _mark_half = _marker(64), _marker(32)


@helper
def _least_rank_slowly(
    values: Array, heap: int, ranks: Array, at: int, terms: Terms, rank_of: Array, seen: Array
) -> int:
    """A take from a rare heap may reach a common value too, if it changes the heap's parity."""
    clear(seen)
    for take in terms.takes:
        if peek(ranks, at - take) == len(seen) // 2:
            seen[rank_of[heap & 1, values[heap - take]]] = 1
    for lags, rare in terms.near, terms.middle:
        for index in range(len(lags)):
            seen[np.uint64(peek(ranks, at - peek(lags, index)) ^ peek(rare, index))] = 1
    lags, rare = terms.far
    for take in terms.splits:
        for index in range(len(lags)):
            seen[np.uint64(peek(ranks, at - take - peek(lags, index)) ^ peek(rare, index))] = 1
    rank = 0
    while rank < len(seen) // 2 and seen[rank]:
        rank += 1
    return rank


@helper
def _mark(ranks: Array, at: int, lags: Array, rare: Array, masked: int, marks: Array) -> None:
    for word in range(len(marks)):
        if masked - 64 * word > 32:
            _mark_word(ranks, at, lags, rare, 64 * word, marks[word])
        else:
            _mark_half(ranks, at, lags, rare, 64 * word, marks[word])


@helper
def _mark_block(ranks: Array, at: int, terms: Terms, low: int, high: int, marks: Array) -> None:
    _mark(ranks, at, terms.far.lags[low:high], terms.far.ranks[low:high], terms.masked, marks)


@helper
def _collect(
    ranks: Array, at: int, block: int, terms: Terms, sharing: Sharing, marks: Array
) -> None:
    """Mark this thread's share of the far rare heaps, and add the workers' shares.

    A worker that is late is not waited for long: its share is done here instead.
    """
    shares, progress, tags, results = sharing
    slot = block % SLOTS
    if len(tags) and not block % 4:
        publish(progress, 0, block)
    for worker in range(len(tags)):
        prefetch(tags[worker], slot * LINE)
        for place in range(0, marks.size, LINE):
            prefetch(results[worker, slot], place)
    clear(marks)
    _mark_block(ranks, at, terms, 0, shares[0], marks)
    for worker in range(len(tags)):
        low, high = shares[worker], shares[worker + 1]
        patience = 8 * (high - low) * len(marks)
        while patience and observe(tags[worker], slot * LINE) != block:
            patience -= 1
        if not patience:
            _mark_block(ranks, at, terms, low, high, marks)
            continue
        for word in range(len(marks)):
            for lane in range(BLOCK):
                marks[word, lane] |= results[worker, slot, word, lane]


@lean_kernel
def mark_ahead(
    start: int, ranks: Array, origin: int, terms: Terms, sharing: Sharing, worker: int
) -> None:
    """Work ahead of a running `guess` on one share of the far rare heaps, until it finishes."""
    shares, progress, tags, results = sharing
    splits, far = terms.splits, terms.far.lags
    low, high = shares[worker], shares[worker + 1]
    lead = min(far[low] // BLOCK, SLOTS) - 1
    block = reached = 0
    while True:
        if block > reached + lead or not block % 4:
            reached = observe(progress, 0)
            if reached == FINISHED:
                return
            block = max(block, reached)
        at = start - splits[-1] + block * BLOCK - origin
        if block <= reached + lead and at + BLOCK - far[low] <= len(ranks):
            marks = results[worker, block % SLOTS]
            clear(marks)
            _mark_block(ranks, at, terms, low, high, marks)
            publish(tags[worker], block % SLOTS * LINE, block)
        block += block <= reached + lead


@helper
def _later_rank(ranks: Array, at: int, near: Lags, marks: Array, lane: int) -> int:
    """The least rank from 64 that neither the marks nor the near moves reach."""
    for word in range(1, len(marks)):
        found = peek(marks, word * BLOCK + lane)
        for index in range(len(near.lags)):
            bit = peek(ranks, at - peek(near.lags, index)) ^ peek(near.ranks, index)
            found |= (bit >> 6 == word) << (bit & 63)
        if found != -1:
            return int(64 * word + trailing_zeros(~found))
    return 64 * len(marks)


@helper
def _pushed(pending: Pending, pushes: Array, rank: int) -> Pending:
    _, second, rest = pending
    row = rank * PUSH_ROW
    return (
        second | peek(pushes, row + BLOCK),
        first_lane(rest) | peek(pushes, row + BLOCK + 1),
        joined(later_lanes(rest), pushes, row),
    )


@lean_kernel
def guess(
    values: Array,
    start: int,
    stop: int,
    ranks: Array,
    origin: int,
    terms: Terms,
    rank_of: Array,
    value_of: Array,
    sharing: Sharing,
    room: Room,
) -> int:
    """Fill `values[start:stop]`, and return where it stopped: early if a value is too large.

    `ranks[heap - origin]` is each heap's rank, with one high bit alone for a rare heap.
    `rank_of` and `value_of` convert, with a row for each parity of the heap.
    """
    splits, pushes, middle = terms.splits, terms.pushes, terms.middle
    rank_count = value_of.shape[1]
    usual = min(terms.masked, rank_count)
    quick = min(usual, 64)
    # Where the classes swap with the heap's parity, an odd take reaches a common value only
    # from a rare heap. None is guessed, so only the first few heaps need look.
    careful_until = start + (terms.takes[-1] if len(terms.takes) else 0)
    spread = splits[-1] - splits[0]
    shared, marks, seen = room
    words, span = shared.shape
    pending = 0, 0, no_lanes()
    first = start - spread - 2 * BLOCK
    while first < stop:
        if first >= start - spread:
            block = (first - start + spread) // BLOCK
            _collect(ranks, first - splits[0] - origin, block, terms, sharing, marks)
            for word in range(words if spread else 0):
                for place in range(spread):
                    shared[word, place] = peek(shared, word * span + place + BLOCK)
                put(joined(no_lanes(), marks, word * BLOCK), shared, word * span + spread)
                either = no_lanes()
                for take in splits:
                    either = joined(either, shared, word * span + splits[-1] - take)
                put(either, marks, word * BLOCK)
            if len(middle.lags):
                _mark(ranks, first - origin, middle.lags, middle.ranks, terms.masked, marks)
        heap, end = first, min(first + BLOCK, stop)
        while heap < end:
            at = heap - origin
            rank = trailing_zeros(~(pending[0] | peek(marks, heap - first)))
            if heap < start:
                rank = peek(ranks, at)
            else:
                if rank == 64:
                    rank = _later_rank(ranks, at, terms.near, marks, heap - first)
                if rank >= usual or heap < careful_until:
                    rank = _least_rank_slowly(values, heap, ranks, at, terms, rank_of, seen)
                if rank >= rank_count:
                    stop = end = heap
                    break
            # The usual heaps get a loop of their own, which keeps to registers.
            last = end if heap >= careful_until else heap + 1
            while True:
                ranks[np.uint64(heap - origin)] = rank
                pending = _pushed(pending, pushes, rank)
                heap += 1
                if heap == last:
                    break
                rank = trailing_zeros(~(pending[0] | peek(marks, heap - first)))
                if rank >= quick:
                    break
        for heap in range(max(first, start), end):
            rank = peek(ranks, heap - origin)
            values[np.uint64(heap)] = peek(value_of, (heap & 1) * rank_count + rank)
        first += BLOCK
    publish(sharing.progress, 0, FINISHED)
    return stop
