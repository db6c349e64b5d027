"""Find where a stream's window recurs, and from that its least period and preperiod.

Each window decides all the guesses after it. Saved windows lie an interval apart, so once the
values repeat, any run of windows that is an interval long holds a copy of a saved one.
"""

from bisect import bisect_left

import numpy as np

from grundy.core.factors import factorise
from grundy.engines.arrays import Array
from grundy.engines.codes.replay import Replay

_BASE = 0x9E3779B97F4A7C15
_HASHED_AT_ONCE = 1 << 17


def find_repeat(values: Replay, stop: int) -> tuple[int, int] | None:
    """An earlier heap and a later one up to `stop`, both even, that have the same window."""
    width, windows = values.width, values.windows
    step = min(max(_HASHED_AT_ONCE, width), values.interval)
    powers, inverses = (_powers(base, step + width) for base in (_BASE, pow(_BASE, -1, 1 << 64)))
    rows = max(1, _HASHED_AT_ONCE // width)
    saved = np.concatenate(
        [windows[at : at + rows] @ powers[:width] for at in range(0, len(windows), rows)]
    )
    stop &= ~1
    for first in range(max(len(values.head), stop - values.interval), stop, step):
        cells = values.read(first + 2 - width, min(first + step, stop))
        sums = np.cumsum(np.append(np.uint64(0), cells * powers[: len(cells)]))
        hashes = (sums[width::2] - sums[:-width:2]) * inverses[: len(sums) - width : 2]
        for place in np.flatnonzero(np.isin(hashes, saved)).tolist():
            later = first + 2 + 2 * place
            for window in np.flatnonzero(saved == hashes[place]).tolist():
                earlier = values.heap_after(window)
                if earlier < later and _agree(values, earlier, later - earlier):
                    return earlier, later
        values.budget.check()
    return None


def least_period(values: Replay, earlier: int, later: int) -> tuple[int, int]:
    """The least preperiod and period, given two heaps with the same window."""
    period = later - earlier
    for prime in factorise(period):
        while period % prime == 0 and _agree(values, earlier, period // prime):
            period //= prime
    held = len(values.head)
    start = held + bisect_left(range(held, earlier), True, key=lambda n: _agree(values, n, period))
    if start > held:
        return start - values.width, period
    (differing,) = np.nonzero(values.head != values.read(period, period + held))
    return int(differing.max(initial=-1)) + 1, period


def _agree(values: Replay, heap: int, shift: int) -> bool:
    here, there = (values.read(end - values.width, end) for end in (heap, heap + shift))
    return np.array_equal(here, there)


def _powers(base: int, count: int) -> Array:
    """Modulo 2^64."""
    powers = np.full(count, base, np.uint64)
    powers[0] = 1
    return np.cumprod(powers)
