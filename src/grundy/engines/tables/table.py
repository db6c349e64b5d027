"""A table of values that grows on demand, in a store that NumPy can share but does not need."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Iterator
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.integers import brief
from grundy.core.period import Period
from grundy.engines.arrays import Array
from grundy.engines.tables.store import Buffer, DenseStore

if TYPE_CHECKING:
    from pathlib import Path

_CHUNK = 1 << 20


class Proof(NamedTuple):
    """A period, the theorem that gives it, and the last heap that the theorem needed."""

    period: Period
    theorem: str
    checked_to: int


class TableCheckpoint(Protocol):
    """Where a table's finished cells outlive the run."""

    folder: Path
    identity: bytes

    def restore(self, table: Table, shape: Shape) -> None: ...
    def save(self, table: Table, done: int, *, now: bool) -> None: ...
    def flush(self) -> None: ...


class Table:
    """The values of every cell below `shape`, in row order. Subclasses supply `fill`."""

    method = "table of values"
    # False where cells only tell P (0) from N (1).
    knows_values = True
    # Whether every cell is a heap with a value, whose options are all in the table too.
    is_closed = True

    def __init__(self, budget: Budget, coordinates: int = 1, typecode: str = "B") -> None:
        self.budget = budget
        self.shape: Shape = (0,) * coordinates
        self.store = DenseStore(budget, typecode)
        # Nominal nanoseconds spent so far; see `policy.SECOND`.
        self.work = 0
        self.checkpoint: TableCheckpoint | None = None
        # False once the table is to grow whatever that costs, so that `work` decides nothing.
        self.metered = True
        self.wanted = 0  # the cells that were asked for, which may take many steps
        self._history: list[tuple[int, int]] = []

    def fill(self, shape: Shape) -> None:
        """Compute the cells up to `shape`, moving `self.shape` and `self.work` on."""
        raise NotImplementedError

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def layout(self) -> Shape:
        """The shape that `cells` are laid out in, which may be ahead of what is finished."""
        return self.shape

    @property
    def width(self) -> int:
        return self.store.cells.itemsize

    @property
    def cells(self) -> memoryview:
        return self.store.cells

    @property
    def buffer(self) -> Any:
        return self.store.buffer

    @property
    def typecode(self) -> str:
        return self.store.cells.format

    def holds(self, shape: Shape) -> bool:
        return all(map(int.__le__, shape, self.shape))

    def grow(self, shape: Shape) -> None:
        if not self.holds(shape):
            shape = tuple(map(max, shape, self.shape))
            self.require(shape)
            if self.checkpoint is not None:
                self.checkpoint.restore(self, shape)
            if not self.holds(shape):
                self.fill(shape)
            if self.checkpoint is not None:
                self.checkpoint.save(self, self.size, now=True)
            self._history.append((self.size, self.work))

    def require(self, shape: Shape) -> None:
        cells = math.prod(shape)
        self.budget.require(cells * self.width, f"a table of {brief(cells)} values")

    def forecast(self, shape: Shape) -> float:
        """The work that growing to `shape` would add, judged by the growth so far."""
        cells = math.prod(map(max, shape, self.shape))
        if cells * self.width > self.budget.memory_limit:
            return math.inf
        points = [point for point in self._history if min(point) > 0]
        if not points:
            return 1000.0 * cells
        size, work = points[-1]
        earlier = [point for point in points if point[0] <= size * 0.7]
        exponent = 2.0
        if earlier:
            exponent = math.log(work / earlier[-1][1], size / earlier[-1][0])
        return float(work * ((cells / size) ** min(max(exponent, 1.0), 4.0) - 1))

    def python_allowance(self, driver: str) -> int:
        """The work to do in Python before turning to the kernel that the module `driver` runs.

        A kernel that is loaded already pays sooner. That changes `work` and no value, so it is
        heeded only where `work` decides nothing.
        """
        work = self.budget.policy.engines.compiled_table_work
        return work // 100 if not self.metered and driver in sys.modules else work

    def restart_count(self) -> None:
        """Forget the work so far, when a faster way of filling takes over."""
        if self.checkpoint is None:  # a resumed table could not tell where that happened
            self.work = 0
            self._history.clear()

    def heaps_with(self, value: int, span: range) -> Iterator[int]:
        """The heaps of an ascending range within the table that have a value."""
        return compress(span, map(value.__eq__, self.cells[span.start : span.stop : span.step]))

    def distinct_values(self, heaps: slice) -> list[int]:
        import numpy as np

        cells, found = self.array()[heaps], set()
        for start in range(0, len(cells), _CHUNK):
            chunk = cells[start : start + _CHUNK]
            least = int(chunk.min())
            present = np.zeros(int(chunk.max()) - least + 1, bool)
            present[chunk - least] = True
            found.update((np.flatnonzero(present) + least).tolist())
            self.budget.check()
        return sorted(found)

    def index(self, position: object) -> int | None:
        """Where a position is among `cells`, or None if it is not in the table."""
        if len(self.shape) == 1:
            return position if type(position) is int and 0 <= position < self.shape[0] else None
        if type(position) is not tuple or len(position) != len(self.shape):
            return None
        index = 0
        for coordinate, extent in zip(position, self.layout, strict=True):
            if type(coordinate) is not int or not 0 <= coordinate < extent:
                return None
            index = index * extent + coordinate
        return index

    def array(self) -> Array:
        """The finished cells as a NumPy array that shares the buffer."""
        return self.storage()[: self.size].reshape(self.shape)

    def storage(self) -> Array:
        """Every cell that there is room for, finished or not."""
        return self.store.array()

    def reserve(self, cells: int, largest_value: int = 0) -> None:
        """Make room for `cells` values in one coordinate, none above `largest_value`."""
        self.store.reserve(cells, largest_value, self.size)

    def adopt(self, buffer: Buffer, typecode: str) -> None:
        self.store.adopt(buffer, typecode)

    def append(self, values: Iterable[int]) -> None:
        """Add values to a table in one coordinate that has room for them."""
        for value in values:
            heap = self.shape[0]
            if value > 255:
                self.reserve(0, value)
            self.store.cells[heap] = value
            self.shape = (heap + 1,)

    def advance(self, done: int, total: int) -> None:
        """Save and show progress. Every cell before `done` is final."""
        if self.checkpoint is not None:
            self.checkpoint.save(self, done, now=False)
        self.budget.report("tabulating", done, max(total, self.wanted))

    def save_to(self, checkpoint: TableCheckpoint | None) -> None:
        self.checkpoint = checkpoint

    def receive(self, shape: Shape, layout: Shape, start: int, cells: Array) -> None:
        """Take saved cells, from index `start` of `layout`, as far as they lie within `shape`."""
        cells = cells[: shape[0] - start]
        self.reserve(shape[0], int(cells.max()))
        self.storage()[start : start + len(cells)] = cells
        self.shape = (start + len(cells),)
