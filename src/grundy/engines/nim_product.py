"""Nim products of whole arrays."""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from grundy.core.errors import BadInput
from grundy.core.nimbers import Nimber
from grundy.engines import nim_product_kernel as kernels
from grundy.engines.arrays import Array


@cache
def _tables() -> tuple[Array, Array]:
    generator = next(
        element
        for element in map(Nimber, range(256, kernels.ORDER))
        if all(element ** (kernels.ORDER // prime) != 1 for prime in (3, 5, 17, 257))
    )
    logs = np.zeros(kernels.ORDER + 1, np.int32)
    powers = np.zeros(2 * kernels.LOG_OF_ZERO + kernels.ORDER, np.uint16)
    kernels.fill_tables(np.array([int(generator * (1 << bit)) for bit in range(16)]), logs, powers)
    return logs, powers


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
    kernels.multiply(first, second, products, *_tables())
    return out
