"""Values and outcomes of subtraction games."""

from typing import Any

import numpy as np

from grundy.engines.kernels.jit import Array, helper, kernel
from grundy.engines.kernels.vectors import peek
from grundy.engines.tables import windows

_slide = helper(windows.slide)
_next_free = helper(windows.next_free)


@kernel
def tabulate(
    values: Array,
    start: int,
    stop: int,
    listed: Array,
    spans: Array,
    divisor_lists: Any,
    state: Any,
    fuel: int,
) -> tuple[int, int, int]:
    """Fill heaps from `start` until `stop`, the end of the fuel, or a value that is too large.

    `spans[heap - start]` has the start and stop of each range of options. Returns where it
    stopped, the value that was too large or 0, and the fuel used.
    """
    stamps, counts, full, bounds = state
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


@helper
def _mark_sums(wins: Array, start: int, stop: int, outer: Array, inner: Array) -> int:
    """Mark each sum of a member of both ascending lists that falls in start..stop."""
    low = high = len(inner)
    marked = 0
    for first in outer:
        if len(inner) > 8 * len(outer):
            low, high = (
                int(np.searchsorted(inner, start - first)),
                int(np.searchsorted(inner, stop - first)),
            )
        while low and peek(inner, low - 1) >= start - first:
            low -= 1
        while high and peek(inner, high - 1) >= stop - first:
            high -= 1
        for index in range(low, high):
            wins[np.uint64(first + peek(inner, index))] = 1
        marked += 30 + high - low
    return marked


@kernel
def sieve(
    wins: Array, start: int, stop: int, amounts: Array, losing: Array, found: int
) -> tuple[int, int]:
    """Set `wins` to 1 for each N-position in start..stop, a stretch that fits in the cache.

    `losing[:found]` are the P-positions so far. Returns their new number, and the marks made.
    """
    wins[start:stop] = 0
    usable = amounts[: np.searchsorted(amounts, stop)]
    if found < len(usable):
        marked = _mark_sums(wins, start, stop, losing[:found], usable)
    else:
        marked = _mark_sums(wins, start, stop, usable, losing[:found])
    for heap in range(start, stop):
        if not wins[heap]:
            losing[found] = heap
            found += 1
            for amount in usable:
                if heap + amount >= stop:
                    break
                wins[heap + amount] = 1
                marked += 1
    return found, marked
