"""A table that is another game's, a few heaps along."""

from grundy.core.cells import Shape
from grundy.engines.tables.table import Store, Table


class ShiftedTable(Table):
    """Heap n holds heap n + `offset` of another table, or 0 if that is negative."""

    def __init__(self, inner: Table, offset: int) -> None:
        super().__init__(inner.budget)
        self.inner = inner
        self.offset = offset

    def fill(self, shape: Shape) -> None:
        (stop,), inner = shape, self.inner
        inner.grow((max(1, stop + self.offset),))
        lead = max(0, -self.offset)
        cells = inner.cells[max(0, self.offset) : stop + self.offset]
        self.adopt(bytearray(lead * inner.width) + cells.tobytes(), inner.typecode)
        self.shape, self.work = shape, inner.work

    def save_to(self, store: Store) -> None:
        self.inner.save_to(store)

    def forecast(self, shape: Shape) -> float:
        return self.inner.forecast((shape[0] + self.offset,))
