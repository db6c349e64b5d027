"""The values of the splits into two parts by NumPy, for a table that waits for no compiler."""

from collections.abc import Sequence

import numpy as np

from grundy.engines.arrays import Array


class ArrayPairs:
    """Does what `code_sets.pair_values` does, for one list of values that only grows."""

    def __init__(self) -> None:
        self.values: Array = np.zeros(0, np.intp)
        self.known = self.bits = 0

    def __call__(self, values: Sequence[int], total: int, half: int) -> int:
        if total > len(self.values):
            self.values = np.resize(self.values, 2 * total)
        for heap in range(self.known, total):
            self.values[heap] = values[heap]
            self.bits |= values[heap]
        self.known, seen = total, np.zeros(1 << self.bits.bit_length(), bool)
        seen[self.values[1 : half + 1] ^ self.values[total - half : total][::-1]] = True
        return int.from_bytes(np.packbits(seen, bitorder="little").data, "little")
