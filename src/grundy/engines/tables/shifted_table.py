"""A table that is another game's, a few heaps along."""

from grundy.core.cells import Shape
from grundy.engines.tables.table import Table, TableCheckpoint

_CHUNK = 1 << 24


class ShiftedTable(Table):
    """Heap n holds heap n + `offset` of another table, or 0 if that is negative."""

    def __init__(self, inner: Table, offset: int) -> None:
        super().__init__(inner.budget)
        self.inner = inner
        self.offset = offset

    def fill(self, shape: Shape) -> None:
        (stop,), inner = shape, self.inner
        inner.grow((max(1, stop + self.offset),))
        self.budget.require(2 * stop * inner.width, "a table and its shifted copy")
        self.reserve(stop, 256**inner.width - 1)
        for start in range(max(self.size, -self.offset), stop, _CHUNK):
            end = min(stop, start + _CHUNK)
            self.cells[start:end] = inner.cells[start + self.offset : end + self.offset]
            self.budget.check()
        self.shape, self.work = shape, inner.work

    def save_to(self, checkpoint: TableCheckpoint | None) -> None:
        self.inner.save_to(checkpoint)

    def forecast(self, shape: Shape) -> float:
        return self.inner.forecast((shape[0] + self.offset,))
