"""The sparse-space method: guess a run of heaps from the rare ones, then verify it."""

from collections.abc import Callable
from functools import partial
from typing import cast

import numpy as np

from grundy.core.arrays import Array
from grundy.engines.codes import census_kernel, sparse_kernel, witness_kernel
from grundy.engines.codes.bitmaps import Bitmaps
from grundy.engines.codes.parity_mask import ParityMask
from grundy.engines.codes.scan import Moves
from grundy.engines.codes.sparse_kernel import BLOCK, FINISHED, LINE, SLOTS, Sharing, Terms
from grundy.engines.codes.witness_kernel import LANES
from grundy.engines.tables.table import Table
from grundy.engines.threads import ThreadPool

_RUN_WORK = 20_000_000  # nominal nanoseconds between looks at the budget
_LEAST_LEAD = 256  # a worker needs its rare heaps to be this large, to work ahead


class SparseSpace:
    """Extends a table for as long as one choice of rare values, and one plan, serve it."""

    def __init__(
        self, table: Table, moves: Moves, mask: ParityMask, rares: Array, largest: int, words: int
    ) -> None:
        self.table = table
        self.moves = moves
        self.mask = mask
        self.rares = rares
        self.words = words
        self.rare = np.pad(mask.rare(), ((0, 0), (0, 1)))
        self.rank_of, self.value_of = mask.rank_tables()
        self.ranks: Array = np.zeros(0, np.uint16)
        self.origin = self.ranked = 0
        self.row_count = min(largest + 8 + largest // 16, mask.size)
        room = max(table.budget.memory_limit - table.cells.nbytes, 0) // 2
        wanted = self.rare.max(axis=0)[: self.row_count]
        self.bitmaps = Bitmaps(table.array(), moves, wanted, room)

    def advance(self, stop: int, gap: int, heap_work: float, pool: ThreadPool) -> bool:
        """Add verified heaps before `stop`. False if the next heap has to be computed exactly."""
        known, values, bitmaps = self.table.size, self.table.storage(), self.bitmaps
        heaps = min(bitmaps.reach, int(_RUN_WORK * pool.threads / heap_work), gap // 2)
        stop = min(stop, known + max(heaps, LANES // 2))
        threads = pool.threads_for((stop - known) * heap_work / 2)
        end = self.guess(values, stop, pool, threads)
        if values[known:end].max(initial=0) >= self.row_count:
            end = known + int(np.argmax(values[known:end] >= self.row_count))
        bitmaps.make_room(known, stop)
        bitmaps.extend_to(values, end)
        first = known // 64 * 64
        piece = LANES * ((end - first) // LANES // (1 if threads == 1 else 3 * threads) + 1)
        ends = {start: min(start + piece, end) for start in range(first, end, piece)}
        check = partial(
            witness_kernel.verify, values, self.moves, bitmaps.index, bitmaps.origin, self.rare
        )
        results = pool.run([partial(check, *span) for span in ends.items()], threads)
        failures = (at for at, wanted in zip(results, ends.values(), strict=True) if at < wanted)
        good = next(failures, end)
        bitmaps.extend_to(values, good)
        self.table.shape = (good,)
        self.ranked = good
        return good == stop

    def admit(self, value: int) -> bool:
        """Take in the heap just computed exactly. False if its value needs a new mask or plan."""
        heap = self.table.size - 1
        if value < self.mask.size and self.rare[heap % 2, value]:
            self.rares = np.append(self.rares, heap)
        self.bitmaps.extend_to(self.table.storage(), heap + 1)
        return value < self.row_count

    def guess(self, values: Array, stop: int, pool: ThreadPool, threads: int) -> int:
        known = self.table.size
        self.rank_behind(values, stop)
        near = int(np.searchsorted(self.rares, BLOCK))
        ranks = self.mask.rank(values[self.rares].astype(np.int32))
        far = self.rares[near:]
        takes, splits = self.moves.takes, self.moves.splits
        terms = Terms(takes, splits, self.rares[:near], ranks[:near], far, ranks[near:])
        shares = self.shares(far, near, threads)
        workers = len(shares) - 1
        sharing = Sharing(
            shares,
            progress=np.zeros(2 * LINE, np.int64),
            tags=np.full((workers, SLOTS * LINE), -1, np.int64),
            results=np.empty((workers, SLOTS, self.words, BLOCK), np.int64),
        )
        guess = partial(
            sparse_kernel.guess, values, known, stop, self.ranks, self.origin, terms,
            self.rank_of, self.value_of, sharing,
        )  # fmt: skip
        ahead = partial(sparse_kernel.mark_ahead, known, self.ranks, self.origin, terms, sharing)
        tasks: list[Callable[[], int | None]] = [guess]
        tasks += [partial(ahead, worker) for worker in range(workers)]
        try:
            return cast(int, pool.run(tasks, len(tasks))[0])
        finally:
            sharing.progress[0] = FINISHED  # or an interruption would leave the workers waiting

    def shares(self, far: Array, near: int, threads: int) -> Array:
        """Where each thread's share of the far rare heaps ends, the guessing thread's first."""
        distant = len(far) - int(np.searchsorted(far, _LEAST_LEAD))
        workers = min(threads - 1, distant // self.table.budget.policy.engines.thread_rare_heaps)
        # The sequential part of a heap costs about as much as this many far rare heaps.
        sequential = 40 + 4 * near
        share = min((len(far) + sequential) // (workers + 1), distant // max(workers, 1))
        return len(far) - share * np.arange(workers, -1, -1)

    def rank_behind(self, values: Array, stop: int) -> None:
        """Have ranks for every heap that a split with a rare part can leave, and room to go on."""
        known = self.table.size
        longest = max(self.moves.splits[-1], self.moves.takes.max(initial=0))
        behind = int(self.rares.max(initial=0) + 2 * longest + 2 * BLOCK)
        if stop + BLOCK - self.origin > len(self.ranks) or known - behind < self.origin:
            spare = behind + 8 * (stop - known)
            self.origin = known - behind - (behind if behind > known // 2 else 0)
            self.ranks = np.full(known - self.origin + spare, self.mask.size // 2, np.uint16)
            self.ranked = max(1, self.origin)
        census_kernel.recode(values, self.ranked, known, self.rank_of, self.ranks, self.origin)
