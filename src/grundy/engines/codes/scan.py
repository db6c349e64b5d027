"""Whether one value is an option of one heap, for codes that leave at most two parts."""

from typing import NamedTuple

from llvmlite import ir
from numba import types

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper
from grundy.engines.kernels.vectors import I64, Intrinsic, Site, Type, intrinsic, peek

SCAN_BYTES = 128


class Moves(NamedTuple):
    takes: Array  # the amounts that leave one heap
    zeros: Array  # rows of an amount, and whether it leaves two equal heaps rather than none
    splits: Array  # the amounts that split, ascending
    unequal: Array  # for each of those, 1 where the two parts must differ

    @property
    def longest_take(self) -> int:
        return int(max(self.splits[-1], self.takes.max(initial=0)))


@intrinsic
def _meets(_: object, values: Type, left: Type, right: Type, value: Type) -> Intrinsic:
    """Whether values[left + i] ^ values[right - i] == value for some i in one scan step."""

    def generate(site: Site) -> ir.Value:
        builder, arguments, data = site.builder, site.arguments, site.array(0).data
        element = ir.IntType(values.dtype.bitwidth)
        count = SCAN_BYTES * 8 // element.width
        vector = ir.VectorType(element, count)
        rising = site.load(data, arguments[1], vector)
        falling = site.load(data, builder.sub(arguments[2], I64(count - 1)), vector)
        falling = site.shuffle(falling, list(range(count))[::-1])
        wanted = site.splat(builder.trunc(arguments[3], element), count)
        equal = builder.icmp_unsigned("==", builder.xor(rising, wanted), falling)
        return site.call(f"llvm.vector.reduce.or.v{count}i1", ir.IntType(1), equal)

    return types.boolean(values, types.int64, types.int64, types.int64), generate


@helper
def scan(values: Array, total: int, first: int, last: int, value: int) -> int:
    """Roughly the first left part in first..last that splits `total` into `value`, or 0."""
    step = SCAN_BYTES // values.itemsize
    if last - first + 1 < step:
        for left in range(first, last + 1):
            if peek(values, left) ^ peek(values, total - left) == value:
                return left
        return 0
    left = first
    while left + step <= last:
        if _meets(values, left, total - left, value):
            return left
        left += step
    left = last - step + 1
    return left if _meets(values, left, total - left, value) else 0


@helper
def find_split(values: Array, heap: int, value: int, moves: Moves, low: int, high: int) -> int:
    """A witness among splits whose larger part is in low..high, as its rough depth, or 0."""
    splits, unequal = moves.splits, moves.unequal
    if value >> 8 * values.itemsize:
        return 0
    done, stretch = 0, 2 * SCAN_BYTES
    while True:
        more = False
        for index in range(len(splits)):
            total = heap - splits[index]
            first = max(1, total - high)
            last = min((total - unequal[index]) >> 1, total - low)
            more |= first + done + stretch <= last
            left = scan(values, total, first + done, min(last, first + done + stretch - 1), value)
            if left:
                return int(left - first + 1)
        if not more:
            return 0
        done += stretch
        stretch *= 2


@helper
def is_plain_option(values: Array, heap: int, value: int, moves: Moves) -> bool:
    """Whether a move that leaves one heap, nothing, or two equal heaps has the value."""
    takes, zeros = moves.takes, moves.zeros
    for take in takes:
        if take < heap and peek(values, heap - take) == value:
            return True
    if value == 0:
        for index in range(len(zeros)):
            rest, halves = heap - zeros[index, 0], zeros[index, 1]
            if (rest > 0 and rest & 1 == 0) if halves else rest == 0:
                return True
    return False
