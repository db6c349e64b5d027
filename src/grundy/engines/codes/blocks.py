"""Exact values a block of heaps at a time, for as long as new rare values keep appearing."""

from collections.abc import Callable
from functools import partial

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.codes import block_kernel
from grundy.engines.codes.block_kernel import GROUP
from grundy.engines.codes.scan import Moves
from grundy.engines.tables.table import Table
from grundy.engines.threads import ThreadPool

_PIECE = 64  # heaps a task
_SHORT_BLOCK = 256  # below this, the calls cost more than the heaps
_BLOCK_WORK = 3_000_000
_LONGEST_WORK = 100_000_000
_MOST_SCORED = 1 << 22
# Most tables outgrow bytes or blocks before this heap, and so compile these kernels for one type.
_WIDENED_HEAPS = 1 << 15


class BlockMethod:
    def __init__(self, table: Table, moves: Moves) -> None:
        self.table = table
        self.moves = moves
        self.splits = moves.splits
        self.scores: Array = np.zeros(0, np.float32)
        self.samples: Array = np.zeros(0, np.float32)
        self.fresh_samples = 0
        self.useful: Array = np.zeros(0, np.int32)
        self.useful_values = self.useful
        self.wanted = 64.0  # how many useful heaps to try
        self.choose_at = 0
        self.sample_debt = 0.0

    def heap_work(self) -> float:
        """Nanoseconds a heap: the marks, and the scan that shows its value to be missing."""
        scan = self.table.size * self.table.width / 120
        return 100 + len(self.splits) * (0.5 * len(self.useful) + scan)

    def advance(self, stop: int, largest: int, pool: ThreadPool) -> int:
        """Compute a block of heaps before `stop`, and return the largest value in it."""
        known, values, work = self.table.size, self.working_values(), self.heap_work()
        if known >= self.choose_at:
            self.choose_useful(values)
        size = 1 << largest.bit_length()
        heaps = min(
            max(known // 32, min(known // 4, _SHORT_BLOCK)),
            max(_BLOCK_WORK / work, 4 * _PIECE) * pool.threads,
        )
        heaps = min(heaps, _LONGEST_WORK * pool.threads / work, self.scratch() / 2 / size)
        stop = min(stop, len(values), known + max(GROUP, int(heaps) // GROUP * GROUP))
        threads = pool.threads_for((stop - known) * work)
        piece = GROUP * max(1, (stop - known) // GROUP // (1 if threads == 1 else 4 * threads))
        seen = np.empty(((stop - known) // GROUP + 1, (size + 1) * GROUP), np.uint8)
        floors = np.empty(stop - known, np.int64)
        bounding = [
            partial(
                block_kernel.bound, values, known, known + lane, self.moves, self.useful,
                self.useful_values, seen[lane // GROUP :], floors[lane : lane + piece],
            )
            for lane in range(0, stop - known, piece)
        ]  # fmt: skip
        sampling = self.due_samples(values, size, (stop - known) * work)
        tasks: list[Callable[[], int | None]] = [sampling, *bounding]
        scanned = sum(filter(None, pool.run(tasks, threads)))
        # Marking more pays until the scans that it leaves cost half as much as it does.
        marks = (stop - known) * len(self.useful) * len(self.splits)
        lean = 1 if scanned * values.itemsize / 20 > marks / 2 else -1
        self.wanted = min(max(16, self.wanted * (1 + lean * 2 * (stop - known) / known)), known / 4)
        return self.finish(values, seen, floors)

    def add_heap(self, largest: int) -> int:
        """Compute the next heap by scans alone, and return its value."""
        values, known = self.working_values(), self.table.size
        size = 1 << largest.bit_length()
        seen, floors = np.empty((1, (size + 1) * GROUP), np.uint8), np.empty(1, np.int64)
        nothing = self.useful[:0]
        block_kernel.bound(values, known, known, self.moves, nothing, nothing, seen, floors)
        return self.finish(values, seen, floors)

    def working_values(self) -> Array:
        """The table's storage, or a wider copy of its start."""
        values = self.table.storage()
        if values.itemsize == 1 and self.table.size < _WIDENED_HEAPS:
            return values[:_WIDENED_HEAPS].astype(np.uint16)
        return values

    def finish(self, values: Array, seen: Array, floors: Array) -> int:
        table, known, largest = self.table, self.table.size, 0
        while (start := table.size) < known + len(floors):
            end, met = block_kernel.finish(values, known, known, start, self.moves, seen, floors)
            largest = max(largest, met)
            table.reserve(0, met)
            table.storage()[start:end] = values[start:end]
            table.shape, values = (end,), table.storage()
        return largest

    def scratch(self) -> int:
        return max(self.table.budget.memory_limit - self.table.cells.nbytes, 0) // 2

    def due_samples(self, values: Array, size: int, work: float) -> Callable[[], None]:
        """A task that learns from finished heaps, for about an eighth of the work."""
        known = self.table.size
        self.sample_debt += work / 8 / (0.6 * known * len(self.splits))
        count = min(int(self.sample_debt), known // 2)
        self.sample_debt -= count
        self.fresh_samples += count
        room = np.empty(size, np.int32), np.empty(size, np.float32)
        return partial(
            block_kernel.score_parts, values, known - count, known, self.splits, *room, self.scores
        )

    def choose_useful(self, values: Array) -> None:
        known = self.table.size
        self.samples += self.fresh_samples
        self.fresh_samples = 0
        if len(self.scores) > 16:
            # A heap with few samples behind it is pulled towards the average.
            average = self.scores.sum() / max(1, self.samples.sum())
            merit = (self.scores + 40 * average) / (self.samples + 40)
            count = min(int(self.wanted), len(merit) - 2)
            self.useful = np.sort(np.argpartition(-merit[1:], count)[:count] + 1).astype(np.int32)
            self.useful_values = values[self.useful].astype(np.int32)
        scored = min(known, _MOST_SCORED, self.scratch() // 64)
        added = np.zeros(max(0, scored - len(self.scores)), np.float32)
        self.scores = np.concatenate((self.scores, added))
        self.samples = np.concatenate((self.samples, added))
        self.choose_at = known + max(_SHORT_BLOCK, known // 24)
