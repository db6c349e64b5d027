"""Generate values on the assumption that no new rare value appears.

A common value can only come from a split with exactly one rare part, so the least common value
that those splits miss is the heap's value, provided that every smaller rare value is an option.
`witness_kernel` checks that afterwards. Common values are numbered 0, 1, 2... by dropping one bit,
which keeps both their order and their XOR; the number is called a rank.
"""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils

from grundy.core.arrays import Array
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import (
    I16,
    I32,
    I64,
    Intrinsic,
    Site,
    Type,
    intrinsic,
    observe,
    peek,
    prefetch,
    publish,
    trailing_zeros,
)

# Heaps whose splits with the rare heaps from BLOCK up are taken in one vector pass.
BLOCK = 32
# How many blocks a worker may be ahead, and the cache line that holds each one's tag.
SLOTS = 64
LINE = 8
FINISHED = 1 << 62


class Terms(NamedTuple):
    """The amounts that leave one heap and two, and the rare heaps below BLOCK and from it up."""

    takes: Array
    splits: Array
    near: Array
    near_ranks: Array
    far: Array
    far_ranks: Array


class Sharing(NamedTuple):
    """What the thread in `guess` and the workers in `mark_ahead` tell each other."""

    shares: Array  # where each thread's share of the far rare heaps ends
    progress: Array  # the block that `guess` has reached, or FINISHED
    tags: Array  # for each worker, a ring of the blocks that it has finished
    results: Array  # the marks of those blocks


@intrinsic
def _mark_far(
    _: object, ranks: Type, at: Type, heaps: Type, heap_ranks: Type, word: Type, marks: Type
) -> Intrinsic:
    """For BLOCK sums from `at`, OR into `marks` one 64-bit word of the ranks that splits reach."""

    def generate(site: Site) -> None:
        builder, arguments, count = site.builder, site.arguments, site.array(2).nitems
        rank_data, heap_data, heap_rank_data, mark_data = (site.array(n).data for n in (0, 2, 3, 5))
        # LLVM makes one instruction of a guarded shift only at a width that the CPU has.
        width = site.register_bits() // 32
        wide, words = ir.VectorType(I32, width), ir.VectorType(I64, width)
        pieces = {
            lane: [cgutils.alloca_once_value(builder, wide(None)) for _ in ("low", "high")]
            for lane in range(0, BLOCK, width)
        }
        base = builder.trunc(builder.shl(arguments[4], I64(6)), I32)
        one, half_bits = wide([1] * width), wide([32] * width)
        with cgutils.for_range(builder, count) as loop:
            at = builder.sub(arguments[1], builder.load(builder.gep(heap_data, [loop.index])))
            rank = builder.load(builder.gep(heap_rank_data, [loop.index]))
            rank = builder.xor(*(site.splat(part, width) for part in (rank, base)))
            for lane, halves in pieces.items():
                place = builder.add(at, I64(lane))
                others = site.load(rank_data, place, ir.VectorType(I16, width))
                bit = builder.xor(builder.zext(others, wide), rank)
                for half in halves:
                    inside = builder.icmp_unsigned("<", bit, half_bits)
                    mark = builder.select(inside, builder.shl(one, bit), wide(None))
                    builder.store(builder.or_(builder.load(half), mark), half)
                    bit = builder.xor(bit, half_bits)
        for lane, halves in pieces.items():
            low, high = (builder.zext(builder.load(half), words) for half in halves)
            found = builder.or_(low, builder.shl(high, words([32] * width)))
            found = builder.or_(found, site.load(mark_data, I64(lane), words))
            site.store(found, mark_data, I64(lane))

    return types.void(ranks, types.int64, heaps, heap_ranks, types.int64, marks), generate


@helper
def _least_rank_slowly(
    values: Array, heap: int, ranks: Array, origin: int, terms: Terms, rank_of: Array, seen: Array
) -> int:
    takes, splits, near, near_ranks, far, far_ranks = terms
    seen[:] = 0
    for take in takes:
        seen[rank_of[heap & 1, values[heap - take]]] = 1
    for take in splits:
        at = heap - take - origin
        for index in range(len(near)):
            seen[peek(ranks, at - near[index]) ^ near_ranks[index]] = 1
        for index in range(len(far)):
            seen[peek(ranks, at - far[index]) ^ far_ranks[index]] = 1
    rank = 0
    while rank < len(seen) // 2 and seen[rank]:
        rank += 1
    return rank


@helper
def _mark_block(ranks: Array, at: int, terms: Terms, low: int, high: int, marks: Array) -> None:
    for word in range(len(marks)):
        _mark_far(ranks, at, terms.far[low:high], terms.far_ranks[low:high], word, marks[word])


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
    marks[:] = 0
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


@kernel
def mark_ahead(
    start: int, ranks: Array, origin: int, terms: Terms, sharing: Sharing, worker: int
) -> None:
    """Work ahead of a running `guess` on one share of the far rare heaps, until it finishes."""
    shares, progress, tags, results = sharing
    splits, far = terms.splits, terms.far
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
            marks[:] = 0
            _mark_block(ranks, at, terms, low, high, marks)
            publish(tags[worker], block % SLOTS * LINE, block)
        block += block <= reached + lead


@helper
def _near_marks(ranks: Array, at: int, near: Array, near_ranks: Array, bit: Array) -> int:
    found = 0
    for index in range(len(near)):
        found |= peek(bit, peek(ranks, at - peek(near, index)) ^ peek(near_ranks, index))
    return int(found)


@kernel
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
) -> int:
    """Fill `values[start:stop]`, and return where it stopped: early if a value is too large.

    `ranks[heap - origin]` is each heap's rank, with one high bit alone for a rare heap.
    `rank_of` and `value_of` convert, with a row for each parity of the heap. The first
    few words of ranks are handled as bit masks, and the few heaps beyond them one by one.
    """
    takes, splits, near, near_ranks = terms.takes, terms.splits, terms.near, terms.near_ranks
    words, rank_count = sharing.results.shape[2], value_of.shape[1]
    bits = np.zeros((words, 2 * rank_count), np.int64)
    for rank in range(min(64 * words, rank_count)):
        bits[rank >> 6, rank] = 1 << (rank & 63)
    # Where the classes swap with the heap's parity, an odd take reaches a common value only
    # from a rare heap. None is guessed, so only the first few heaps need look.
    swapping = value_of[0, 0] != value_of[1, 0]
    alike = takes[takes % 2 == 0] if swapping else takes
    careful_until = start + (takes[-1] if len(alike) < len(takes) else 0)
    # The ranks that each recent sum splits into are shared by all the digits that split.
    least, lags = splits[0], splits[1:] - splits[0]
    spread, ring = splits[-1] - least, 1
    while ring <= spread:
        ring *= 2
    reached = np.zeros((words, ring), np.int64)
    marks = np.zeros((words, BLOCK), np.int64)
    seen = np.zeros(2 * rank_count, np.uint8)
    for first in range(start - spread, stop, BLOCK):
        block = (first - start + spread) // BLOCK
        _collect(ranks, first - least - origin, block, terms, sharing, marks)
        for heap in range(first, min(first + BLOCK, stop)):
            at, rank = heap - origin, 64 * words
            for word in range(words - 1, -1, -1):
                found = peek(marks, word * BLOCK + heap - first)
                found |= _near_marks(ranks, at - least, near, near_ranks, bits[word])
                if spread:
                    reached[np.uint64(word), np.uint64(heap & ring - 1)] = found
                    for index in range(len(lags)):
                        found |= peek(reached, word * ring + (heap - peek(lags, index) & ring - 1))
                for index in range(len(alike)):
                    found |= peek(bits[word], peek(ranks, at - peek(alike, index)))
                rank = rank if found == -1 else 64 * word + trailing_zeros(~found)
            if heap < careful_until or rank >= min(64 * words, rank_count):
                if heap < start:
                    continue
                rank = _least_rank_slowly(values, heap, ranks, origin, terms, rank_of, seen)
                if rank >= rank_count:
                    publish(sharing.progress, 0, FINISHED)
                    return heap
            ranks[np.uint64(at)] = rank
            values[np.uint64(heap)] = peek(value_of, (heap & 1) * rank_count + rank)
    publish(sharing.progress, 0, FINISHED)
    return stop
