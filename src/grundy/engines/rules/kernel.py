"""Wrap a lifted rule in the loop that fills its table, and a predicate in one that marks gaps."""

from array import array
from collections.abc import Callable

from grundy.core.cells import NO_POSITION, UNKNOWN, WINS_AT_ONCE, Shape
from grundy.engines.rules.compiler import Compiled, Stop
from grundy.engines.rules.machine import I8, I32, I64, Bit, Span, Word
from grundy.engines.rules.routines import inline
from grundy.engines.rules.shapes.host import Host, Stores
from grundy.engines.rules.sweep import ENDED, Cells, Kernel, ReadingKernel, Sweep
from grundy.engines.tables import windows
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

__all__ = ["GapKernel", "RuleKernel", "Stop"]

_WINDOWS = 8
_SHORT_RANGE = 48
# Stamps start this far into their array, so that a negative cell marks a place of its own.
_MARGIN = 8


class GapKernel(Kernel):
    """`fill` writes NO_POSITION wherever a lifted predicate, such as `valid`, is false."""

    def __init__(self, predicate: Lifted) -> None:
        self._code = Compiled(_Gaps, predicate)


class RuleKernel(ReadingKernel):
    """`fill` writes the mex of each position's options, or `ended` where there is none.

    `ended` is 0, or 1 for misère play, where a WIN or a split into other than one part escapes.
    The methods of a reshaped rule keep within `memory` bytes.
    """

    _stores: Stores | None = None

    def __init__(self, lifted: Lifted, ended: int = 0, memory: float = 1 << 30) -> None:
        super().__init__(_MisereValues if ended else _Values, lifted)
        self._ended = ended
        self._stores = Stores(lifted.program, memory)
        self.reset(0)

    def reset(self, largest_value: int) -> None:
        """Forget the marks, and make room for values up to `largest_value`."""
        self.size = max(64, 1 << largest_value.bit_length())
        self._scratch = (
            array("i", bytes(4 * (self.size + 2 * _MARGIN))),
            array("i", bytes(4 * self.size)),
            array("b", bytes(2 * self.size)),
            array("q", bytes(16 * _WINDOWS + 8)),
        )

    def arrays(self, cells: Cells, shape: Shape) -> tuple["array[int]", ...]:
        *own, prefixes = super().arrays(cells, shape)
        if self._stores is not None:
            own.append(self._stores.addresses(cells, shape, self.size))
        return *own, prefixes


class _Gaps(Sweep):
    item_types = I32, I64

    def visit(self, position: list[Word]) -> None:
        self.machine.leave_if(
            self.machine.test(self.run(self.program, position), "!=", 0), self.onward
        )
        self.machine.write(self.cells, self.index, I64(NO_POSITION))


class _Values(Host):
    item_types = I32, I64, I32, I32, I8, I64, I64, I64
    uses_windows = False

    def visit(self, position: list[Word]) -> None:
        machine = self.machine
        self.stamps, self.addresses = self.arguments[2], self.arguments[6]
        self.clear_sets()
        self.next_window, self.has_moved = machine.slot(I64(0)), machine.slot(I64(0))
        self.extend_prefixes()
        self.run(self.program, position)
        for cell in set(range(UNKNOWN, 0)) - {WINS_AT_ONCE}:
            machine.escape_if(self.is_marked(I64(cell)))
        value = self.mex()
        machine.leave_if(machine.test(value, ">=", self.size), self.too_large, seldom=True)
        machine.write(self.cells, self.index, value)

    def is_marked(self, value: Word) -> Bit:
        stamp = self.machine.read(self.stamps, self.builder.add(value, I64(_MARGIN)))
        return self.machine.test(stamp, "==", self.stamp)

    def mark(self, value: Word) -> None:
        place = self.builder.add(value, I64(_MARGIN), flags=["nsw"])
        self.machine.write(self.stamps, place, self.stamp)
        self.builder.store(I64(1), self.has_moved)

    def give(self, option: ir.Option) -> None:
        match option:
            case ir.Parts([ir.Position() as position]):
                self.mark(self.part(position))
            case ir.Parts(parts):
                self.mark_sum([self.part(part) for part in parts])
            case ir.AnyHeap(span):
                self.mark_range(self.span(span))
            case _:
                self.machine.write(self.cells, self.index, I64(WINS_AT_ONCE))
                self.machine.jump(self.onward)

    def mark_sum(self, cells: list[Word]) -> None:
        machine, builder = self.machine, self.builder
        total = any_bits = I64(0)
        for cell in cells:
            total, any_bits = builder.xor(total, cell), builder.or_(any_bits, cell)
        unusual, onward = machine.block(), machine.block()
        machine.leave_if(machine.test(any_bits, "<", 0), unusual, seldom=True)
        self.mark(total)
        machine.jump(onward, unusual)
        for cell in cells:
            other = machine.test(cell, "!=", WINS_AT_ONCE)
            machine.escape_if(builder.and_(machine.test(cell, "<", 0), other))
        machine.jump(onward, onward)

    def mark_range(self, span: Span) -> None:
        machine, builder, (start, stop, step) = self.machine, self.builder, span
        one_by_one, onward = machine.block(), machine.block()
        window = builder.load(self.next_window)
        machine.leave_if(machine.test(step, "!=", 1), one_by_one)
        is_short = machine.test(machine.checked("sub", stop, start), "<", _SHORT_RANGE)
        machine.leave_if(is_short, one_by_one)
        machine.leave_if(machine.test(window, "==", _WINDOWS), one_by_one)
        self.cell(start)
        self.cell(builder.sub(stop, I64(1)))
        builder.store(used := builder.add(window, I64(1)), self.next_window)
        builder.store(I64(1), self.has_moved)
        self.uses_windows = True
        held = machine.extreme(">", machine.read(self.arguments[5], I64(2 * _WINDOWS)), used)
        machine.write(self.arguments[5], I64(2 * _WINDOWS), held)
        self.slide(window, start, stop)
        machine.jump(onward, one_by_one)
        machine.count(span, lambda heap: self.mark(self.cell(heap)), whole=True)
        machine.jump(onward, onward)

    def sliding(self, function: Callable[..., int], *arguments: Word) -> Word:
        """Build one of the functions of `windows` in place."""
        names, arrays = ("cells", "counts", "full", "bounds"), [self.cells, *self.arguments[3:6]]
        return inline(self, function, dict(zip(names, arrays, strict=True)), *arguments)

    def slide(self, window: Word, start: Word, stop: Word) -> None:
        moved = self.sliding(windows.slide, self.size, window, start, stop)
        self.machine.escape_if(self.machine.test(moved, "==", 0))

    def mex(self) -> Word:
        machine, builder = self.machine, self.builder
        if self.uses_windows:
            # After the windows' bounds comes the number of them that may hold any heap.
            bounds, used = self.arguments[5], builder.load(self.next_window)
            unused = used, machine.read(bounds, I64(2 * _WINDOWS)), I64(1)
            machine.count(unused, lambda window: self.slide(window, I64(0), I64(0)))
            machine.write(bounds, I64(2 * _WINDOWS), used)
        candidate = machine.slot(self.floor())
        with machine.loop() as end:
            value, again = builder.load(candidate), machine.block()
            if self.uses_windows:
                value = self.sliding(windows.next_free, self.size, value)
            if self.sets:
                value, untried = self.next_outside(value), value
                if self.uses_windows:
                    builder.store(value, candidate)
                    machine.leave_if(machine.test(value, "!=", untried), again)
            machine.leave_if(builder.not_(self.is_marked(value)), end)
            builder.store(builder.add(value, I64(1)), candidate)
            machine.jump(again, again)
        if not (self.uses_windows or self.sets):
            machine.charge(builder.lshr(value, I64(1)))
        return value


class _MisereValues(_Values):
    def give(self, option: ir.Option) -> None:
        match option:
            case ir.Parts([ir.Position()]) | ir.AnyHeap():
                super().give(option)
            case _:
                self.machine.jump(self.machine.escape)

    def mex(self) -> Word:
        has_moved = self.machine.test(self.builder.load(self.has_moved), "!=", 0)
        return self.builder.select(has_moved, super().mex(), self.given(ENDED))
