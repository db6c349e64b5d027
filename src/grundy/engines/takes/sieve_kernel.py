"""Outcomes of taking listed amounts."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.searching import count_below
from grundy.engines.kernels.vectors import clear, peek


@helper
def _mark_sums(wins: Array, start: int, stop: int, outer: Array, inner: Array) -> int:
    """Mark each sum of a member of both ascending lists that falls in start..stop."""
    low = high = len(inner)
    marked = 0
    for first in outer:
        if len(inner) > 8 * len(outer):
            low, high = count_below(inner, start - first), count_below(inner, stop - first)
        while low and peek(inner, low - 1) >= start - first:
            low -= 1
        while high and peek(inner, high - 1) >= stop - first:
            high -= 1
        for index in range(low, high):
            wins[np.uint64(first + peek(inner, index))] = 1
        marked += 30 + high - low
    return marked


@lean_kernel
def sieve(
    wins: Array, start: int, stop: int, amounts: Array, losing: Array, found: int
) -> tuple[int, int]:
    """Set `wins` to 1 for each N-position in start..stop, a stretch that fits in the cache.

    `losing[:found]` are the P-positions so far. Returns their new number, and the marks made.
    """
    clear(wins[start:stop])
    usable = amounts[: count_below(amounts, stop)]
    outer, inner = (losing[:found], usable) if found < len(usable) else (usable, losing[:found])
    marked = _mark_sums(wins, start, stop, outer, inner)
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


def sieve_by_numpy(
    wins: Array, start: int, stop: int, amounts: Array, losing: Array, found: int
) -> tuple[int, int]:
    """The same as `sieve`, with nothing to compile."""
    wins[start:stop] = 0
    usable = amounts[: amounts.searchsorted(stop)]
    outer, inner = (losing[:found], usable) if found < len(usable) else (usable, losing[:found])
    lows, highs = inner.searchsorted(start - outer), inner.searchsorted(stop - outer)
    for first, low, high in zip(outer.tolist(), lows.tolist(), highs.tolist(), strict=True):
        wins[first + inner[low:high]] = 1
    marked = int((30 + highs - lows).sum())
    stretch = bytearray(wins[start:stop].data)
    marks, place = np.frombuffer(stretch, np.uint8), -1
    while (place := stretch.find(0, place + 1)) >= 0:
        losing[found], found = start + place, found + 1
        within = usable[: usable.searchsorted(len(stretch) - place)]
        marks[place:][within] = 1
        marked += len(within)
    wins[start:stop] = marks
    return found, marked
