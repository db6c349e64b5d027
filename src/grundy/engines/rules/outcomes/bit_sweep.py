"""The outcomes of any compiled rule that never splits, at a bit for each cell.

Each row is padded to whole words. Nothing is left to Python: where a cell would be, this gives up.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from functools import cache
from math import prod

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, P_CELL, Shape
from grundy.core.compiling import compiling
from grundy.core.errors import Infeasible
from grundy.core.integers import brief
from grundy.core.notes import note
from grundy.engines.rules.compiler import Compiled, Stop
from grundy.engines.rules.machine import I64, Bit, Word
from grundy.engines.rules.outcomes.rows import OutcomeSweep, Rows, words_for
from grundy.engines.rules.packed import GAPS, LOSING
from grundy.engines.rules.shapes.host import Host, Method, SetMethod, Stores
from grundy.engines.rules.shapes.rewriting import reshaped
from grundy.engines.rules.shapes.store import BITS
from grundy.engines.rules.sweep import ENDED, Cells, Kernel
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

_FUEL, _MOST_FUEL = 30_000_000, 1_000_000_000
_WORDS_AT_ONCE = 1 << 15
_CELL_WORK, _SET_WORK = 4, 8


class BitSweep(OutcomeSweep):
    method = "a table of one bit for each cell"

    def __init__(self, rule: Lifted, valid: Lifted | None, misere: bool) -> None:
        (self.rule, self.methods), self.valid, self.misere = reshaped(rule), valid, misere
        self.has_gaps = valid is not None

    @staticmethod
    def suits(rule: Lifted) -> bool:
        return all(
            isinstance(node, ir.Parts) and [*map(type, node.parts)] == [ir.Position]
            for node in ir.walk(rule.program)
            if isinstance(node, ir.Option) and not isinstance(node, ir.Win)
        )

    def work(self, shape: Shape) -> float:
        return prod(shape) * (_CELL_WORK + _work(self.rule.program.body, sum(shape) / len(shape)))

    def rows(self, shape: Shape, budget: Budget) -> Iterator[Rows]:
        words, total, planes = words_for(shape), prod(shape[:-1]), 1 + (self.valid is not None)
        if max(shape) >> 30:
            raise Infeasible("a side of its box is too long")
        if 8 * planes * words * total > budget.memory_limit / 2:  # a law may yet answer
            raise Infeasible(f"a table of {brief(prod(shape))} outcomes would not fit in memory")
        with compiling():
            passes = [(_Gaps, self.valid), (_Outcomes, self.rule)]
            kernels = [
                _BitKernel(_with_planes(kind, planes), lifted, shape[-1], self.misere, budget)
                for kind, lifted in passes
                if lifted is not None
            ]
        for method in self.method, *self.methods:
            note(f"outcomes by {method}")
        bits = np.zeros((total, words, planes), np.int64)
        cells, padded, at_once = bits.data, (*shape[:-1], 64 * words), _WORDS_AT_ONCE // words + 1
        for first in range(0, total, at_once):
            done = bits[first : first + at_once]
            for kernel in kernels:
                start, stop, fuel = first * padded[-1], (first + len(done)) * padded[-1], _FUEL
                while start < stop:
                    budget.report("finding outcomes", start, prod(padded))
                    status, index, _ = kernel.fill(cells, padded, start, stop, fuel)
                    start, fuel = index, _FUEL if index > start else 2 * fuel
                    if status == Stop.ESCAPED or fuel > _MOST_FUEL:
                        raise Infeasible("some of its outcomes need Python, or later cells")
            yield Rows(first, done[..., LOSING], done[..., GAPS] if self.valid else None)


def _work(root: object, side: float) -> float:
    """Roughly what a cell costs, if a loop of unknown length runs over half a side."""
    match root:
        case Method():
            return _SET_WORK if isinstance(root, SetMethod) else 10 * _SET_WORK
        case ir.For(_, ir.Span(ir.Constant(start), ir.Constant(stop)), body):
            return min(abs(stop - start), 10 * side) * _work(body, side)
        case ir.For(body=body) | ir.While(body=body):
            return side / 2 * _work(body, side)
        case ir.Yield():
            return 1
        case ir.Node():
            return _work(root.fields, side)
    return sum(_work(item, side) for item in root) if isinstance(root, tuple) else 0


class _BitKernel(Kernel):
    def __init__(
        self, compiler: type[_Bits], lifted: Lifted, width: int, misere: bool, budget: Budget
    ) -> None:
        self._code, self.size, self._ended = Compiled(compiler, lifted), width, int(misere)
        self._stores = Stores(lifted.program, budget.memory_limit / 4)

    def arrays(self, cells: Cells, shape: Shape) -> tuple[array[int], ...]:
        return (self._stores.addresses(cells, shape, 64),)


@cache
def _with_planes(kind: type[_Bits], planes: int) -> type[_Bits]:
    """Compiled code is shared by the class of its compiler."""
    return type(kind.__name__, (kind,), {"planes": planes})


class _Bits(Host):
    """`size` is the number of cells in a row before its padding."""

    item_types = I64, I64, I64
    most_cells = 1 << 60

    def is_skipped(self, position: list[Word]) -> Bit:
        is_gap = self.machine.test(self.read_cell(self.cells, self.index), "==", NO_POSITION)
        return self.builder.or_(self.machine.test(position[-1], ">=", self.size), is_gap)


class _Gaps(_Bits):
    def visit(self, position: list[Word]) -> None:
        with self.builder.if_then(self.machine.test(self.run(self.program, position), "==", 0)):
            self.set_bit(self.cells, self.index, GAPS)


class _Outcomes(_Bits):
    def visit(self, position: list[Word]) -> None:
        machine, builder = self.machine, self.builder
        self.addresses, self.has_moved = self.arguments[2], machine.slot(I64(0))
        # The options' cells are joined by AND to find a P, and by OR to find a gap.
        self.every, self.some = machine.slot(I64(1)), machine.slot(I64(0))
        self.clear_sets()
        self.run(self.program, position)
        machine.escape_if(machine.test(builder.load(self.some), "<", 0))
        loses = builder.and_(builder.load(self.every), I64(1))
        for row in self.offered():
            loses = builder.and_(loses, builder.not_(machine.read(row, I64(BITS + P_CELL))))
        may_lose = builder.or_(builder.load(self.has_moved), builder.not_(self.given(ENDED)))
        with builder.if_then(machine.test(builder.and_(loses, may_lose), "!=", 0)):
            self.set_bit(self.cells, self.index, LOSING)

    def index_of(self, *coordinates: Word) -> Word:
        self.machine.require_below(coordinates[-1], self.size)
        self.machine.require_below(index := super().index_of(*coordinates), self.index)
        return index

    def give(self, option: ir.Option) -> None:
        machine, builder = self.machine, self.builder
        match option:
            case ir.Parts([ir.Position(coordinates)]):
                cell = self.read_cell(self.cells, self.index_of(*map(self.number, coordinates)))
                builder.store(builder.and_(builder.load(self.every), cell), self.every)
                builder.store(builder.or_(builder.load(self.some), cell), self.some)
                builder.store(I64(1), self.has_moved)
            case _:  # a WIN, which misère play does not have
                machine.escape_if(machine.test(self.given(ENDED), "!=", 0))
                machine.escape_if(machine.test(builder.load(self.some), "<", 0))
                machine.jump(self.onward)
