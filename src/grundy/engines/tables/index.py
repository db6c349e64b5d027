"""Answers about ranges of a table's cells, which stop scanning once an index would be cheaper."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import accumulate, compress, count, product
from operator import xor
from typing import TYPE_CHECKING

from grundy.core.moves import ascending
from grundy.core.unlisted import Each

if TYPE_CHECKING:
    from grundy.engines.tables.table import Table


class TableIndex:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.forget()

    def forget(self) -> None:
        self.extent, self.scanned = (self.table.shape, self.table.layout), 0
        self.heaps: dict[int, array[int]] | None = None
        self.prefixes: Sequence[int] = ()
        self.gaps: Sequence[int] = ()

    def repays(self, span: range) -> bool:
        """Whether to use an index for a range of cells. The table may have grown since the last."""
        if self.extent != (self.table.shape, self.table.layout):
            self.forget()
        self.table.budget.check()
        self.scanned += len(span)
        return span.step == 1 and self.scanned > 4 * len(self.table.cells)

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        if not self.repays(span):
            return self.table.heaps_with(value, span)
        heaps, places = self.places(value, span)
        return map(heaps.__getitem__, places)

    def count_with(self, value: int, span: range) -> int:
        if not self.repays(span):
            return sum(1 for _ in self.table.heaps_with(value, span))
        return len(self.places(value, span)[1])

    def places(self, value: int, span: range) -> tuple[Sequence[int], range]:
        if self.heaps is None:
            heaps: dict[int, array[int]] = defaultdict(partial(array, "q"))
            for heap, cell in enumerate(self.table.cells[: self.table.size]):
                heaps[cell].append(heap)
            self.heaps = heaps
        found = self.heaps.get(value, ())
        return found, range(bisect_left(found, span.start), bisect_left(found, span.stop))

    def box_value(self, box: Each) -> int | None:
        """The XOR of a box, or None unless the table has a value for each of its cells."""
        table, total = self.table, 0
        if not table.knows_values or None in (table.index(box.least), table.index(box.greatest)):
            return None
        *rows, last = map(ascending, box.sides)
        for row in product(*rows):
            base = table.index((*row, 0)) or 0
            value = self.row_value(range(base + last.start, base + last[-1] + 1, last.step))
            if value is None:
                return None
            total ^= value
        return total

    def row_value(self, span: range) -> int | None:
        cells = self.table.cells
        if not self.repays(span):
            row = cells[span.start : span.stop : span.step]
            return reduce(xor, row) if min(row) >= 0 else None
        if not self.prefixes:
            self.gaps = array("q", compress(count(), map((0).__gt__, cells)))
            self.prefixes = array("q", accumulate(cells, xor, initial=0))
        if bisect_left(self.gaps, span.start) < bisect_left(self.gaps, span.stop):
            return None
        return self.prefixes[span.start] ^ self.prefixes[span.stop]
