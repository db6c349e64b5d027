"""Drives `kernels.settle`: exact blocks of heaps, for as long as new rare values keep appearing."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from grundy.engines.crew import Crew
from grundy.engines.kernels import settle
from grundy.engines.kernels.settle import GROUP
from grundy.engines.tables.table import Table

_PIECE = 64  # heaps a task
_BLOCK_WORK = 3_000_000
_LONGEST_WORK = 100_000_000
_MOST_SCORED = 1 << 22


class Settler:
    def __init__(self, table: Table, rules: Any) -> None:
        self.table = table
        self.rules = rules
        self.splits = rules[2]
        self.scores = np.zeros(0, np.float32)
        self.samples = np.zeros(0, np.float32)
        self.fresh_samples = 0
        self.useful = self.useful_values = np.zeros(0, np.int32)
        self.wanted = 64.0  # how many useful heaps to try
        self.choose_at = 0
        self.sample_debt = 0.0

    def heap_work(self) -> float:
        """Nanoseconds a heap: the marks, and the scan that shows its value to be missing."""
        scan = self.table.size * self.table.width / 120
        return 100 + len(self.splits) * (0.5 * len(self.useful) + scan)

    def advance(self, stop: int, largest: int, crew: Crew) -> int:
        """Settle a block of heaps before `stop`, and return the largest value in it."""
        known, values, work = self.table.size, self.table.storage(), self.heap_work()
        if known >= self.choose_at:
            self.choose_useful(values)
        size = 1 << largest.bit_length()
        heaps = min(known // 32, max(_BLOCK_WORK / work, 4 * _PIECE) * crew.threads)
        heaps = min(heaps, _LONGEST_WORK * crew.threads / work, self.scratch() / 2 / size)
        stop = min(stop, known + max(GROUP, int(heaps) // GROUP * GROUP))
        threads = crew.threads_for((stop - known) * work)
        piece = GROUP * max(1, (stop - known) // GROUP // (1 if threads == 1 else 4 * threads))
        seen = np.empty(((stop - known) // GROUP + 1, (size + 1) * GROUP), np.uint8)
        floors = np.empty(stop - known, np.int64)
        surveys = [
            partial(
                settle.survey, values, known, known + lane, self.rules, self.useful,
                self.useful_values, seen[lane // GROUP :], floors[lane : lane + piece],
            )
            for lane in range(0, stop - known, piece)
        ]  # fmt: skip
        sampling = self.due_samples(values, size, (stop - known) * work)
        scanned = sum(crew.run([sampling, *surveys], threads)[1:])
        # Marking more pays until the scans that it leaves cost half as much as it does.
        marks = (stop - known) * len(self.useful) * len(self.splits)
        lean = 1 if scanned * self.table.width / 20 > marks / 2 else -1
        self.wanted = min(max(16, self.wanted * (1 + lean * 2 * (stop - known) / known)), known / 4)
        return self.finish(seen, floors)

    def settle_one(self, largest: int) -> int:
        """Settle the next heap by scans alone, and return its value."""
        values, known = self.table.storage(), self.table.size
        size = 1 << largest.bit_length()
        seen, floors = np.empty((1, (size + 1) * GROUP), np.uint8), np.empty(1, np.int64)
        nothing = self.useful[:0]
        settle.survey(values, known, known, self.rules, nothing, nothing, seen, floors)
        return self.finish(seen, floors)

    def finish(self, seen: Any, floors: Any) -> int:
        table, known, largest = self.table, self.table.size, 0
        while table.size < known + len(floors):
            end, met = settle.settle(
                table.storage(), known, known, table.size, self.rules, seen, floors
            )
            largest = max(largest, met)
            table.shape = (end,)
            table.reserve(0, met)
        return largest

    def scratch(self) -> int:
        return max(self.table.budget.memory_limit - len(self.table.buffer), 0) // 2

    def due_samples(self, values: Any, size: int, work: float) -> Callable[[], None]:
        """A task that learns from finished heaps, for about an eighth of the work."""
        known = self.table.size
        self.sample_debt += work / 8 / (0.6 * known * len(self.splits))
        count = min(int(self.sample_debt), known // 2)
        self.sample_debt -= count
        self.fresh_samples += count
        return partial(settle.credit, values, known - count, known, self.splits, size, self.scores)

    def choose_useful(self, values: Any) -> None:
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
        added = max(0, min(known, _MOST_SCORED, self.scratch() // 64) - len(self.scores))
        self.scores, self.samples = (
            np.pad(self.scores, (0, added)),
            np.pad(self.samples, (0, added)),
        )
        self.choose_at = known + max(64, known // 24)
