"""The memory that a method of a shape keeps beside a table."""

from array import array
from math import prod

from grundy.core.cells import Shape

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


def row_width(size: int) -> int:
    return BITS + size // 64 + 1


def strides(shape: Shape) -> list[int]:
    return [prod(shape[axis + 1 :]) for axis in range(len(shape))]
