"""64-bit nim products, by Karatsuba's method over logarithms in the field of 16 bits."""

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, kernel
from grundy.engines.kernels.vectors import peek, shift_down

ORDER = 65535
# The logarithm given to 0: any sum that includes it lands on the zeros at the end of `powers`.
LOG_OF_ZERO = 4 * ORDER


@kernel
def fill_tables(images: Array, logs: Array, powers: Array) -> None:
    """`images[bit]` is the product of a generator of the field with 2^bit."""
    element = 1
    for exponent in range(ORDER):
        logs[element] = exponent
        for lap in range(4):
            powers[lap * ORDER + exponent] = element
        product = 0
        for bit in range(16):
            product ^= images[bit] * (element >> bit & 1)
        element = product
    logs[0] = LOG_OF_ZERO


@helper
def _product32(left: int, right: int, logs: Array, powers: Array, top: int) -> int:
    a1, a0, b1, b0 = left >> 16, left & 65535, right >> 16, right & 65535
    low = peek(powers, peek(logs, a0) + peek(logs, b0))
    middle = peek(powers, peek(logs, a0 ^ a1) + peek(logs, b0 ^ b1))
    high = peek(powers, peek(logs, a1) + peek(logs, b1) + top)
    return int((middle ^ low) << 16 | low ^ high)


@kernel
def multiply(left: Array, right: Array, out: Array, logs: Array, powers: Array) -> None:
    top = logs[1 << 15]
    for index in range(len(out)):
        a1, a0 = shift_down(left[index], 32), left[index] & 0xFFFFFFFF
        b1, b0 = shift_down(right[index], 32), right[index] & 0xFFFFFFFF
        low = _product32(a0, b0, logs, powers, top)
        middle = _product32(a0 ^ a1, b0 ^ b1, logs, powers, top)
        high = _product32(a1, b1, logs, powers, top)
        by_top = peek(powers, peek(logs, high >> 16 ^ high & 65535) + top) << 16
        by_top |= peek(powers, peek(logs, high >> 16) + 2 * top)
        out[index] = (middle ^ low) << 32 | low ^ by_top
