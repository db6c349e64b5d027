"""The sparse-space method: guess a run of heaps from the rare ones, then verify it."""

from functools import partial

import numpy as np

from grundy.engines.codes import witness_kernel
from grundy.engines.codes.bitmaps import Bitmaps
from grundy.engines.codes.guesser import Guesser, Rarity
from grundy.engines.codes.witness_kernel import LANES
from grundy.engines.tables.table import Table
from grundy.engines.threads import ThreadPool

_RUN_WORK = 20_000_000  # nominal nanoseconds between looks at the budget


class SparseSpace:
    """Extends a table for as long as one choice of rare values, and one plan, serve it.

    No split that verifies a heap has a smaller part above `reach`.
    """

    def __init__(self, table: Table, rarity: Rarity, largest: int, reach: int = 1 << 62) -> None:
        self.table, self.reach = table, reach
        self.guesser = Guesser(rarity, table.budget.policy.engines.thread_rare_heaps)
        self.rare = np.pad(rarity.mask.rare(), ((0, 0), (0, 1)))
        self.row_count = min(largest + 8 + largest // 16, rarity.mask.size)
        room = max(table.budget.memory_limit - table.cells.nbytes, 0) // 2
        wanted = self.rare.max(axis=0)[: self.row_count]
        self.bitmaps = Bitmaps(table.array(), rarity.moves, wanted, room, reach)

    @property
    def rarity(self) -> Rarity:
        return self.guesser.rarity

    def advance(self, stop: int, gap: int, heap_work: float, pool: ThreadPool) -> bool:
        """Add verified heaps before `stop`. False if the next heap has to be computed exactly."""
        known, values, bitmaps = self.table.size, self.table.storage(), self.bitmaps
        heaps = min(bitmaps.reach, int(_RUN_WORK * pool.threads / heap_work), gap // 2)
        stop = min(stop, known + max(heaps, LANES // 2))
        threads = pool.threads_for((stop - known) * heap_work / 2)
        end = self.guesser.guess(values, known, stop, pool, threads)
        if values[known:end].max(initial=0) >= self.row_count:
            end = known + int(np.argmax(values[known:end] >= self.row_count))
        bitmaps.make_room(known, stop)
        bitmaps.extend_to(values, end)
        first = known // 64 * 64
        piece = LANES * ((end - first) // LANES // (1 if threads == 1 else 3 * threads) + 1)
        ends = {start: min(start + piece, end) for start in range(first, end, piece)}
        check = partial(
            witness_kernel.verify, values, self.rarity.moves, bitmaps.index, bitmaps.origin,
            self.rare, self.reach,
        )  # fmt: skip
        checks = [partial(check, *span, np.empty(self.row_count)) for span in ends.items()]
        results = pool.run(checks, threads)
        failures = (at for at, wanted in zip(results, ends.values(), strict=True) if at < wanted)
        good = max(known, next(failures, end))
        bitmaps.extend_to(values, good)
        self.table.shape = (good,)
        self.guesser.ranked = good
        return good == stop

    def admit(self, value: int) -> bool:
        """Take in the heap just computed exactly. False if its value needs a new mask or plan."""
        heap, old = self.table.size - 1, self.rarity
        if value < old.mask.size and self.rare[heap % 2, value]:
            self.guesser.add_rare(heap, value)
        self.bitmaps.extend_to(self.table.storage(), heap + 1)
        return value < self.row_count
