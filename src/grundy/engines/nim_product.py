"""Nim products of whole arrays."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from grundy.core.errors import BadInput
from grundy.core.nimbers import Nimber
from grundy.core.thresholds import Thresholds
from grundy.engines import nim_product_kernel as kernels
from grundy.engines.arrays import Array
from grundy.engines.kernels.deferral import StandIns, interpreted

_AT_ONCE = 1 << 14
_CALL_WORK, _PRODUCT_WORK = 300_000, 150  # in NumPy


@cache
def _tables() -> tuple[Array, Array]:
    generator = next(
        element
        for element in map(Nimber, range(256, kernels.ORDER))
        if all(element ** (kernels.ORDER // prime) != 1 for prime in (3, 5, 17, 257))
    )
    logs = np.zeros(kernels.ORDER + 1, np.int32)
    powers = np.zeros(2 * kernels.LOG_OF_ZERO + kernels.ORDER, np.uint16)
    # Multiplying is linear, so the products with each byte give all the others.
    high, low = ([int(generator * (byte << shift)) for byte in range(256)] for shift in (8, 0))
    cycle = [1]
    while len(cycle) < kernels.ORDER:
        cycle.append(high[cycle[-1] >> 8] ^ low[cycle[-1] & 255])
    logs[0], logs[cycle] = kernels.LOG_OF_ZERO, np.arange(kernels.ORDER)
    powers[: 4 * kernels.ORDER] = np.tile(cycle, 4)
    return logs, powers


def _multiply_by_numpy(left: Array, right: Array, out: Array, logs: Array, powers: Array) -> None:
    product: Callable[..., object] = interpreted(
        kernels.product, peek=lambda table, places: table[places].astype(np.int64)
    )
    for start in range(0, len(out), _AT_ONCE):
        part = slice(start, start + _AT_ONCE)
        out[part] = product(left[part], right[part], logs, powers, int(logs[1 << 15]))


def _words(numbers: ArrayLike) -> Array:
    # NumPy would turn a list that mixes small and large integers into floats.
    array = numbers if isinstance(numbers, np.ndarray) else np.array(numbers, dtype=object)
    whole = array.dtype.kind in "iu" or all(isinstance(n, int | np.integer) for n in array.flat)
    if not whole or (array.size and not 0 <= int(array.min()) <= int(array.max()) < 1 << 64):
        raise BadInput("nim_product takes integers from 0 to 2^64 - 1; Nimber takes larger ones")
    return array.astype(np.uint64, copy=False)


def nim_product(left: ArrayLike, right: ArrayLike) -> Array:
    """The nim products of two arrays of 64-bit values, element by element, as uint64."""
    operands = _words(left), _words(right)
    try:
        shape = np.broadcast_shapes(*(operand.shape for operand in operands))
    except ValueError as error:
        raise BadInput(f"the two arrays differ in shape: {error}") from None
    out = np.empty(shape, np.uint64)
    flat = [a if a.shape == shape else np.broadcast_to(a, shape).copy() for a in (*operands, out)]
    first, second, products = (array.ravel().view(np.int64) for array in flat)
    work = _CALL_WORK + out.size * _PRODUCT_WORK
    multiply = StandIns(Thresholds()).choose(kernels.multiply, _multiply_by_numpy, work)
    multiply(first, second, products, *_tables())
    return out
