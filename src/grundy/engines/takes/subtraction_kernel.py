"""Values of subtraction games."""

from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import peek
from grundy.engines.tables import windows

_slide = helper(windows.slide)
_next_free = helper(windows.next_free)


class Marks(NamedTuple):
    """Which values the options have. All but `stamps` are as `windows` describes them."""

    stamps: Array  # the latest heap from which a listed amount or a divisor reached each value
    counts: Array
    full: Array
    bounds: Array


class Divisors(NamedTuple):
    starts: Array  # where each heap's divisors begin
    amounts: Array


@kernel
def tabulate(
    values: Array,
    start: int,
    stop: int,
    listed: Array,
    spans: Array,
    divisor_lists: Divisors,
    marks: Marks,
    fuel: int,
) -> tuple[int, int, int]:
    """Fill heaps from `start` until `stop`, the end of the fuel, or a value that is too large.

    `spans[heap - start]` has the start and stop of each range of options. Returns where it
    stopped, the value that was too large or 0, and the fuel used.
    """
    stamps, counts, full, bounds = marks
    divisor_starts, divisors = divisor_lists
    size, usable, used = len(counts), int(np.searchsorted(listed, start)), 0
    for heap in range(start, stop):
        while usable < len(listed) and listed[usable] <= heap:
            usable += 1
        for index in range(usable):
            stamps[np.uint64(peek(values, heap - peek(listed, index)))] = heap
        used += 8 + usable
        if len(divisors):
            for index in range(divisor_starts[heap - start], divisor_starts[heap - start + 1]):
                stamps[np.uint64(peek(values, heap - divisors[index]))] = heap
            used += 100
        for window in range(spans.shape[1]):
            low, high = spans[heap - start, window]
            moves = abs(low - bounds[2 * window]) + abs(high - bounds[2 * window + 1])
            held = max(0, high - low) + bounds[2 * window + 1] - bounds[2 * window]
            used += 60 + 10 * min(moves, held)
            _slide(values, counts, full, size, bounds, window, low, high)
        value = _next_free(full, size, 0) if spans.shape[1] else 0
        while value < size and stamps[value] == heap:
            value = _next_free(full, size, value + 1) if spans.shape[1] else value + 1
        if value == size or value >> 8 * values.itemsize:
            return heap, value, used
        values[heap] = value
        if used > fuel:
            return heap + 1, 0, used
    return stop, 0, used


@kernel
def list_divisors(start: int, stop: int, whole_heap: bool) -> tuple[Array, Array]:
    """The divisors of each heap in start..stop, as offsets into one array."""
    ends = np.zeros(stop - start + 2, np.int64)
    divisors = np.empty(0, np.int64)
    for filling in range(2):
        small = 1
        while small * small < stop:
            for heap in range(max(small, (start + small - 1) // small) * small, stop, small):
                for divisor in (small, heap // small):
                    if divisor < heap or whole_heap:
                        if filling:
                            divisors[ends[heap - start + 1]] = divisor
                        ends[heap - start + 2 - filling] += 1
            small += 1
        if not filling:
            ends = np.cumsum(ends)
            divisors = np.empty(ends[-1], np.int64)
    return ends, divisors
