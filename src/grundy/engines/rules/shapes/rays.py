"""Options along a line of the table: each line keeps the set of values of its last stretch.

A line is the cells whose indices are equal modulo the distance between two options. Where a
stretch only grows, as on a ray to the edge, a bit for each value is enough. One that also loses
cells needs their counts. One that jumps about is best left to the literal loop.
"""

from __future__ import annotations

from array import array
from collections.abc import Hashable
from enum import IntEnum
from math import prod
from typing import Any

from grundy.core.cells import WINS_AT_ONCE, Shape
from grundy.engines.rules.machine import I64, MOST
from grundy.engines.rules.routines import call, inline
from grundy.engines.rules.shapes.host import Host, SetMethod
from grundy.engines.rules.shapes.nest import Nest, Plan, at, direction
from grundy.engines.rules.shapes.store import BITS, FLOOR, Store, row_width, strides
from grundy.ir import nodes as ir
from grundy.ir.cases import plus
from grundy.ir.nodes import Binary, Number

# The first words of a store: its settings, the options served, and the cells counted again.
_SHORTEST, _STRIDE, _WIDTH, _COUNTED, _SERVED, _REDONE, _ROWS = range(7)
# A line's own words: its stretch, as indices, and how many words of bits may be in use.
_LOW, _HIGH, _TOP = 1, 2, 3
_SHORT = 6
# With more sets than this, a quick path for each costs more to compile than it saves.
_MOST_INLINED = 8
_ENOUGH_TO_JUDGE = 1 << 16


def ray(nest: Nest) -> Plan | None:
    (loop, *inner), target = nest.loops, nest.target
    if inner or target is None or not nest.site.once:
        return None
    if (step := direction(target, loop.variable)) is None or not any(step):
        return None
    ends = [at(target, loop.variable, end) for end in (loop.low, loop.high)]
    if (backwards := tuple(-n for n in step)) > step:
        step, ends = backwards, ends[::-1]
    length = plus(Binary("-", loop.high, loop.low), 1)
    literal = loop.around(nest.inside().block)
    method = Ray(next(nest.site.serials), step, ends[0], ends[1], length, literal)
    return Plan((method,), 0, ("a set of values for each line",))


class Ray(SetMethod):
    serial: int
    step: tuple[int, ...]
    first: ir.Position
    last: ir.Position
    length: Number
    literal: ir.For

    @property
    def key(self) -> Hashable:
        return self.serial

    def store(self) -> Store:
        return _Lines(self.step)

    def build(self, host: Host) -> None:
        machine, builder, arrays = host.machine, host.builder, host.stored(self)
        length, shortest = host.number(self.length), machine.read(arrays["words"], I64(_SHORTEST))
        with builder.if_else(machine.test(length, "<", shortest)) as (short, long):
            with short:
                host.plain_loop(self.literal)
            with long:
                first, _ = (host.index_of(*map(host.number, end.coordinates)) for end in self.ends)
                few = len(host.sets) <= _MOST_INLINED
                row = machine.slot(
                    inline(host, _lengthen, arrays, first, length) if few else I64(-1)
                )
                with builder.if_then(machine.test(builder.load(row), "<", 0), likely=False):
                    builder.store(call(host, _slide, arrays, first, length), row)
                machine.escape_if(machine.test(builder.load(row), "<", 0))
                host.offer(self, arrays["words"], builder.load(row))

    @property
    def ends(self) -> tuple[ir.Position, ir.Position]:
        return self.first, self.last


class _Mode(IntEnum):
    GROWING = 0
    COUNTED = 1
    LITERAL = 2


class _Lines(Store):
    def __init__(self, step: tuple[int, ...]) -> None:
        super().__init__()
        self.step, self.mode = step, _Mode.GROWING

    def prepare(self, shape: Shape, size: int, memory: float) -> None:
        lines = sum(map(int.__mul__, self.step, strides(shape)))
        width, counted = row_width(size), size if self.mode == _Mode.COUNTED else 0
        self.words, self.numbers = array("q", [MOST]) + array("q", [0]) * _ROWS, array("i", [0])
        fits = 0 < lines < prod(shape) and lines * (8 * width + 4 * counted) <= memory
        if fits and self.mode != _Mode.LITERAL:
            self.words = array("q", [0]) * (_ROWS + lines * width)
            self.words[:_SERVED] = array("q", [_SHORT, lines, width, counted])
            self.numbers *= max(1, lines * counted)

    def wants_change(self) -> bool:
        served, redone = self.words[_SERVED], self.words[_REDONE]
        if served < _ENOUGH_TO_JUDGE:
            return False
        self.words[_SERVED] = self.words[_REDONE] = 0
        if wasteful := 4 * redone > served:
            self.mode = _Mode(self.mode + 1)
        return wasteful


def _lengthen(cells: Any, words: Any, first: int, length: int) -> int:
    """The commonest `_slide`, by one more cell at the far end. Gives -1 for any other."""
    stride = words[_STRIDE]
    row: int = _ROWS + (first % stride if stride > 1 else 0) * words[_WIDTH]
    last = first + (length - 1) * stride
    if words[row + _LOW] != first or words[row + _HIGH] != last or words[_COUNTED]:
        return -1
    value = cells[last]
    if value < 0:
        return -1
    bits = words[row + BITS + (value >> 6)] | 1 << (value & 63)
    if bits == -1 and value >> 6 == words[row + FLOOR]:
        return -1
    words[row + BITS + (value >> 6)], words[row + _HIGH] = bits, last + stride
    words[row + _TOP] = max(words[row + _TOP], (value >> 6) + 1)
    words[_SERVED] += length
    return row


def _slide(cells: Any, words: Any, numbers: Any, first: int, length: int) -> int:
    """Move a line's stretch. Gives the place of its set, or -1 if a cell there has no value."""
    stride, counted = words[_STRIDE], words[_COUNTED]
    line, stop = first % stride if stride > 1 else 0, first + length * stride
    row = _ROWS + line * words[_WIDTH]
    low, high, floor = words[row + _LOW], words[row + _HIGH], words[row + FLOOR]
    words[_SERVED] += length
    while low < high and (low < first or high > stop):
        if not counted:
            words[_REDONE] += (high - low) // stride
            for word in range(words[row + _TOP]):
                words[row + BITS + word] = 0
            low, floor, words[row + _TOP] = high, 0, 0
            break
        words[_REDONE] += 1
        if low < first:
            value, low = cells[low], low + stride
        else:
            value, high = cells[high - stride], high - stride
        if value >= 0:
            numbers[line * counted + value] -= 1
            if not numbers[line * counted + value]:
                words[row + BITS + (value >> 6)] ^= 1 << (value & 63)
                floor = min(floor, value >> 6)
    if low == high:
        low = high = first
    found: int = row
    while high < stop or low > first:
        value = cells[high if high < stop else low - stride]
        if value >= 0:
            words[row + BITS + (value >> 6)] |= 1 << (value & 63)
            words[row + _TOP] = max(words[row + _TOP], (value >> 6) + 1)
            if counted:
                numbers[line * counted + value] += 1
        elif value != WINS_AT_ONCE:
            found = -1
            break
        if high < stop:
            high += stride
        else:
            low -= stride
    while words[row + BITS + floor] == -1:
        floor += 1
    words[row + _LOW], words[row + _HIGH], words[row + FLOOR] = low, high, floor
    return found
