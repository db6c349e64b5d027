"""The compiled loop over a table's cells, and the sums of earlier cells that options leave."""

import ctypes
from array import array

from grundy.core.cells import UNKNOWN, Shape
from grundy.engines.rules.compiler import Compiled, Compiler, Stop
from grundy.engines.rules.machine import I64, Bit, Pointer, Span, Word
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

# Places in the array of numbers that go in and out.
_INDEX, _STOP, _FUEL, _SIZE, ENDED, _EXTENTS = range(6)
# Each step of a starred range takes a row of prefixes.
_LONGEST_STEP, _MOST_STEPS = 64, 3

Cells = bytearray | memoryview  # of 32-bit integers, fewer than 2^31 of them


class Kernel:
    _code: Compiled
    _scratch: tuple["array[int]", ...] = ()
    size = _ended = 0

    def fill(
        self, cells: Cells, shape: Shape, start: int, stop: int, fuel: int
    ) -> tuple[Stop, int, int]:
        """Visit the UNKNOWN cells from `start`. Returns why and where it stopped, and fuel left.

        A unit of fuel is about a nanosecond. A cell that uses all of it is left unfinished.
        """
        numbers = array("q", [start, stop, fuel, self.size, self._ended, *shape])
        arrays = (scratch.buffer_info()[0] for scratch in [numbers, *self.arrays(cells, shape)])
        status = self._code(ctypes.addressof(ctypes.c_char.from_buffer(cells)), *arrays)
        return status, numbers[_INDEX], 0 if status == Stop.OUT_OF_FUEL else numbers[_FUEL]

    def arrays(self, cells: Cells, shape: Shape) -> tuple["array[int]", ...]:
        return self._scratch


class ReadingKernel(Kernel):
    """Runs a `Reading`. Its prefixes are kept from call to call, while the cells are the same."""

    def __init__(self, compiler: type["Reading"], lifted: Lifted) -> None:
        self._code, self._steps = Compiled(compiler, lifted), _summed_steps(lifted.program)
        self._summed: tuple[Cells, Shape] | None = None
        self._prefixes = array("q", [0])

    def arrays(self, cells: Cells, shape: Shape) -> tuple["array[int]", ...]:
        summed = self._summed
        if self._steps and (summed is None or summed[0] is not cells or summed[1] != shape):
            self._prefixes = array("q", [0]) * (1 + len(self._steps) * (shape[0] + _LONGEST_STEP))
            self._summed = cells, shape
        return *self._scratch, self._prefixes


def _step_of(part: ir.Node) -> int:
    """The distance between the heaps of a starred range where it is fixed, and otherwise 0."""
    match part:
        case ir.Each([ir.Span(_, _, ir.Constant(step))]) if abs(step) <= _LONGEST_STEP:
            return abs(step)
    return 0


def _summed_steps(program: ir.Function) -> list[int]:
    return sorted(set(map(_step_of, ir.walk(program))) - {0})[:_MOST_STEPS]


class Sweep(Compiler):
    """The loop over the cells."""

    most_cells = 1 << 31

    def visit(self, position: list[Word]) -> None:
        """Do the cell at `self.index`."""
        raise NotImplementedError

    def skips(self, cell: Word) -> Bit:
        return self.machine.test(cell, "!=", UNKNOWN)

    def is_skipped(self, position: list[Word]) -> Bit:
        return self.skips(self.machine.read(self.cells, self.index))

    def given(self, place: int) -> Word:
        return self.machine.read(self.arguments[1], I64(place))

    def build(self) -> None:
        machine, builder = self.machine, self.builder
        self.cells, numbers = self.arguments[:2]
        self.size, self.too_large = self.given(_SIZE), machine.block()
        self.extents = [self.given(_EXTENTS + i) for i in range(len(self.program.parameters))]
        cursor, stop = machine.slot(self.given(_INDEX)), self.given(_STOP)
        places = self.places_of(self.given(_INDEX))
        builder.store(self.given(_FUEL), machine.fuel)
        with machine.loop() as done:
            self.index, self.onward = builder.load(cursor), machine.block()
            self.stamp = builder.add(self.index, I64(1))
            # Written for each cell and not at each way out, so that no loop has to keep it current.
            machine.write(numbers, I64(_FUEL), builder.load(machine.fuel))
            machine.leave_if(builder.icmp_unsigned(">=", self.index, stop), done)
            builder.assume(builder.icmp_unsigned("<", self.index, I64(self.most_cells)))
            machine.leave_if(self.is_skipped(position := self.position(places)), self.onward)
            machine.burn(I64(2 + 2 * len(self.extents)))
            self.visit(position)
            machine.jump(self.onward, self.onward)
            builder.store(self.stamp, cursor)
            self.step(places)
        ways_out = done, machine.escape, machine.out_of_fuel, self.too_large
        for status, block in zip(Stop, ways_out, strict=False):
            builder.position_at_end(block)
            machine.write(numbers, I64(_INDEX), builder.load(cursor))
            builder.ret(I64(int(status)))

    def places_of(self, index: Word) -> list[Pointer]:
        """A slot for each coordinate of a cell. In one coordinate the index is enough."""
        places = []
        for extent in self.extents[:0:-1]:
            places.append(self.machine.slot(self.builder.urem(index, extent)))
            index = self.builder.udiv(index, extent)
        return [self.machine.slot(index), *places[::-1]] if places else []

    def position(self, places: list[Pointer]) -> list[Word]:
        position = list(map(self.builder.load, places)) or [self.index]
        for coordinate in position:
            self.builder.assume(self.builder.icmp_unsigned("<", coordinate, I64(1 << 31)))
        return position

    def step(self, places: list[Pointer]) -> None:
        """Move the coordinates on to the next cell."""
        machine, builder, stepped = self.machine, self.builder, self.machine.block()
        for axis in reversed(range(len(places))):
            builder.store(onward := builder.add(builder.load(places[axis]), I64(1)), places[axis])
            if axis:
                machine.leave_if(machine.test(onward, "!=", self.extents[axis]), stepped)
                builder.store(I64(0), places[axis])
        machine.jump(stepped, stepped)


class Reading(Sweep):
    """A sweep that values options. In one coordinate, a starred range takes two prefixes.

    The last array holds the number of cells that are summed, and then for each heap and each step
    the XOR of the cells below it at that step. Above 32 bits it counts those without a value.
    """

    def build(self) -> None:
        self.steps, self.prefixes = _summed_steps(self.program), self.arguments[-1]
        super().build()

    def place(self, heap: Word, step: int) -> Word:
        row = self.builder.mul(heap, I64(len(self.steps)))
        return self.builder.add(row, I64(1 + self.steps.index(step)))

    def prefix(self, heap: Word, step: int) -> Word:
        return self.machine.read(self.prefixes, self.place(heap, step))

    def extended(self, prefix: Word, heap: Word) -> Word:
        builder, cell = self.builder, self.machine.read(self.cells, heap)
        lacking = self.machine.test(cell, "<", 0)
        return builder.select(lacking, builder.add(prefix, I64(1 << 32)), builder.xor(prefix, cell))

    def between(self, low: Word, high: Word) -> Word:
        self.machine.require_below(total := self.builder.xor(low, high), I64(1 << 31))
        return total

    def extend_prefixes(self) -> None:
        """Sum the cells below this one."""
        machine = self.machine
        if not self.steps:
            return
        with machine.loop() as end:
            heap = machine.read(self.prefixes, I64(0))
            machine.leave_if(machine.test(heap, ">=", self.index), end)
            for step in self.steps:
                place = self.place(self.builder.add(heap, I64(step)), step)
                machine.write(self.prefixes, place, self.extended(self.prefix(heap, step), heap))
            machine.write(self.prefixes, I64(0), self.builder.add(heap, I64(1)))

    def ends(self, span: Span, distance: int) -> tuple[Word, Word]:
        """The least number of a range, and one step past its greatest. If empty, no larger."""
        machine, (start, stop, step) = self.machine, span
        if step.constant == 1:
            return start, stop
        laps = machine.divmod(machine.checked("sub", start, stop), step)[0]
        beyond = machine.checked("sub", start, machine.checked("mul", laps, step))
        if step.constant > 0:
            return start, beyond
        return machine.checked("sub", beyond, step), machine.checked("add", start, I64(distance))

    def cell(self, *coordinates: Word) -> Word:
        """What the table holds for a position. One outside it escapes."""
        return self.machine.read(self.cells, self.index_of(*coordinates))

    def index_of(self, *coordinates: Word) -> Word:
        index, limits = I64(0), self.extents if len(coordinates) > 1 else [self.index]
        for coordinate, limit in zip(coordinates, limits, strict=True):
            self.machine.require_below(coordinate, limit)
            index = self.builder.add(self.builder.mul(index, limit), coordinate)
        return index

    def part(self, part: ir.Part) -> Word:
        """The cell of a position, or the nim-sum of many. One of many with no value escapes."""
        if isinstance(part, ir.Position):
            return self.cell(*map(self.number, part.coordinates))
        machine, builder = self.machine, self.builder
        total = machine.slot(I64(0))

        def add(cell: Word, times: Word) -> None:
            machine.escape_if(machine.test(cell, "<", 0))
            odd = builder.mul(cell, builder.and_(times, I64(1)))
            builder.store(builder.xor(builder.load(total), odd), total)

        if isinstance(part, ir.Copies):
            with builder.if_then(machine.test(count := self.number(part.count), ">", 0)):
                add(self.part(part.position), count)
        elif (step := _step_of(part)) in self.steps:
            assert isinstance(part, ir.Each)
            first, stop = self.ends(self.span(part.spans[0]), step)
            with builder.if_then(machine.test(first, "<", stop)):
                machine.require_below(first, self.index)
                machine.require_below(builder.sub(stop, I64(step)), self.index)
                builder.store(
                    self.between(self.prefix(first, step), self.prefix(stop, step)), total
                )
        else:
            self.each_cell(part, lambda cell: add(self.cell(*cell), I64(1)))
        return builder.load(total)
