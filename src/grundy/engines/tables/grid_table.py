"""The table of any game over integer coordinates, bottom-up from its options.

A rule is compiled once its table is large enough to repay that. Each cell that the compiled code
can't do exactly, or whose options do not come earlier, is left to the memoised search.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING, Any, NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, UNKNOWN, Shape, cell_for
from grundy.core.errors import Infeasible, LimitMet, OutOfReach
from grundy.core.game import Game
from grundy.core.notes import note
from grundy.core.policy import SECOND
from grundy.engines.searches.search import Search
from grundy.engines.tables.table import Table

if TYPE_CHECKING:
    from grundy.engines.rules.kernel import RuleKernel

# Interpreting for this long costs about as much as compiling.
COMPILE_AFTER = SECOND // 8
_FUEL = 30_000_000
_FUEL_WORK = 1.2
_CELL_WORK = 2000
_MOST_COMPILED_CELLS = 2**31 - 2
_LARGEST_MEMO = 1_000_000


class Source(NamedTuple):
    """A function of the coordinates that gives a game's options, and its keyword arguments."""

    function: Callable[..., Any]
    keywords: dict[str, Any]


class GridTable(Table):
    is_closed = False

    def __init__(self, game: Game, budget: Budget, source: Source | None = None) -> None:
        super().__init__(budget, game.coordinates or 1, "i")
        self.game = game
        self.source = source
        self.search = Search(game, budget, self)
        self.kernel: RuleKernel | None = None
        self.laid_out: Shape = self.shape
        self.largest = 0
        # Gives a cell without its options, for a game that has a formula.
        self.shortcut: Callable[[Any], int] | None = None

    @property
    def layout(self) -> Shape:
        return self.laid_out

    def grow(self, shape: Shape) -> None:
        buffer, whole = self.buffer, self.shape
        try:
            super().grow(shape)
        except OutOfReach as error:
            # Part of a larger box shows no law, but the last whole box may.
            if len(shape) > 1 and not isinstance(error, LimitMet):
                if self._store is not None:
                    self._store.flush()
                self.laid_out = self.shape = whole
                self.adopt(buffer, "i")
            raise

    def fill(self, shape: Shape) -> None:
        start = self.size if shape[1:] == self.shape[1:] else 0
        self.lay_out(tuple(map(max, shape, self.laid_out)))
        if len(shape) > 1:
            shape, self.shape = self.laid_out, (0,) * len(shape)
        stop, next_look = math.prod(shape), 0
        if self.kernel is not None:
            self.kernel.reset(max(self.largest, self.kernel.size - 1))
        while start < stop:
            if self.work > self.ceiling:
                raise Infeasible(f"the table of {self.game.name} costs too much to go on")
            least_work = self.work + (stop - start) * _CELL_WORK
            if self.source is not None and least_work > COMPILE_AFTER:
                self.compile(self.source)
            if self.kernel is not None and stop <= _MOST_COMPILED_CELLS:
                start = self.run(self.kernel, start, stop)
            else:
                self.interpret(start)
                start += 1
            if len(shape) == 1:
                self.shape = (start,)
            if self.work >= next_look or start == stop:
                next_look = self.work + SECOND // 30
                self.advance(start, stop)
        self.shape = shape

    def lay_out(self, shape: Shape) -> None:
        """Move the cells into a larger box, and mark the new ones."""
        if shape == self.laid_out:
            return
        old, old_shape, width = self.cells, self.laid_out, shape[-1]
        self.adopt(bytearray(array("i", [UNKNOWN]).tobytes()) * math.prod(shape), "i")
        self.laid_out = shape
        copied = 0
        for row, head in enumerate(product(*map(range, shape[:-1]))):
            kept = old_shape[-1] if all(map(int.__lt__, head, old_shape)) else 0
            self.cells[row * width : row * width + kept] = old[copied : copied + kept]
            copied += kept
            for last in range(kept, width) if self.game.has_gaps else ():
                if not self.game.exists((*head, last) if head else last):
                    self.cells[row * width + last] = NO_POSITION
                if not last % 4096:
                    self.budget.check()
        self.work += 300 * (len(self.cells) - copied) * self.game.has_gaps

    def receive(self, shape: Shape, layout: Shape, start: int, cells: Any) -> None:
        import numpy as np

        self.lay_out(tuple(map(max, shape, self.laid_out)))
        self.largest = max(self.largest, int(cells.max()))
        if len(shape) == 1:
            super().receive(shape, layout, start, cells)
            return
        places = np.array(np.unravel_index(np.arange(start, start + len(cells)), layout))
        inside = (self.laid_out > places.T).all(axis=1)
        self.storage().reshape(self.laid_out)[tuple(places[:, inside])] = cells[inside]

    def position(self, index: int) -> Any:
        coordinates = []
        for extent in self.laid_out[:0:-1]:
            index, coordinate = divmod(index, extent)
            coordinates.append(coordinate)
        return (index, *coordinates[::-1]) if coordinates else index

    def interpret(self, index: int) -> None:
        if self.cells[index] != UNKNOWN:
            return
        if self.shortcut is not None:
            self.cells[index] = self.shortcut(self.position(index))
            self.work += 3 * _CELL_WORK
            return
        search, before = self.search, self.search.options_seen
        if len(search.memo) > _LARGEST_MEMO and before < 30 * index and not search.loopy:
            search.memo.clear()
        left = self.ceiling - self.work
        search.allow(self.cell_allowance or (left if left < math.inf else None))
        self.cells[index] = cell = cell_for(search.value(self.position(index)))
        self.largest = max(self.largest, cell)
        self.work += _CELL_WORK + (search.options_seen - before) * self.game.option_work

    def compile(self, source: Source) -> None:
        from grundy.engines.native.source import Unsupported
        from grundy.engines.rules.kernel import RuleKernel

        self.source = None
        try:
            self.kernel = RuleKernel(*source, len(self.shape))
        except Unsupported as reason:
            note(f"{self.game.name} runs in Python, because {reason}")
        else:
            note(f"{self.game.name} runs as native code")
            self.method = "compiled table of values"
            self.restart_count()

    def run(self, kernel: RuleKernel, start: int, stop: int) -> int:
        """Let the kernel go as far as it can from `start`, and return where to go on."""
        from grundy.engines.rules.kernel import Stop

        if self.largest >= kernel.size:
            self.budget.require(10 * self.largest + len(self.buffer), "marking the values")
            kernel.reset(self.largest)
        status, index, fuel = kernel.fill(self.buffer, self.laid_out, start, stop, _FUEL)
        self.work += int((_FUEL - max(fuel, 0)) * _FUEL_WORK)
        if status == Stop.VALUE_TOO_LARGE:
            self.largest = kernel.size
        elif status == Stop.ESCAPED or (status == Stop.OUT_OF_FUEL and index == start):
            self.interpret(index)
            self.work += 3 * _CELL_WORK
            return index + 1
        return index
