"""Options that fill a box from a fixed corner: its set of values is the union of its neighbours'.

The sets of the latest cells are kept in a ring, each for the box that ends at that cell.
"""

from __future__ import annotations

from array import array
from collections.abc import Hashable
from typing import Any

from grundy.core.cells import UNKNOWN, WINS_AT_ONCE, Shape
from grundy.engines.rules.routines import call
from grundy.engines.rules.shapes.host import Host, SetMethod
from grundy.engines.rules.shapes.nest import Nest, Plan, at, direction, guarded
from grundy.engines.rules.shapes.store import BITS, FLOOR, Store, row_width, strides
from grundy.ir import nodes as ir
from grundy.ir.cases import mentions
from grundy.ir.nodes import Compare, Constant

# The first words of a store. Three for each axis follow, and then the ring.
_RING, _WIDTH, _AXES, _DONE, _FURTHEST, _SIDES = range(6)
# A set's own word: whether its box has a cell without a value.
_SPOILT = 1
_MOST_AT_ONCE = 1 << 16


def box(nest: Nest) -> Plan | None:
    loops, corner = nest.loops, nest.target
    variables = [loop.variable for loop in loops]
    if len(loops) < 2 or corner is None or not nest.site.once:
        return None
    if any(x.setup or mentions((x.low, x.high), *variables) for x in loops):
        return None
    origin, literal, target = {}, (ir.Yield(ir.Parts((corner,)), None),), corner
    for loop in loops:
        step = direction(target, loop.variable)
        if step is None or sum(map(abs, step)) != 1:
            return None
        axis = step.index(sign := sum(step))
        near, far = (loop.low, loop.high)[::sign]
        start = at(target, loop.variable, near).coordinates[axis]
        if not isinstance(start, Constant) or not 0 <= start.value < 1 << 31:
            return None
        origin[axis], corner = start.value, at(corner, loop.variable, far)
    block: ir.Block = literal
    for loop in reversed(loops):
        block = (loop.around(block),)
    method = Box(next(nest.site.serials), tuple(sorted(origin.items())), corner, block)
    filled = tuple(Compare("<=", loop.low, loop.high) for loop in loops)
    return Plan(guarded(filled, (method,)), 0, ("a running union for a box",))


class Box(SetMethod):
    serial: int
    # Each axis along which the box extends, and where it starts.
    origin: tuple[tuple[int, int], ...]
    corner: ir.Position
    literal: ir.Block

    @property
    def key(self) -> Hashable:
        return self.origin

    def store(self) -> Store:
        return _Ring(self.origin)

    def build(self, host: Host) -> None:
        arrays, corner = (
            host.stored(self),
            host.index_of(*map(host.number, self.corner.coordinates)),
        )
        row = call(host, _union, arrays, host.index, corner)
        with host.builder.if_else(host.machine.test(row, "<", 0)) as (missing, kept):
            with missing:
                host.block(self.literal)
            with kept:
                host.offer(self, arrays["words"], row)


class _Ring(Store):
    def __init__(self, origin: tuple[tuple[int, int], ...]) -> None:
        super().__init__()
        self.origin, self.furthest = origin, 0

    def prepare(self, shape: Shape, size: int, memory: float) -> None:
        steps, width = strides(shape), row_width(size)
        least = sum(steps[axis] for axis, _ in self.origin)
        rings = (1 << reach.bit_length() for reach in (max(least, self.furthest), least))
        ring = next((ring for ring in rings if 8 * ring * width <= memory), 0)
        self.words = array("q", [ring, width, len(self.origin), 0, self.furthest])
        for axis, start in self.origin:
            self.words.extend([steps[axis], shape[axis], start])
        self.words += array("q", [0]) * (ring * width)

    def wants_change(self) -> bool:
        if further := self.words[_FURTHEST] > self.furthest:
            self.furthest = 2 * self.words[_FURTHEST]
        return further


def _union(cells: Any, words: Any, index: int, corner: int) -> int:
    """The place of the set of the box that ends at `corner`, or -1 if there is none to trust."""
    ring, width, done = words[_RING], words[_WIDTH], words[_DONE]
    rows, stop = _SIDES + 3 * words[_AXES], min(index, done + _MOST_AT_ONCE)
    while ring and done < stop and cells[done] != UNKNOWN:
        row, kept, floor = rows + (done & ring - 1) * width, 0, 0
        for side in range(_SIDES, rows, 3):
            if done // words[side] % words[side + 1] > words[side + 2]:
                other = rows + (done - words[side] & ring - 1) * width
                floor = max(floor, words[other + FLOOR])
                words[row + _SPOILT] = words[row + _SPOILT] & kept | words[other + _SPOILT]
                for word in range(BITS, width - 1):
                    words[row + word] = words[row + word] & kept | words[other + word]
                kept = -1
        if not kept:
            for word in range(width):
                words[row + word] = 0
        value = cells[done]
        if value >= 0:
            words[row + BITS + (value >> 6)] |= 1 << (value & 63)
        elif value != WINS_AT_ONCE:
            words[row + _SPOILT] = 1
        while words[row + BITS + floor] == -1:
            floor += 1
        words[row + FLOOR], done = floor, done + 1
    words[_DONE] = done
    if not ring or done != index or corner >= index:
        return -1
    if index - corner > ring:
        words[_FURTHEST] = max(words[_FURTHEST], index - corner)
        return -1
    row = rows + (corner & ring - 1) * width
    return -1 if words[row + _SPOILT] else row
