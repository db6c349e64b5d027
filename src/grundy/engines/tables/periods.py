"""Find the period that a sequence ends in, in about linear time and no extra memory."""

from array import array
from collections.abc import Callable
from operator import sub

from grundy.core.period import Period
from grundy.engines.tables.store import Buffer
from grundy.engines.tables.table import Table

_PROBES = 4
_COMPARED_AT_ONCE = 1 << 16  # bytes, which are copied to be compared
_SEARCHED_AT_ONCE = 1 << 25


def repeating_tail(
    buffer: bytes | Buffer,
    width: int,
    count: int,
    tail: int,
    first: int = 0,
    *,
    probe: int = 4096,
    check: Callable[[], None] = lambda: None,
) -> tuple[int, int] | None:
    """The least preperiod and period under which items `tail` to `count` repeat earlier ones.

    Items are `width` bytes long. The earlier copy must start at item `first` or later. The search
    begins with `probe` bytes of the tail, and calls `check` between its steps.
    """
    if not first < tail < count:
        return None
    view, start, end = memoryview(buffer), tail * width, count * width

    def agreement(low: int, high: int, shift: int) -> int:
        """The first item from which the bytes up to `high` recur `shift` later, down to `low`."""
        step = _COMPARED_AT_ONCE
        while low < high and step >= width:
            middle = max(low, high - step)
            if buffer[middle:high].startswith(view[middle + shift : high + shift]):
                high = middle
                check()
            else:
                step //= 2
        return high

    def find(at: int, stop: int, length: int) -> int:
        """The first place from `at` of the `length` bytes before `stop`."""
        needle, step = view[stop - length : stop], max(_SEARCHED_AT_ONCE, length)
        while (found := buffer.find(needle, at, min(stop, at + step + length))) < 0:
            at += step
            check()
        return found

    def next_copy(at: int) -> int:
        """The first place from `at` where the whole tail lies, as it does at `start`."""
        # Preparing a long needle costs more than the search, so only its end is looked for. After
        # false matches, that end grows to take in the latest mismatch.
        length, misses = min(probe, end - start), 0
        while True:
            before = end - start - length
            at = find(at + before, end, length) - before
            agreed = agreement(start, end, at - start) if at < start else start
            if agreed == start and at % width == 0:
                return at
            at, misses = at + 1, misses + 1
            if misses % _PROBES == 0:
                length = min(max(2 * length, end - agreed + width), end - start)

    earliest = next_copy(first * width)
    if earliest == start:
        return None
    period = next_copy(earliest + width) - earliest
    return agreement(0, earliest, period) // width, period // width


def window_period(table: Table, parts: int, longest_take: int) -> tuple[Period, int] | None:
    """The period that the Guy-Smith window proves, and the last heap of that window.

    If no move takes more than t tokens or leaves more than k heaps, and g(n + p) = g(n) for
    n0 <= n < k n0 + (k - 1) p + t with n0 >= 1, then it holds for every n >= n0.
    """
    longest_take = max(longest_take, parts == 1)
    tail = (table.size - longest_take) // parts
    found = repeating_tail(
        table.store.buffer, table.width, table.size, tail, 1, check=table.budget.check
    )
    if found is None:
        return None
    preperiod, length = found
    last = parts * (max(preperiod, 1) + length) + longest_take - 1
    return Period(table.cells, preperiod, length), last


def rising_period(table: Table, tail: int) -> Period | None:
    """The period and saltus that the table seems to follow from `tail` on. Not a proof."""
    cells = table.cells[: table.size]
    table.budget.require(len(cells) * (16 + table.width), "looking for a rising period")
    steps = array("q")
    for start in range(0, len(cells), _COMPARED_AT_ONCE):
        steps.extend(map(sub, cells[start + 1 : start + 1 + _COMPARED_AT_ONCE], cells[start:]))
        table.budget.check()
    found = repeating_tail(steps.tobytes(), 8, len(steps), tail, check=table.budget.check)
    if found is None:
        return None
    preperiod, length = found
    return Period(table.cells, preperiod, length, cells[preperiod + length] - cells[preperiod])
