"""The compiled table of a finite code that leaves at most two heaps.

While new rare values keep appearing, heaps are settled exactly. Once they stop, values are
guessed from the few rare heaps and then verified; a failed check rolls back. Only verified heaps
ever join the table.
"""

from typing import Any

import numpy as np

from grundy.engines.codes.code import Code
from grundy.engines.codes.guessing import Guesser
from grundy.engines.codes.rarity import best_rarity
from grundy.engines.codes.settling import Settler
from grundy.engines.crew import Crew
from grundy.engines.kernels import census
from grundy.engines.tables.table import Table

_MOST_RANKS = 1 << 14


def _rules(code: Code) -> tuple[Any, ...]:
    """A code in the form that `kernels.scan` describes."""
    pairs = [(take, code.digits[take].modifier) for take in code.amounts_leaving(2)]
    zeros = [(take, 0) for take in code.amounts_leaving(0)]
    zeros += [(take, 1) for take, modifier in pairs if modifier == "="]
    splits = [(take, modifier != "") for take, modifier in pairs if modifier != "="]
    return (
        np.array(code.amounts_leaving(1), np.int64),
        np.array(zeros, np.int64).reshape(-1, 2),
        *np.array(splits, np.int64).T.copy(),
    )


class TwoParts:
    def __init__(self, table: Table, code: Code) -> None:
        self.table = table
        self.thresholds = table.budget.policy.engines
        self.rules = _rules(code)
        self.longest_take = len(code.digits) - 1
        parities = {take % 2 for take in code.amounts_leaving(2)}
        self.split_parity = parities.pop() if len(parities) == 1 else None
        self.counts = np.zeros((2, 2), np.int64)
        self.counted = 1
        self.largest = 0
        self.settler = Settler(table, self.rules)
        self.guesser: Guesser | None = None
        self.guess_work = 0.0
        self.review_at = 0

    def fill(self, stop: int) -> None:
        table = self.table
        with Crew(table.budget.threads, self.thresholds.thread_work) as crew:
            while table.size < stop:
                if table.size >= self.review_at:
                    self.review()
                guesser = self.guesser
                if guesser is None:
                    self.largest = max(self.largest, self.settler.advance(stop, self.largest, crew))
                elif not guesser.advance(stop, self.gap(guesser.rares), self.guess_work, crew):
                    fits = guesser.admit(self.settler.settle_one(guesser.rarity.size - 1))
                    if not fits or not self.guessing_pays(guesser.rares, 2):
                        self.review_at = 0
                table.advance(table.size, stop)
        table.work = self.nominal_work()

    def review(self) -> None:
        """Choose the rare values, and whether to guess."""
        known, values = self.table.size, self.table.array()
        self.take_census()
        rarity, rare_count = best_rarity(self.counts, self.split_parity)
        # Another word of ranks pays while more heaps than this would overflow.
        overflow = 0.15 / len(self.rules[2])
        usual = int(np.quantile(values[known - min(known // 2, 4096) :], 1 - overflow))
        words = int(rarity.rank(usual)) // 64 + 1
        self.guess_work = 15 + 2 * usual + 0.1 * words * rare_count
        earlier, self.guesser = self.guesser, None
        if (
            known > 2 * self.longest_take + self.thresholds.sparse_heaps
            and rare_count * words * 4 < known * len(self.rules[2])
            and rarity.size <= _MOST_RANKS
        ):
            unchanged = earlier is not None and earlier.rarity == rarity
            rares = earlier.rares if earlier and unchanged else rarity.rare_heaps(values)
            if self.guessing_pays(rares):
                self.guesser = Guesser(self.table, self.rules, rarity, rares, self.largest, words)
        self.review_at = known + (known // 8 if self.guesser is None else min(3 * known, 1 << 24))

    def take_census(self) -> None:
        known, values = self.table.size, self.table.array()
        self.largest = max(self.largest, int(values[self.counted :].max(initial=0)))
        size = max(2, 1 << self.largest.bit_length())
        self.counts = np.pad(self.counts, ((0, 0), (0, size - self.counts.shape[1])))
        census.count_by_parity(values, self.counted, known, self.counts)
        self.counted = known

    def gap(self, rares: Any, latest: int = 4) -> int:
        """The mean distance between the latest rare heaps."""
        latest = min(latest, len(rares) + 1)
        return (self.table.size - int(rares[-latest] if len(rares) >= latest else 0)) // latest

    def guessing_pays(self, rares: Any, leniency: int = 1) -> bool:
        """Whether rare heaps are far enough apart for guesses to cost less than settling."""
        paying_gap = max(
            self.thresholds.sparse_gap, self.thresholds.rare_heap_work / self.settler.heap_work()
        )
        return self.gap(rares, 32) * leniency >= paying_gap

    def nominal_work(self) -> int:
        """What the table so far costs, from its values alone, so that threads can't change it."""
        self.take_census()
        known = self.table.size
        _, rare_count = best_rarity(self.counts, self.split_parity)
        mean = float(self.counts.sum(axis=0) @ np.arange(self.counts.shape[1])) / known
        guessed = 20 + 4 * mean + rare_count * (0.15 + mean / 600)
        settled = 100 + 5 * mean + known * len(self.rules[2]) / 60
        return int(known * (min(guessed, settled) if rare_count < known / 20 else settled))
