"""Split values into rare and common by the parity of some of their bits.

Two common parts, or two rare ones, always make a rare value. Where every amount that splits has
the same parity, the heap's own parity may join in. Any choice gives exact results: a poor one
costs time only.
"""

from typing import NamedTuple

import numpy as np

from grundy.core.budget import Budget
from grundy.engines.arrays import Array
from grundy.engines.walsh import walsh_hadamard

_CHUNK = 1 << 20


class ParityMask(NamedTuple):
    """Heap n is rare when the bits of `bits` in its value have parity `parities[n % 2]`."""

    bits: int
    parities: tuple[int, int]
    size: int  # a power of 2 above every value so far

    def rare(self) -> Array:
        """1 for each rare value, in a row for each parity of the heap."""
        odd = np.bitwise_count(np.arange(self.size) & self.bits) & 1
        return np.array([odd == parity for parity in self.parities], np.int64)

    def rank(self, values: Array) -> Array:
        """Values without the mask's lowest bit, which their class determines."""
        below = (self.bits & -self.bits) - 1
        return values & below | values >> 1 & ~below

    def rank_tables(self) -> tuple[Array, Array]:
        """Value to rank, with one high bit alone for a rare value, and rank to common value."""
        rare, values = self.rare(), np.arange(self.size)
        rank_of = np.where(rare, self.size // 2, self.rank(values)).astype(np.uint16)
        return rank_of, np.array([values[row == 0] for row in rare])

    def rare_heaps(self, values: Array, budget: Budget) -> Array:
        rare, found = self.rare().astype(bool), []
        for start in range(0, len(values), _CHUNK):
            for parity in 0, 1:
                chunk = values[start + parity : start + _CHUNK : 2]
                found.append(start + parity + 2 * np.flatnonzero(rare[parity][chunk]))
            budget.check()
        heaps = np.sort(np.concatenate(found))
        return heaps[heaps > 0]


def best_mask(counts: Array, split_parity: int | None) -> tuple[ParityMask, int]:
    """The split with the fewest rare heaps, and their number.

    `counts[parity of heap, value]` is a census of the table, of a power of 2 columns.
    """
    spectra = walsh_hadamard(np.ascontiguousarray(counts.T)).T
    choices = [(0, 0)] if split_parity is None else [(0, 0), (split_parity, 1 - split_parity)]
    surplus = (1 - 2 * np.array(choices)) @ spectra[:, 1:]
    choice, mask = np.unravel_index(surplus.argmin(), surplus.shape)
    rare_count = (int(counts.sum()) + int(surplus[choice, mask])) // 2
    return ParityMask(int(mask) + 1, choices[choice], counts.shape[1]), rare_count
