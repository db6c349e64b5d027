"""Drives `kernels.guess` and `kernels.witness`: guess a run of heaps, then verify it."""

from functools import partial
from typing import Any

import numpy as np

from grundy.engines.codes.bitmaps import Bitmaps
from grundy.engines.codes.rarity import Rarity
from grundy.engines.crew import Crew
from grundy.engines.kernels import census, guess, witness
from grundy.engines.kernels.witness import LANES
from grundy.engines.tables.table import Table

_RUN_WORK = 20_000_000  # nominal nanoseconds between looks at the budget
_LEAST_LEAD = 256  # an assistant needs its rare heaps to be this large, to work ahead


class Guesser:
    """Extends a table for as long as one choice of rare values, and one plan, serve it."""

    def __init__(
        self, table: Table, rules: Any, rarity: Rarity, rares: Any, largest: int, words: int
    ) -> None:
        self.table = table
        self.rules = rules
        self.rarity = rarity
        self.rares = rares
        self.words = words
        self.rare = np.pad(rarity.rare(), ((0, 0), (0, 1)))
        self.rank_of, self.value_of = rarity.rank_tables()
        self.ranks = np.zeros(0, np.uint16)
        self.origin = self.ranked = 0
        self.row_count = min(largest + 8 + largest // 16, rarity.size)
        room = max(table.budget.memory_limit - len(table.buffer), 0) // 2
        wanted = self.rare.max(axis=0)[: self.row_count]
        self.bitmaps = Bitmaps(table.array(), rules, wanted, room)

    def advance(self, stop: int, gap: int, heap_work: float, crew: Crew) -> bool:
        """Add verified heaps before `stop`. False if the next heap has to be settled exactly."""
        known, values, bitmaps = self.table.size, self.table.storage(), self.bitmaps
        heaps = min(bitmaps.reach, int(_RUN_WORK * crew.threads / heap_work), gap // 2)
        stop = min(stop, known + max(heaps, LANES // 2))
        threads = crew.threads_for((stop - known) * heap_work / 2)
        end = self.guess(values, stop, crew, threads)
        if values[known:end].max(initial=0) >= self.row_count:
            end = known + int(np.argmax(values[known:end] >= self.row_count))
        bitmaps.make_room(known, stop)
        bitmaps.extend_to(values, end)
        first = known // 64 * 64
        piece = LANES * ((end - first) // LANES // (1 if threads == 1 else 3 * threads) + 1)
        ends = {start: min(start + piece, end) for start in range(first, end, piece)}
        check = partial(
            witness.verify, values, self.rules, bitmaps.index, bitmaps.origin, self.rare
        )
        results = crew.run([partial(check, *span) for span in ends.items()], threads)
        failures = (at for at, wanted in zip(results, ends.values(), strict=True) if at < wanted)
        good = next(failures, end)
        bitmaps.extend_to(values, good)
        self.table.shape = (good,)
        self.ranked = good
        return good == stop

    def admit(self, value: int) -> bool:
        """Take in the heap just settled exactly. False if its value needs a new guesser."""
        heap = self.table.size - 1
        if value < self.rarity.size and self.rare[heap % 2, value]:
            self.rares = np.append(self.rares, heap)
        self.bitmaps.extend_to(self.table.storage(), heap + 1)
        return value < self.row_count

    def guess(self, values: Any, stop: int, crew: Crew, threads: int) -> int:
        known = self.table.size
        self.rank_behind(values, stop)
        near = int(np.searchsorted(self.rares, guess.BLOCK))
        ranks = self.rarity.rank(values[self.rares].astype(np.int32))
        far = self.rares[near:]
        terms = (self.rules[0], self.rules[2], self.rares[:near], ranks[:near], far, ranks[near:])
        shares = self.shares(far, near, threads)
        assistants = len(shares) - 1
        team = (
            shares,
            np.zeros(2 * guess.LINE, np.int64),
            np.full((assistants, guess.SLOTS * guess.LINE), -1, np.int64),
            np.empty((assistants, guess.SLOTS, self.words, guess.BLOCK), np.int64),
        )
        tasks: list[Any] = [
            partial(
                guess.guess, values, known, stop, self.ranks, self.origin, terms,
                self.rank_of, self.value_of, team,
            ),
            *(
                partial(guess.assist, known, self.ranks, self.origin, terms, team, assistant)
                for assistant in range(assistants)
            ),
        ]  # fmt: skip
        return int(crew.run(tasks, len(tasks))[0])

    def shares(self, far: Any, near: int, threads: int) -> Any:
        """Where each thread's share of the far rare heaps ends, the guessing thread's first."""
        distant = len(far) - int(np.searchsorted(far, _LEAST_LEAD))
        assistants = min(threads - 1, distant // self.table.budget.policy.engines.thread_rare_heaps)
        # The sequential part of a heap costs about as much as this many far rare heaps.
        sequential = 40 + 4 * near
        share = min((len(far) + sequential) // (assistants + 1), distant // max(assistants, 1))
        return len(far) - share * np.arange(assistants, -1, -1)

    def rank_behind(self, values: Any, stop: int) -> None:
        """Have ranks for every heap that a split with a rare part can leave, and room to go on."""
        known = self.table.size
        longest = max(self.rules[2][-1], self.rules[0].max(initial=0))
        behind = int(self.rares.max(initial=0) + 2 * longest + 2 * guess.BLOCK)
        if stop + guess.BLOCK - self.origin > len(self.ranks) or known - behind < self.origin:
            spare = behind + 8 * (stop - known)
            self.origin = known - behind - (behind if behind > known // 2 else 0)
            self.ranks = np.full(known - self.origin + spare, self.rarity.size // 2, np.uint16)
            self.ranked = max(1, self.origin)
        census.recode(values, self.ranked, known, self.rank_of, self.ranks, self.origin)
