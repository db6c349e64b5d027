"""Find the period that a sequence ends in, in linear time and no extra memory."""

from array import array
from operator import sub
from typing import Any

from grundy.core.period import Period
from grundy.engines.tables.table import Table

# Preparing a long needle costs more than the search, so its last bytes go first, a few times.
_PROBE = 4096
_PROBES = 4


def repeating_tail(
    buffer: bytes | bytearray, width: int, count: int, tail: int, first: int = 0
) -> tuple[int, int] | None:
    """The least preperiod and period under which items `tail` to `count` repeat earlier ones.

    Items are `width` bytes long. The earlier copy must start at item `first` or later.
    """
    if not first < tail < count:
        return None
    view, start, end = memoryview(buffer), tail * width, count * width
    needle = view[start:end]
    earliest = _find_aligned(buffer, needle, first * width, end, width)
    if earliest == start:
        return None
    period = _find_aligned(buffer, needle, earliest + width, end, width) - earliest
    # Bisect for where the period begins, comparing each byte about once.
    low, high = 0, earliest
    while low < high:
        middle = max(low, high - max(width, (high - low) // width // 2 * width))
        if buffer.startswith(view[middle:high], middle + period):
            high = middle
        else:
            low = middle + width
    return low // width, period // width


def _find_aligned(buffer: bytes | bytearray, needle: Any, start: int, end: int, width: int) -> int:
    """The first place of a needle that is known to be there."""
    probe = needle[-_PROBE:]
    before = len(needle) - len(probe)
    for _ in range(_PROBES):
        start = buffer.find(probe, start + before, end) - before
        if start % width == 0 and buffer.startswith(needle, start):
            return start
        start += 1
    found = buffer.find(needle, start, end)
    while found % width:
        found = buffer.find(needle, found + 1, end)
    return found


def window_period(table: Table, parts: int, longest_take: int) -> tuple[Period, int] | None:
    """The period that the Guy-Smith window proves, and the last heap of that window.

    If no move takes more than t tokens or leaves more than k heaps, and g(n + p) = g(n) for
    n0 <= n < k n0 + (k - 1) p + t with n0 >= 1, then it holds for every n >= n0.
    """
    longest_take = max(longest_take, parts == 1)
    tail = (table.size - longest_take) // parts
    found = repeating_tail(table.buffer, table.width, table.size, tail, first=1)
    if found is None:
        return None
    preperiod, length = found
    last = parts * (max(preperiod, 1) + length) + longest_take - 1
    return Period(table.cells, preperiod, length), last


def rising_period(table: Table, tail: int) -> Period | None:
    """The period and saltus that the table seems to follow from `tail` on. Not a proof."""
    cells = table.cells[: table.size]
    steps = array("q", map(sub, cells[1:], cells[:-1]))
    found = repeating_tail(steps.tobytes(), steps.itemsize, len(steps), tail)
    if found is None:
        return None
    preperiod, length = found
    return Period(table.cells, preperiod, length, cells[preperiod + length] - cells[preperiod])
