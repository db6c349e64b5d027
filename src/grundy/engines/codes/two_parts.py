"""The compiled table of a finite code that leaves at most two heaps.

While new rare values keep appearing, heaps are computed exactly. Once they stop, values are
guessed from the few rare heaps and then verified; a failed check rolls back. Only verified heaps
ever join the table.
"""

from contextlib import nullcontext

import numpy as np

from grundy.core.compiling import compiling
from grundy.engines.arrays import Array
from grundy.engines.codes import block_kernel, census_kernel, sparse_kernel
from grundy.engines.codes.bitmaps import LARGEST_LEFT
from grundy.engines.codes.blocks import BlockMethod
from grundy.engines.codes.code import Code
from grundy.engines.codes.guesser import Rarity
from grundy.engines.codes.parity_mask import best_mask
from grundy.engines.codes.scan import Moves
from grundy.engines.codes.sparse_kernel import BLOCK
from grundy.engines.codes.sparse_space import SparseSpace
from grundy.engines.kernels.deferral import Deferral
from grundy.engines.tables.table import Table
from grundy.engines.threads import ThreadPool

_MOST_RANKS = 1 << 14
_FIRST_REVIEW = 1024
_COUNTED_AT_ONCE = 1 << 25
_COUNTED_BY_NUMPY = 1 << 16


def _moves(code: Code) -> Moves:
    pairs = [(take, code.digits[take].modifier) for take in code.amounts_leaving(2)]
    zeros = [(take, 0) for take in code.amounts_leaving(0)]
    zeros += [(take, 1) for take, modifier in pairs if modifier == "="]
    splits = [(take, modifier != "") for take, modifier in pairs if modifier != "="]
    return Moves(
        np.array(code.amounts_leaving(1), np.int64),
        np.array(zeros, np.int64).reshape(-1, 2),
        *np.array(splits, np.int64).T.copy(),
    )


class TwoParts:
    def __init__(self, table: Table, code: Code) -> None:
        self.table = table
        self.thresholds = table.budget.policy.engines
        self.moves = _moves(code)
        self.longest_take = len(code.digits) - 1
        parities = {take % 2 for take in code.amounts_leaving(2)}
        self.split_parity = parities.pop() if len(parities) == 1 else None
        self.counts: Array = np.zeros((2, 2), np.int64)
        self.counted = 1
        self.largest = 0
        self.blocks = BlockMethod(table, self.moves)
        self.sparse: SparseSpace | None = None
        self.guess_work = 0.0
        self.review_at = 0
        self.deferral = Deferral(block_kernel.bound, self.thresholds)
        self.guessing_deferral = Deferral(sparse_kernel.guess, self.thresholds)
        self.blocks_stand_in = False

    def fill(self, stop: int) -> None:
        table = self.table
        with ThreadPool(table.budget) as pool:
            while table.size < stop:
                if table.size >= self.review_at:
                    self.review(stop)
                sparse = self.sparse
                if sparse is None:
                    with compiling() if self.blocks_stand_in else nullcontext():
                        largest = self.blocks.advance(stop, self.largest, pool)
                    self.largest = max(self.largest, largest)
                elif not sparse.advance(stop, self.gap(sparse.rarity.heaps), self.guess_work, pool):
                    fits = sparse.admit(self.blocks.add_heap(sparse.rarity.mask.size - 1))
                    if not fits or not self.guessing_pays(sparse.rarity.heaps, 2):
                        self.review_at = 0
                table.advance(table.size, stop)
        table.work = self.nominal_work()

    def review(self, stop: int) -> None:
        known, rarity = self.table.size, self.choose_rarity()
        self.sparse = None  # first, to free its memory
        pays = rarity is not None and self.guessing_pays(rarity.heaps)
        self.blocks_stand_in = pays and self.blocks_suffice(stop)
        if rarity is not None and pays and not self.blocks_stand_in:
            self.sparse = SparseSpace(self.table, rarity, self.largest)
        if self.sparse is None:
            self.review_at = known + max(known // 4, _FIRST_REVIEW)
        else:
            # Once a plan has all the left parts that it can use, a new one gains little.
            self.review_at = known + min((3 if known < LARGEST_LEFT else 15) * known, 1 << 24)

    def blocks_suffice(self, stop: int) -> bool:
        """Whether blocks will reach the end before the kernels that guess could be compiled."""
        known, last = self.table.size, max(stop, self.table.wanted)
        work = self.blocks.heap_work()
        foreseen = work * (last - known) * (last + known) / (2 * known)
        return self.guessing_deferral.allows(work * max(known // 4, _FIRST_REVIEW), foreseen)

    def choose_rarity(self) -> Rarity | None:
        """The best choice of rare values, or None if even that leaves too many rare heaps."""
        known, values = self.table.size, self.table.array()
        self.take_census()
        mask, rare_count = best_mask(self.counts, self.split_parity)
        # More masked ranks pay while more heaps than this would overflow.
        overflow = 0.04 / len(self.moves.splits)
        recent = np.sort(values[known - min(known // 2, 4096) :], kind="stable")
        usual = int(recent[int((len(recent) - 1) * (1 - overflow))])
        masked = int(mask.rank(np.array(usual))) // 32 * 32 + 32
        words = -(-masked // 64)
        self.guess_work = 15 + 2 * usual + 0.1 * words * rare_count
        if (
            known <= 2 * self.longest_take + max(self.thresholds.sparse_heaps, BLOCK)
            or rare_count * words * 4 >= known * len(self.moves.splits)
            or mask.size > _MOST_RANKS
        ):
            return None
        if self.sparse is not None and self.sparse.rarity.mask == mask:
            rares = self.sparse.rarity.heaps
        else:
            rares = mask.rare_heaps(values, self.table.budget)
        return Rarity(self.moves, mask, rares, values[rares], masked)

    def rare_share(self) -> float:
        self.take_census()
        return best_mask(self.counts, self.split_parity)[1] / self.table.size

    def take_census(self) -> None:
        while self.counted < self.table.size:
            values = self.table.array()[: self.counted + _COUNTED_AT_ONCE]
            self.largest = max(self.largest, int(values[self.counted :].max()))
            size = max(2, 1 << self.largest.bit_length())
            if size > self.counts.shape[1]:
                self.counts = np.pad(self.counts, ((0, 0), (0, size - self.counts.shape[1])))
            if len(values) > _COUNTED_BY_NUMPY:
                census_kernel.count_by_parity(values, self.counted, len(values), self.counts)
            else:
                for heap in self.counted, self.counted + 1:
                    self.counts[heap % 2] += np.bincount(values[heap::2], minlength=size)
            self.counted = len(values)
            self.table.budget.check()

    def gap(self, rares: Array, latest: int = 4) -> int:
        """The mean distance between the latest rare heaps."""
        latest = min(latest, len(rares) + 1)
        return (self.table.size - int(rares[-latest] if len(rares) >= latest else 0)) // latest

    def guessing_pays(self, rares: Array, leniency: int = 1) -> bool:
        """Whether rare heaps are far enough apart for guesses to cost less than blocks."""
        paying_gap = max(
            self.thresholds.sparse_gap, self.thresholds.rare_heap_work / self.blocks.heap_work()
        )
        return self.gap(rares, 32) * leniency >= paying_gap

    def nominal_work(self) -> int:
        """What the table so far costs, from its values alone, so that threads can't change it."""
        self.take_census()
        known = self.table.size
        _, rare_count = best_mask(self.counts, self.split_parity)
        mean = float(self.counts.sum(axis=0) @ np.arange(self.counts.shape[1])) / known
        guessed = 20 + 4 * mean + rare_count * (0.15 + mean / 600)
        exact = 100 + 5 * mean + known * len(self.moves.splits) / 60
        return int(known * (min(guessed, exact) if rare_count < known / 20 else exact))
