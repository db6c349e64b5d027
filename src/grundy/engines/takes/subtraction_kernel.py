"""Values of subtraction games."""

from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.searching import count_below
from grundy.engines.kernels.vectors import peek
from grundy.engines.tables import windows

_HEAP_FUEL, _DIVISORS_FUEL, _SPAN_FUEL, _SLIDE_FUEL = 8, 100, 60, 10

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


@lean_kernel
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

    `spans[heap - start + 1]` has the start and stop of each range of options. Returns where it
    stopped, the value that was too large or 0, and the fuel used, which is as `fuel_for` says.
    """
    stamps, counts, full, bounds = marks
    divisor_starts, divisors = divisor_lists
    size, usable, used = len(counts), count_below(listed, start), 0
    for heap in range(start, stop):
        while usable < len(listed) and listed[usable] <= heap:
            usable += 1
        for index in range(usable):
            stamps[np.uint64(peek(values, heap - peek(listed, index)))] = heap
        cost = _HEAP_FUEL + usable
        if len(divisor_starts):
            for index in range(divisor_starts[heap - start], divisor_starts[heap - start + 1]):
                stamps[np.uint64(peek(values, heap - divisors[index]))] = heap
            cost += _DIVISORS_FUEL
        for window in range(spans.shape[1]):
            row = heap - start
            old_low, old_high = spans[row, window, 0], spans[row, window, 1]
            low, high = spans[row + 1, window, 0], spans[row + 1, window, 1]
            moves = abs(low - old_low) + abs(high - old_high)
            held = max(0, high - low) + max(0, old_high - old_low)
            cost += _SPAN_FUEL + _SLIDE_FUEL * min(moves, held)
            _slide(values, counts, full, size, bounds, window, low, high)
        value = _next_free(full, size, 0) if spans.shape[1] else 0
        while value < size and stamps[value] == heap:
            value = _next_free(full, size, value + 1) if spans.shape[1] else value + 1
        if value == size or value >> 8 * values.itemsize:
            return heap, value, used
        values[heap] = value
        used += cost
        if used > fuel:
            return heap + 1, 0, used
    return stop, 0, used


def fuel_for(start: int, stop: int, listed: Array, spans: Array, divisors: bool) -> int:
    """What `tabulate` uses for those heaps."""
    moves = np.abs(np.diff(spans, axis=0)).sum(axis=2)
    lengths = np.maximum(0, spans[..., 1] - spans[..., 0])
    slides = np.minimum(moves, lengths[1:] + lengths[:-1])
    each: int = _HEAP_FUEL + _DIVISORS_FUEL * divisors + _SPAN_FUEL * spans.shape[1]
    options = option_count(start, stop, listed) + _SLIDE_FUEL * int(slides.sum())
    return each * (stop - start) + options


def option_count(start: int, stop: int, listed: Array) -> int:
    return int((stop - listed.clip(start, stop)).sum())


@lean_kernel
def _place_divisors(start: int, stop: int, whole_heap: bool, ends: Array, divisors: Array) -> None:
    """Move each heap's end on for each divisor. With no room for them, they are only counted."""
    small = 1
    while small * small < stop:
        for heap in range(max(small, (start + small - 1) // small) * small, stop, small):
            for divisor in (small, heap // small):
                if divisor < heap or whole_heap:
                    if len(divisors):
                        divisors[ends[heap - start]] = divisor
                    ends[heap - start] += 1
        small += 1


def list_divisors(start: int, stop: int, whole_heap: bool) -> Divisors:
    """The divisors of each heap in start..stop."""
    ends = np.zeros(stop - start + 2, np.int64)
    _place_divisors(start, stop, whole_heap, ends[2:], ends[:0])
    ends = np.cumsum(ends)
    divisors = np.empty(ends[-1], np.int64)
    _place_divisors(start, stop, whole_heap, ends[1:], divisors)
    return Divisors(ends, divisors)
