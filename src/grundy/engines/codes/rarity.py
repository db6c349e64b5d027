"""Split values into rare and common by the parity of some of their bits.

Two common parts, or two rare ones, always make a rare value. Where every amount that splits has
the same parity, the heap's own parity may join in. Any choice gives exact results: a poor one
costs time only.
"""

from typing import Any, NamedTuple

import numpy as np

from grundy.engines.walsh import walsh_hadamard

_CHUNK = 1 << 20


class Rarity(NamedTuple):
    """Heap n is rare when the bits of `mask` in its value have parity `parities[n % 2]`."""

    mask: int
    parities: tuple[int, int]
    size: int  # a power of 2 above every value so far

    def rare(self) -> Any:
        """1 for each rare value, in a row for each parity of the heap."""
        odd = np.bitwise_count(np.arange(self.size) & self.mask) & 1
        return (odd == np.array(self.parities)[:, None]).astype(np.int64)

    def rank(self, values: Any) -> Any:
        """Values without the mask's lowest bit, which their class determines."""
        below = (self.mask & -self.mask) - 1
        return values & below | values >> 1 & ~below

    def rank_tables(self) -> tuple[Any, Any]:
        """Value to rank, with one high bit alone for a rare value, and rank to common value."""
        rare, values = self.rare(), np.arange(self.size)
        rank_of = np.where(rare, self.size // 2, self.rank(values)).astype(np.uint16)
        return rank_of, np.array([values[row == 0] for row in rare])

    def rare_heaps(self, values: Any) -> Any:
        rare = self.rare().astype(bool)
        found = [
            start + parity + 2 * np.flatnonzero(rare[parity][chunk[parity::2]])
            for start in range(0, len(values), _CHUNK)
            for chunk in [values[start : start + _CHUNK]]
            for parity in (0, 1)
        ]
        heaps = np.sort(np.concatenate(found))
        return heaps[heaps > 0]


def best_rarity(counts: Any, split_parity: int | None) -> tuple[Rarity, int]:
    """The split with the fewest rare heaps, and their number.

    `counts[parity of heap, value]` is a census of the table, of a power of 2 columns.
    """
    spectra = np.array([walsh_hadamard(row) for row in counts])
    choices = [(0, 0)] if split_parity is None else [(0, 0), (split_parity, 1 - split_parity)]
    surplus = (1 - 2 * np.array(choices)) @ spectra[:, 1:]
    choice, mask = np.unravel_index(surplus.argmin(), surplus.shape)
    rare_count = (int(counts.sum()) + int(surplus[choice, mask])) // 2
    return Rarity(int(mask) + 1, choices[choice], counts.shape[1]), rare_count
