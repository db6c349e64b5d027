"""List the options of one position, however large, by compiled code."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.engines.rules.compiler import Compiled, Compiler, Stop
from grundy.engines.rules.machine import I64, MOST, Word
from grundy.ir import nodes as ir
from grundy.ir.lift import Lifted

# Places in the array of numbers that go in and out. Rows count only once their option is whole.
_FUEL, _ROOM, _ROWS, _OPTIONS, _WINS, _POSITION = range(6)
# A row is an option's number, a count and coordinates, or else this mark and a range.
_RANGE = -1


class Listing(NamedTuple):
    """The options that were found: all of them only if `stop` is DONE.

    Option i, for i below `options`, leaves `counts[j]` copies of `parts[j]` for each j where
    `owners[j]` is i. Nothing has checked that these are positions.
    """

    stop: Stop
    fuel: int  # what is left
    options: int
    owners: Array
    counts: Array
    parts: Array  # a row of coordinates each
    ranges: list[range]  # further options, each to any one heap
    wins: bool  # whether there is a WIN too


class OptionLister:
    def __init__(self, lifted: Lifted) -> None:
        self._code = Compiled(_Lister, lifted)

    def __call__(self, position: Sequence[int], fuel: int, most_parts: int) -> Listing:
        """Run the rule until it ends, or has no more fuel or room, or needs Python."""
        rows = np.empty((most_parts, _width(len(position))), np.int64)
        numbers = np.array([fuel, most_parts, 0, 0, 0, *position], object)
        stop = Stop.ESCAPED
        if max(map(abs, position)) <= MOST:
            numbers = numbers.astype(np.int64)
            stop = self._code(numbers.ctypes.data, rows.ctypes.data)
        fuel, _, used, options, wins = numbers[:_POSITION].tolist()
        is_range = rows[:used, 0] == _RANGE
        ranges = [range(*row) for row in rows[:used][is_range, 1:4].tolist()]
        rows = rows[:used][~is_range] if ranges else rows[:used]
        parts = rows[:, 2 : 2 + len(position)]
        return Listing(stop, max(fuel, 0), options, rows[:, 0], rows[:, 1], parts, ranges, wins > 0)


def _width(coordinates: int) -> int:
    return max(4, 2 + coordinates)


class _Lister(Compiler):
    item_types = I64, I64
    punctual = True

    def given(self, place: int) -> Word:
        return self.machine.read(self.arguments[0], I64(place))

    def put(self, place: int, word: Word) -> None:
        self.machine.write(self.arguments[0], I64(place), word)

    def build(self) -> None:
        machine, coordinates = self.machine, len(self.program.parameters)
        self.used, self.full, done = machine.slot(I64(0)), machine.block(), machine.block()
        self.builder.store(self.given(_FUEL), machine.fuel)
        self.run(self.program, [self.given(_POSITION + axis) for axis in range(coordinates)])
        self.builder.branch(done)
        ways_out = {
            Stop.DONE: done, Stop.ESCAPED: machine.escape,
            Stop.OUT_OF_FUEL: machine.out_of_fuel, Stop.FULL: self.full,
        }  # fmt: skip
        for status, block in ways_out.items():
            self.builder.position_at_end(block)
            self.put(_FUEL, self.builder.load(machine.fuel))
            self.builder.ret(I64(int(status)))

    def give(self, option: ir.Option) -> None:
        match option:
            case ir.Parts(parts):
                owner = self.given(_OPTIONS)
                for part in parts:
                    self.list_part(owner, part)
                self.put(_OPTIONS, self.builder.add(owner, I64(1)))
            case ir.AnyHeap(span):
                self.row(I64(_RANGE), *self.span(span))
            case _:
                self.put(_WINS, I64(1))
        self.put(_ROWS, self.builder.load(self.used))

    def list_part(self, owner: Word, part: ir.Part) -> None:
        match part:
            case ir.Position(coordinates):
                self.row(owner, I64(1), *map(self.number, coordinates))
            case ir.Copies(position, times):
                with self.builder.if_then(self.machine.test(count := self.number(times), ">", 0)):
                    self.row(owner, count, *map(self.number, position.coordinates))
            case _:
                self.each_cell(part, lambda cell: self.row(owner, I64(1), *cell))

    def row(self, *words: Word) -> None:
        machine, builder = self.machine, self.builder
        used = builder.load(self.used)
        machine.leave_if(machine.test(used, ">=", self.given(_ROOM)), self.full, seldom=True)
        first = builder.mul(used, I64(_width(len(self.program.parameters))))
        for column, word in enumerate(words):
            machine.write(self.arguments[1], builder.add(first, I64(column)), word)
        builder.store(builder.add(used, I64(1)), self.used)
        machine.charge(I64(2))
