"""The sweep that methods build their code in, and the mex over the sets that they offer."""

from array import array
from collections.abc import Hashable
from functools import reduce

from grundy.core.cells import Shape
from grundy.engines.rules.machine import I1, I32, I64, Pointer, Word
from grundy.engines.rules.packed import Packed
from grundy.engines.rules.shapes.store import BITS, FLOOR, Store, row_width
from grundy.engines.rules.sweep import Cells, Reading
from grundy.ir import nodes as ir


class Method(ir.Statement):
    """A step of a rewritten rule that brings its own native code."""

    @property
    def key(self) -> Hashable:
        """Methods with the same key share a store."""
        raise NotImplementedError

    def store(self) -> Store:
        raise NotImplementedError

    def build(self, host: "Host") -> None:
        raise NotImplementedError


class SetMethod(Method):
    """One that may offer the mex a whole set of values, once for each cell."""


def methods_in(program: ir.Function) -> list[Method]:
    """One method for each store, in the order of their addresses."""
    return list({node.key: node for node in ir.walk(program) if isinstance(node, Method)}.values())


class Stores:
    """The stores of a program's methods, kept from call to call while the table is the same."""

    def __init__(self, program: ir.Function, memory: float) -> None:
        self._stores = [method.store() for method in methods_in(program)]
        self._share = memory / max(1, len(self._stores))
        self._cells: Cells | None = None
        self._layout: tuple[Shape, int] = (), 0
        self._empty = self._addresses = array("q", [0])

    def addresses(self, cells: Cells, shape: Shape, size: int) -> "array[int]":
        """What `Host.addresses` must hold, for values below `size`."""
        if not self._stores:
            return self._addresses
        if anew := cells is not self._cells or (shape, size) != self._layout:
            self._cells, self._empty = None, array("q", [0]) * row_width(size)
        for store in self._stores:
            if anew or store.wants_change():
                self._cells = None
                store.prepare(shape, size, self._share)
        arrays = [self._empty, *(a for store in self._stores for a in (store.words, store.numbers))]
        self._cells, self._layout = cells, (shape, size)
        self._addresses = array("q", [each.buffer_info()[0] for each in arrays])
        return self._addresses


class Host(Reading, Packed):
    """`addresses` holds that of an empty set of values, and then two for each store."""

    addresses: Pointer
    has_moved: Pointer

    def clear_sets(self) -> None:
        """Begin a cell."""
        offering = (node for node in ir.walk(self.program) if isinstance(node, SetMethod))
        empty = self.machine.read(self.addresses, I64(0))
        self.sets = {node: self.machine.slot(empty) for node in offering}

    def statement(self, node: ir.Statement) -> None:
        if isinstance(node, Method):
            node.build(self)
        else:
            super().statement(node)

    def plain_loop(self, loop: ir.For) -> None:
        """A loop that is expected to be short, and is not worth three copies of its body."""

        def lap(item: Word) -> None:
            self.builder.store(item, self.variable(loop.name))
            self.block(loop.body)

        self.machine.count(self.span(loop.span), lap, whole=True)

    def stored(self, method: Method) -> dict[str, Pointer]:
        """The arrays of a method's store, and the cells, by the names that its routines use."""
        place = 1 + 2 * [each.key for each in methods_in(self.program)].index(method.key)
        words, numbers = (
            self.builder.inttoptr(self.machine.read(self.addresses, I64(at)), kind.as_pointer())
            for at, kind in ((place, I64), (place + 1, I32))
        )
        return {"cells": self.cells, "words": words, "numbers": numbers}

    def offer(self, method: SetMethod, words: Pointer, place: Word) -> None:
        """Count as options the values of the set at this place."""
        builder = self.builder
        builder.store(builder.ptrtoint(builder.gep(words, [place]), I64), self.sets[method])
        builder.store(I64(1), self.has_moved)

    def offered(self) -> list[Pointer]:
        builder = self.builder
        return [builder.inttoptr(builder.load(at), I64.as_pointer()) for at in self.sets.values()]

    def floor(self) -> Word:
        """A value below which all are in the sets."""
        floors = [self.machine.read(row, I64(FLOOR)) for row in self.offered()]
        most = reduce(lambda one, other: self.machine.extreme(">", one, other), floors, I64(0))
        return self.builder.shl(most, I64(6))

    def next_outside(self, value: Word) -> Word:
        """The least value from this one on that is in none of the sets."""
        machine, builder, rows = self.machine, self.builder, self.offered()

        def union(place: Word) -> Word:
            return reduce(builder.or_, (machine.read(row, place) for row in rows))

        first = builder.add(builder.lshr(value, I64(6)), I64(BITS))
        wanted = builder.shl(I64(-1), builder.and_(value, I64(63)))
        cursor = machine.slot(first)
        free = machine.slot(builder.and_(builder.not_(union(first)), wanted))
        with machine.loop() as end:
            machine.leave_if(machine.test(builder.load(free), "!=", 0), end)
            builder.store(place := builder.add(builder.load(cursor), I64(1)), cursor)
            builder.store(builder.not_(union(place)), free)
        last = builder.load(cursor)
        machine.charge(builder.lshr(builder.mul(builder.sub(last, first), I64(len(rows))), I64(2)))
        start = builder.shl(builder.sub(last, I64(BITS)), I64(6))
        return builder.add(start, builder.cttz(builder.load(free), I1(1)))
