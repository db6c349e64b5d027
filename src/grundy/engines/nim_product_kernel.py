"""64-bit nim products, by Karatsuba's method over logarithms in the field of 16 bits."""

from grundy.engines.arrays import Array
from grundy.engines.kernels.jit import helper, lean_kernel
from grundy.engines.kernels.vectors import peek

ORDER = 65535
# The logarithm given to 0: any sum that includes it lands on the zeros at the end of `powers`.
LOG_OF_ZERO = 4 * ORDER


@helper
def _product32(left: int, right: int, logs: Array, powers: Array, top: int) -> int:
    a1, a0, b1, b0 = left >> 16, left & 65535, right >> 16, right & 65535
    low = peek(powers, peek(logs, a0) + peek(logs, b0))
    middle = peek(powers, peek(logs, a0 ^ a1) + peek(logs, b0 ^ b1))
    high = peek(powers, peek(logs, a1) + peek(logs, b1) + top)
    both: int = (middle ^ low) << 16 | low ^ high
    return both


@helper
def product(left: int, right: int, logs: Array, powers: Array, top: int) -> int:
    """`top` is the logarithm of 2^15."""
    a1, a0 = left >> 32 & 0xFFFFFFFF, left & 0xFFFFFFFF
    b1, b0 = right >> 32 & 0xFFFFFFFF, right & 0xFFFFFFFF
    low = _product32(a0, b0, logs, powers, top)
    middle = _product32(a0 ^ a1, b0 ^ b1, logs, powers, top)
    high = _product32(a1, b1, logs, powers, top)
    upper: int = peek(powers, peek(logs, high >> 16 ^ high & 65535) + top)
    lower: int = peek(powers, peek(logs, high >> 16) + 2 * top)
    return (middle ^ low) << 32 | low ^ (upper << 16 | lower)


@lean_kernel
def multiply(left: Array, right: Array, out: Array, logs: Array, powers: Array) -> None:
    top = peek(logs, 1 << 15)
    for index in range(len(out)):
        out[index] = product(left[index], right[index], logs, powers, top)
