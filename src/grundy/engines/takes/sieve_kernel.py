"""Outcomes of taking listed amounts."""

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import peek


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
