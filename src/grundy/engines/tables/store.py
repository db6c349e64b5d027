"""Where a table's cells lie in memory: their type, their growth, and NumPy's view of them."""

import mmap
import struct
import sys
from contextlib import suppress
from typing import TypeAlias, cast

from grundy.core.budget import Budget
from grundy.core.integers import brief
from grundy.engines.arrays import Array

Buffer: TypeAlias = bytearray | mmap.mmap

_WIDER = {"B": "H", "H": "I"}
_MAPPED_FROM = 1 << 20  # bytes
# Mapped room to grow into costs nothing until it is written, and saves copies.
_SPARED_FROM, _MOST_SPARE = _MAPPED_FROM // 4, 1 << 25
_COPIED_AT_ONCE = 1 << 24  # cells
_LEAST_FOR_NUMPY = 10_000  # cells


class DenseStore:
    """One whole integer for each cell, zero until it is written.

    The view `cells` is the only state, so an interruption finds the old cells or the new ones.
    A view that was handed out stays valid, though it may not see later writes.
    """

    def __init__(self, budget: Budget, typecode: str = "B") -> None:
        self.budget = budget
        self.cells = _view(bytearray(), typecode)

    @property
    def buffer(self) -> Buffer:
        """The bytes of the cells, perhaps with spare room after them."""
        return cast(Buffer, self.cells.obj)

    def array(self) -> Array:
        import numpy as np

        return np.frombuffer(self.cells, self.cells.format)

    def adopt(self, buffer: Buffer, typecode: str) -> None:
        self.cells = _view(buffer, typecode)

    def reserve(self, count: int, largest_value: int, kept: int) -> None:
        """Make room for `count` cells up to `largest_value`, and keep the first `kept`."""
        old, typecode = self.cells, self.cells.format
        while largest_value >> 8 * struct.calcsize(typecode) and typecode in _WIDER:
            typecode = _WIDER[typecode]
        if typecode == old.format and count <= len(old):
            return
        count, width = max(count, len(old)), struct.calcsize(typecode)
        size, purpose = count * width, f"a table of {brief(count)} values"
        self.budget.require(size, purpose)
        if typecode == old.format and size <= len(self.buffer):
            self.cells = _view(self.buffer, typecode)[:count]
            return
        self.budget.require(kept * (old.itemsize + width), f"widening {purpose}")
        # Past half the limit there would be no room for a copy, so later growth is in place.
        limit = self.budget.memory_limit // width * width
        spare = min(7 * size, _MOST_SPARE, limit // 2 - size) if size >= _SPARED_FROM else 0
        room = limit if 2 * size > limit else size + spare // width * width
        new = _view(_zeros(room), typecode)[:count]
        for start in range(0, kept, _COPIED_AT_ONCE):
            if start:
                self.budget.check()
            part = slice(start, min(kept, start + _COPIED_AT_ONCE))
            _copy(old[part], new[part])
        self.cells = new


def _view(buffer: Buffer, typecode: str) -> memoryview:
    return cast(memoryview, memoryview(buffer).cast(typecode))  # type: ignore[call-overload]


def _zeros(size: int) -> Buffer:
    """Zero bytes. A large run of them takes neither time nor memory until it is written."""
    if size < _MAPPED_FROM:
        return bytearray(size)
    # Windows would set memory aside twice for pages that are copied on writing.
    access = mmap.ACCESS_WRITE if sys.platform == "win32" else mmap.ACCESS_COPY
    try:
        pages = mmap.mmap(-1, size, access=access)
    except OSError:
        raise MemoryError from None
    if sys.platform == "linux":
        with suppress(OSError):  # a fault for each small page costs more than filling it
            pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def _copy(source: memoryview, target: memoryview) -> None:
    if source.format == target.format:
        target[:] = source
    elif len(source) < _LEAST_FOR_NUMPY:
        for index, value in enumerate(source):
            target[index] = value
    else:
        import numpy as np

        np.asarray(target)[:] = source
