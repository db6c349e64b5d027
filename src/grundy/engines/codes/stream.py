"""A table of a code with few rare heaps, in memory that does not grow with the heap.

The sparse-space method runs on the first heaps spliced to the last ones, with all between them
forgotten. docs/long-runs.md proves that a window which recurs gives the period.
"""

import numpy as np

from grundy.core.errors import Infeasible
from grundy.core.notes import note
from grundy.core.period import Period
from grundy.engines.arrays import Array
from grundy.engines.codes.code import Code
from grundy.engines.codes.recurrence import find_repeat, least_period
from grundy.engines.codes.replay import Replay
from grundy.engines.codes.sparse_space import SparseSpace
from grundy.engines.codes.stream_file import Progress, StreamFile
from grundy.engines.codes.two_parts import TwoParts
from grundy.engines.tables.table import Proof, Table
from grundy.engines.threads import ThreadPool

_LONGEST_LAP = 1 << 24
_FIRST_ZEROS = 50
# `verify` starts at a multiple of this, and so may look again at a few finished heaps.
_ALIGNMENT = 64


class Unverified(Infeasible):
    """A heap's value can't be settled from the first heaps and the last."""

    def __init__(self, heap: int) -> None:
        super().__init__(f"heap {heap:,} may have a new rare value, which only a whole table tells")
        self.heap = heap


class Stream:
    """Goes on from a whole table of an even size. Raises Infeasible if that has many rare heaps."""

    def __init__(self, code: Code, table: Table) -> None:
        method, head, self.budget = TwoParts(table, code), table.array(), table.budget
        rarity = method.choose_rarity()
        self.slack = 2 * method.moves.longest_take + 2 * _ALIGNMENT
        if rarity is None or 2 * rarity.behind + self.slack > len(head):
            raise Infeasible("it has too many rare heaps to stream")
        self.rarity, self.guess_work = rarity, method.guess_work
        self.values = Replay(head, rarity, self.budget)
        self.proof: Proof | None = None
        self.largest = method.largest
        (zeros,) = np.nonzero(head == 0)
        self.first_zeros, self.zero_count = zeros[:_FIRST_ZEROS].tolist(), len(zeros)
        self._look_at = 0
        self._file = table.checkpoint and StreamFile(table.checkpoint)
        reach = min(self.budget.policy.engines.stream_prefix, self._most_reach)
        if self._file and (progress := self._file.load()) and self._resume(progress):
            reach = progress.reach
        self._splice(max(rarity.behind, reach))

    def _splice(self, reach: int) -> None:
        """Hold enough of the first heaps and the last for witnesses with a part below `reach`."""
        read, size = self.values.read, self.size
        prefix, tail = read(0, reach + 1), read(size - reach - self.slack, size)
        self.reach, self.prefix, self.tail = reach, prefix, tail

    @property
    def _most_reach(self) -> int:
        room = self.budget.memory_limit // 8 // self.values.head.itemsize
        return min(room, (self.size - self.slack) // 2) & ~1

    def _resume(self, progress: Progress) -> bool:
        values = self.values
        if progress.head > len(values.head):
            raise Unverified(progress.head - 1)
        if progress.head < len(values.head) or progress.interval % values.block:
            return False
        values.restore(progress.windows, progress.interval, progress.size)
        self.largest, self.zero_count = progress.largest, progress.zero_count
        self.first_zeros = progress.first_zeros.tolist()
        note(f"resuming the stream from heap {self.size:,}")
        return True

    def _save(self, *, now: bool) -> None:
        if self._file and (now or self._file.times.is_due):
            values, zeros = self.values, np.array(self.first_zeros)
            numbers = len(values.head), self.size, values.interval, self.largest, self.zero_count
            self._file.save(Progress(*numbers, self.reach, zeros, values.windows))

    @property
    def size(self) -> int:
        """How many heaps have been verified."""
        return self.values.size

    def grow(self, stop: int) -> None:
        """Verify the heaps before `stop`, unless a period is proved first. Raises Unverified."""
        spliced = Table(self.budget, typecode=self.tail.dtype.char)
        lap = max(len(self.tail), min(_LONGEST_LAP, self.budget.memory_limit // 16))
        try:
            self._look_for_period()
            with ThreadPool(self.budget) as pool:
                while self.size < stop and self.proof is None:
                    # A lap ends where the search for a period is next due.
                    soonest = max(self._look_at - self.size, self.values.block)
                    self._lap(spliced, min(lap, soonest, stop - self.size), stop, pool)
                    if self.size >= min(self._look_at, stop):
                        self._look_for_period()
        finally:
            self._save(now=True)

    def _lap(self, spliced: Table, heaps: int, stop: int, pool: ThreadPool) -> None:
        tail = self.tail
        kept = self.reach + self.size % 2  # so that each index has its heap's parity
        start = kept + len(tail)
        spliced.shape = (0,)
        spliced.reserve(start + heaps)
        cells = spliced.storage()
        cells[:kept], cells[kept:start] = self.prefix[:kept], tail
        spliced.shape = (start,)
        sparse = SparseSpace(spliced, self.rarity, self.rarity.mask.size, self.reach - 1)
        try:
            while (before := spliced.size) < start + heaps:
                settled = sparse.advance(start + heaps, 2 * heaps, self.guess_work, pool)
                self._take(cells[: spliced.size], spliced.size - before)
                if not settled:
                    # The witness may only lie further off.
                    if self.reach >= self._most_reach:
                        raise Unverified(self.size)
                    self._splice(min(4 * self.reach, self._most_reach))
                    return
                self._save(now=False)
                self.budget.report("streaming", self.size, stop)
        finally:
            self.tail = self.tail.copy()

    def _take(self, cells: Array, count: int) -> None:
        """Accept the last few of the spliced cells as the next heaps."""
        values, fresh = self.values, cells[len(cells) - count :]
        offset = self.size + count - len(cells)
        while (end := values.heap_after(values.saved) - offset) <= len(cells):
            values.save(cells[end - values.width : end])
        self.largest = max(self.largest, int(fresh.max(initial=0)))
        if (zeros := count - int(np.count_nonzero(fresh))) and self.zero_count < _FIRST_ZEROS:
            found = np.flatnonzero(fresh == 0)[: _FIRST_ZEROS - self.zero_count]
            self.first_zeros[self.zero_count :] = (found + self.size).tolist()
        tail, size = cells[-len(self.tail) :], self.size + count
        self.tail, values.size, self.zero_count = tail, size, self.zero_count + zeros

    def _look_for_period(self) -> None:
        # The heaps that are verified after the repeat show that their witnesses repeat too.
        values, margin = self.values, len(self.tail)
        self._look_at = self.size + max(self.size // 32, min(32 * values.interval, self.size // 2))
        if found := find_repeat(values, self.size - margin):
            preperiod, length = least_period(values, *found)
            period = Period(values, preperiod, length)
            self.proof = Proof(period, "a window of values that recurs", found[1] + margin - 1)

    def read(self, heaps: range) -> Array:
        """The values of consecutive heaps that are verified, or that the period gives."""
        self.budget.require(len(heaps) * self.tail.itemsize, f"a table of {len(heaps):,} values")
        cells, done = np.empty(len(heaps), self.tail.dtype), 0
        while done < len(heaps):
            start = heaps[done]
            if self.proof and start >= (period := self.proof.period).end:
                start = period.preperiod + (start - period.preperiod) % period.length
            count = min(len(heaps) - done, self.size - start, _LONGEST_LAP // 16)
            cells[done : done + count] = self.values.read(start, start + count)
            done += count
        return cells

    def outcome_period(self) -> Period | None:
        """With a proof: a short period that is 0 at the same heaps, if 0 is a rare value."""
        if not self.rarity.mask.rare()[:, 0].all():
            return None
        head = self.values.head[: self.rarity.behind]
        return Period(head.data, len(head) - 1, 1)
