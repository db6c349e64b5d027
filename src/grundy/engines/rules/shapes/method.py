"""A step of a rewritten rule that brings its own native code, and the memory that it keeps."""

from __future__ import annotations

from array import array
from collections.abc import Hashable
from math import prod
from typing import TYPE_CHECKING

from grundy.core.cells import Shape
from grundy.ir import nodes as ir

if TYPE_CHECKING:
    from grundy.engines.rules.shapes.host import Host

# A set of values is a row of words: some of its own, and then a bit for each value. FLOOR counts
# leading words of bits that are full. The last word is always empty.
FLOOR, BITS = 0, 4


class Store:
    """What a method remembers about the cells of one table. It is only ever a cache of them."""

    def __init__(self) -> None:
        self.words, self.numbers = array("q", [0]), array("i", [0])

    def prepare(self, shape: Shape, size: int, memory: float) -> None:
        """Start afresh, for values below `size`. With too few bytes, the method must stand by."""
        raise NotImplementedError

    def wants_change(self) -> bool:
        """Whether the work since the last call shows that to `prepare` again would pay."""
        return False


class Method(ir.Statement):
    @property
    def key(self) -> Hashable:
        """Methods with the same key share a store."""
        raise NotImplementedError

    def store(self) -> Store:
        raise NotImplementedError

    def build(self, host: Host) -> None:
        raise NotImplementedError


class SetMethod(Method):
    """One that may offer the mex a whole set of values, once for each cell."""


def row_width(size: int) -> int:
    return BITS + size // 64 + 1


def strides(shape: Shape) -> list[int]:
    return [prod(shape[axis + 1 :]) for axis in range(len(shape))]
