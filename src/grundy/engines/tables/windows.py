"""The mex of ranges of heaps that slide, in O(log n) a heap.

`counts[value]` is how many heaps inside the windows have each value. `full` is a binary tree over
the values, with its leaves from `len(counts)` on, that marks each node whose values are all in
use. These functions are compiled both by Numba and into users' rules, so they keep to integers,
arrays and loops, and call nothing.
"""

from typing import Any

from grundy.core.cells import WINS_AT_ONCE


def slide(
    cells: Any, counts: Any, full: Any, size: int, bounds: Any, window: int, start: int, stop: int
) -> bool:
    """Move a window to start..stop. False if it met a heap that it can't hold."""
    low, high = bounds[2 * window], bounds[2 * window + 1]
    apart = start >= high or stop <= low or start >= stop
    moved = True
    while True:
        if low == high and (apart or start >= stop):
            low, high, apart = start, start, False
        if apart or (low < start and low < high):
            heap, change = low, -1
        elif high > stop and low < high:
            heap, change = high - 1, -1
        elif high < stop:
            heap, change = high, 1
        elif low > start:
            heap, change = low - 1, 1
        else:
            break
        value = cells[heap]
        if value < 0 and value != WINS_AT_ONCE:
            moved = False
            break
        if heap == high or (change < 0 and heap != low):
            high += change
        else:
            low -= change
        if value >= 0:
            counts[value] += change
            node, used = size + value, counts[value] > 0
            while node and full[node] != used:
                full[node] = used
                used = used and full[node ^ 1] != 0
                node >>= 1
    bounds[2 * window], bounds[2 * window + 1] = low, high
    return moved


def next_free(full: Any, size: int, value: int) -> int:
    """The least value from `value` on that no window holds, or `size`."""
    if value >= size:
        return size
    node = size + value
    while full[node]:
        while node & 1:
            node >>= 1
        if not node:
            return size
        node += 1
    while node < size:
        node = 2 * node + full[2 * node]
    return node - size
