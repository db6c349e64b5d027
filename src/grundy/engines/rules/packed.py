"""Cells of outcomes as bits. Each word of P-positions may be followed by a word of gaps."""

from grundy.core.cells import N_CELL
from grundy.engines.rules.compiler import Compiler
from grundy.engines.rules.machine import I64, Pointer, Word
from grundy.ir import nodes as ir

LOSING, GAPS = 0, 1


class Packed(Compiler):
    """Reads the array `cells` of a routine as bits, if there are any `planes` of them."""

    planes = 0

    def word_of(self, index: Word, plane: int) -> Word:
        builder = self.builder
        return builder.add(builder.mul(builder.lshr(index, I64(6)), I64(self.planes)), I64(plane))

    def read_cell(self, cells: Pointer, index: Word) -> Word:
        """P_CELL, N_CELL or NO_POSITION."""
        builder, cell = self.builder, I64(N_CELL)
        for plane in range(self.planes):
            word = self.machine.read(cells, self.word_of(index, plane))
            bit = builder.and_(builder.lshr(word, builder.and_(index, I64(63))), I64(1))
            cell = builder.sub(cell, builder.shl(bit, I64(plane)))
        return cell

    def set_bit(self, cells: Pointer, index: Word, plane: int) -> None:
        machine, builder, place = self.machine, self.builder, self.word_of(index, plane)
        bit = builder.shl(I64(1), builder.and_(index, I64(63)))
        machine.write(cells, place, builder.or_(machine.read(cells, place), bit))

    def number(self, node: ir.Number) -> Word:
        in_routine = not self.machine.may_stop
        if self.planes and in_routine and isinstance(node, ir.Item) and node.array == "cells":
            return self.read_cell(self.arrays["cells"].pointer, self.number(node.index))
        return super().number(node)
