"""The table of any game over integer coordinates, bottom-up from its options.

A rule is compiled once its table is large enough to repay that. Each cell that the compiled code
can't do exactly, or whose options do not come earlier, is left to the memoised search.
"""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from contextlib import closing, suppress
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, UNKNOWN, Shape, cell_for
from grundy.core.compiling import compiling
from grundy.core.convention import Convention
from grundy.core.errors import BadInput, Infeasible
from grundy.core.notes import note
from grundy.core.options import State
from grundy.core.policy import SECOND
from grundy.core.ruleset import Ruleset
from grundy.engines.arrays import Array
from grundy.engines.offers import Program
from grundy.engines.rules.slowness import Slowness
from grundy.engines.searches.search import Search
from grundy.engines.tables.table import Table

if TYPE_CHECKING:
    from grundy.engines.rules.bounded import Bound
    from grundy.engines.rules.kernel import GapKernel, RuleKernel

_FUEL = 30_000_000
_FUEL_WORK = 1.2
_CELL_WORK = 2000
_GAP_WORK = 600
# A cell that is left to Python costs about as much as this many that are compiled.
_MOST_WIDENING = 1024
# Fewer cells than this say little about the cost of the rest.
_FEW_CELLS = 16
# A guess at a compiled cell whose loops are run as they are written.
_LOOP_CELL_WORK = 500
_MOST_COMPILED_CELLS = 2**31 - 2
_LARGEST_MEMO = 1_000_000
# After this many cells of one box have been left to the search, its moves are taken to leave it.
_MANY_ESCAPES = 16
# From this depth, a rule's loops cost far more than its options tell.
_DEEP_LOOPS = 3
_TURN_WORK = 30
_CELLS_A_LOOK, _SLOWER_THAN_COUNTED = 64, 4


def _depth(node: object) -> int:
    """How deeply the loops of a lifted rule are nested."""
    from grundy.ir.nodes import For, Node

    inner = node.fields if isinstance(node, Node) else node if isinstance(node, tuple) else ()
    return isinstance(node, For) + max(map(_depth, inner), default=0)


class GridTable(Table):
    is_closed = False

    def __init__(self, game: Ruleset, budget: Budget, convention: Convention) -> None:
        super().__init__(budget, game.coordinates or 1, "i")
        self.game, self.slowness = game, Slowness(game.name)
        self.program = self.predicate = game.offer(Program)
        # The program while its kernel runs the loops as they are written.
        self.literal: Program | None = None
        self.gaps: GapKernel | None = None
        self.search = Search(game, budget, convention)
        self.search.table = self
        # What growing may cost in all, and what one cell may spend on a search of its own.
        self.allowance, self.cell_work = Allowance(budget, 0), math.inf
        self.kernel: RuleKernel | None = None
        self.laid_out: Shape = self.shape
        self.largest = self.escapes = self.interpreted = 0
        self.interpreted_seconds = 0.0
        # Gives a cell without its options, for a game that has a formula.
        self.shortcut: Callable[[State], int] | None = None

    @property
    def layout(self) -> Shape:
        return self.laid_out

    @cached_property
    def bounds(self) -> dict[int, Bound]:
        from grundy.engines.rules.bounded import bounds_of

        program = self.game.offer(Program)
        return {} if program is None else bounds_of(program)

    def grow(self, shape: Shape) -> None:
        """A large box takes in all of a bounded coordinate, so that no move leaves it that way."""
        wide = list(shape)
        large = math.prod(shape) * _CELL_WORK > self.budget.policy.engines.compiled_rule_work / 8
        if len(shape) > 1 and large and not self.holds(shape):
            for axis, bound in self.bounds.items():
                wide[axis] = max(wide[axis], bound.extent)
        if math.prod(shape) < math.prod(wide) <= _MOST_WIDENING * math.prod(shape):
            try:
                self.grow_to(tuple(wide))
            except BadInput:  # perhaps in a cell that was not asked for
                self.bounds = {}
        self.grow_to(shape)

    def grow_to(self, shape: Shape) -> None:
        buffer, whole = self.buffer, self.shape
        try:
            super().grow(shape)
        except (BadInput, Infeasible):
            # Part of a larger box shows no law, but the last whole box may.
            if len(shape) > 1:
                if self.checkpoint is not None:
                    self.checkpoint.flush()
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
        compile_from = self.budget.policy.engines.compiled_rule_work
        cell_work, self.escapes = _CELL_WORK, 0
        earlier, began = self.interpreted_seconds, self.budget.processor_seconds()
        if len(shape) > 1 and self.program is not None and self.loop_depth >= _DEEP_LOOPS:
            cell_work += _TURN_WORK * (sum(shape) // 2) ** self.loop_depth
        while start < stop:
            cells, usual = max(stop, self.wanted), self.work // max(_FEW_CELLS, self.interpreted)
            least_work = self.work + max((stop - start) * cell_work, (cells - start) * usual)
            if self.program is not None and least_work > compile_from:
                self.compile(self.program, at_length=cells * _LOOP_CELL_WORK > compile_from)
                next_look = 0
            if self.kernel is not None and stop <= _MOST_COMPILED_CELLS:
                before, first = self.work, start
                start = self.run(self.kernel, start, stop)
                ahead = (self.work - before) * (stop - start) // max(1, start - first)
                if self.literal and self.work + min(ahead, 50 * self.work) > compile_from:
                    self.compile(self.literal, at_length=True)
                    next_look = 0
            else:
                self.interpret(start)
                start += 1
                if self.program is not None and not start % _CELLS_A_LOOK:
                    # A long loop that gives few options is not seen by the count.
                    seconds = earlier + self.budget.processor_seconds() - began
                    self.interpreted_seconds = seconds
                    if seconds * SECOND > _SLOWER_THAN_COUNTED * compile_from:
                        self.compile(self.program, at_length=True)
                        next_look = 0
            if len(shape) == 1:
                self.shape = (start,)
            if self.work >= next_look or start == stop:
                next_look = self.work + SECOND // 30
                self.advance(start, stop)
                if start < stop and self.allowance.left <= 0:
                    raise Infeasible(f"the table of {self.game.name} costs too much to go on")
        self.shape = shape

    @cached_property
    def loop_depth(self) -> int:
        from grundy.ir.lift import Opaque

        with suppress(Opaque):
            if self.program is not None:
                return _depth(self.program.options(numpy_arrays=True).program)
        return 0

    def fill_by_levels(self, kernel: RuleKernel) -> None:
        from grundy.engines.grids.levels import fill_by_levels

        if self.predicate is not None:
            self.compile_predicate(self.predicate)
        if self.game.space.has_gaps and self.gaps is None:
            return
        cells, memory = self.storage().reshape(self.laid_out), self.budget.memory_limit / 4
        with closing(fill_by_levels(cells, kernel, self.gaps, memory)) as steps:
            for count, work in enumerate(steps):
                self.spend(work)
                if not count % 16:
                    self.budget.check()
                    if self.allowance.left <= 0:
                        break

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
        if self.game.space.has_gaps:
            self.mark_gaps(len(self.cells) - copied)

    def mark_gaps(self, fresh: int) -> None:
        """Mark the unfinished cells that are not positions."""
        if self.predicate and fresh * _GAP_WORK > self.budget.policy.engines.compiled_rule_work / 8:
            self.compile_predicate(self.predicate)
        index, stop = self.size if len(self.shape) == 1 else 0, len(self.cells)
        while index < stop:
            if self.gaps is not None and stop <= _MOST_COMPILED_CELLS:
                _, index, fuel = self.gaps.fill(self.buffer, self.laid_out, index, stop, _FUEL)
                self.spend(int((_FUEL - max(fuel, 0)) * _FUEL_WORK))
                self.budget.check()
            elif not index % 256:
                self.spend(256 * _GAP_WORK)
                self.budget.check()
            unknown = index < stop and self.cells[index] == UNKNOWN
            if unknown and not self.game.space.exists(self.position(index)):
                self.cells[index] = NO_POSITION
            index += 1

    def compile_predicate(self, program: Program) -> None:
        from grundy.ir.lift import Opaque

        self.predicate = None
        with compiling(), suppress(Opaque):
            from grundy.engines.rules.kernel import GapKernel

            self.gaps = (lifted := program.validity()) and GapKernel(lifted)

    def receive(self, shape: Shape, layout: Shape, start: int, cells: Array) -> None:
        import numpy as np

        self.lay_out(tuple(map(max, shape, self.laid_out)))
        self.largest = max(self.largest, int(cells.max()))
        if len(shape) == 1:
            super().receive(shape, layout, start, cells)
            return
        places = np.array(np.unravel_index(np.arange(start, start + len(cells)), layout))
        inside = (self.laid_out > places.T).all(axis=1)
        self.storage().reshape(self.laid_out)[tuple(places[:, inside])] = cells[inside]

    def position(self, index: int) -> State:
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
            self.spend(3 * _CELL_WORK)
            self.budget.check()
            return
        search, before = self.search, self.search.options_seen
        self.interpreted += 1
        if len(search.memo) > _LARGEST_MEMO and before < 30 * index and not search.loopy:
            search.memo.clear()
        search.allow(self.allowance.part(self.cell_work))
        self.cells[index] = cell = cell_for(search.value(self.position(index)))
        self.largest = max(self.largest, cell)
        self.work += (work := int((search.options_seen - before) * search.option_work))
        self.slowness.interpreted(work + _CELL_WORK)
        self.spend(_CELL_WORK)

    def spend(self, work: int) -> None:
        self.work += work
        self.allowance.spend(work)

    def compile(self, program: Program, *, at_length: bool) -> None:
        """Make the kernel. Only one that runs `at_length` repays a look at the moves' shapes."""
        from grundy.ir.lift import Opaque

        self.program, self.literal = None, None if at_length else program
        try:
            with compiling():
                kernel = self.kernel_for(program, at_length)
        except Opaque as reason:
            self.slowness.not_compiled(reason.reason, reason.line)
            return
        if self.kernel is None:
            self.slowness.compiled()
        if kernel is not self.kernel:
            self.kernel, self.method = kernel, "compiled table of values"
            self.restart_count()

    def kernel_for(self, program: Program, at_length: bool = False) -> RuleKernel:
        from grundy.engines.rules.kernel import RuleKernel
        from grundy.engines.rules.number_kernel import NumberKernel

        lifted, convention = program.options(numpy_arrays=True), self.search.convention
        methods: tuple[str, ...] = ()
        if at_length and convention.form is None:
            from grundy.engines.rules.shapes.rewriting import fastest

            lifted, methods = fastest(program)
        for method in methods:
            note(f"{self.game.name} uses {method}")
        if self.kernel is not None:
            if not methods:
                return self.kernel
            self.largest = max(self.largest, self.kernel.size - 1)
        if convention.form is None:
            return RuleKernel(lifted, convention.ended, self.budget.memory_limit / 4)
        return NumberKernel(lifted, convention)

    def run(self, kernel: RuleKernel, start: int, stop: int) -> int:
        """Let the kernel go as far as it can from `start`, and return where to go on."""
        from grundy.engines.rules.kernel import Stop

        if self.largest >= kernel.size:
            self.budget.require(10 * self.largest + len(self.buffer), "marking the values")
            kernel.reset(self.largest)
        # The first try at a cell may go in catching up with the cells before it.
        for _ in range(2):
            status, index, fuel = kernel.fill(self.buffer, self.laid_out, start, stop, _FUEL)
            self.spend(int((_FUEL - max(fuel, 0)) * _FUEL_WORK))
            if status != Stop.OUT_OF_FUEL or index > start:
                break
        if status == Stop.VALUE_TOO_LARGE:
            self.largest = kernel.size
        elif status == Stop.ESCAPED or (status == Stop.OUT_OF_FUEL and index == start):
            self.escapes += 1
            if self.escapes == _MANY_ESCAPES and len(self.laid_out) > 1:
                self.fill_by_levels(kernel)
            self.interpret(index)
            self.spend(3 * _CELL_WORK)
            return index + 1
        return index
