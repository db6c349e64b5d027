"""A row of cells too long to hold, which writers read a slice at a time as they would an array."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from grundy.engines.arrays import Array

_CHUNK = 1 << 20


class LazyCells:
    """`read` gives the cells of a part of `heaps`."""

    ndim = 1

    def __init__(self, read: Callable[[range], Array], heaps: range) -> None:
        self.read, self.heaps = read, heaps
        self.shape = (len(heaps),)

    def __len__(self) -> int:
        return len(self.heaps)

    def __getitem__(self, part: slice) -> Array:
        return self.read(self.heaps[part])

    def mapped(self, function: Callable[[Array], Array]) -> LazyCells:
        return LazyCells(lambda heaps: function(self.read(heaps)), self.heaps)

    def reshape(self, _: int) -> LazyCells:
        return self

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return self[-1:].dtype

    def max(self, initial: int = 0) -> int:
        return max(initial, self._largest)

    @cached_property
    def _largest(self) -> int:
        return max(int(self[at : at + _CHUNK].max()) for at in range(0, len(self), _CHUNK))
