"""Conway's field of nimbers.

Numbers below a Fermat power F = 2^(2^k) form a field. With a = a1 F + a0, everything follows
from F * F = F + F/2.
"""

from __future__ import annotations

from functools import cache, total_ordering
from typing import Any

from grundy.core.errors import BadInput
from grundy.core.integers import digits, natural


def half_width(number: int) -> int:
    """The bits of each half of the least field that holds a number above 1."""
    return 1 << (number.bit_length() - 1).bit_length() - 1


def multiply(left: int, right: int) -> int:
    if left < 2 or right < 2:
        return left * right
    return _small_product(left, right) if left | right < 256 else _product(left, right)


def _product(left: int, right: int) -> int:
    half = half_width(left | right)
    (a1, a0), (b1, b0) = divmod(left, 1 << half), divmod(right, 1 << half)
    low = multiply(a0, b0)
    return (multiply(a1 ^ a0, b1 ^ b0) ^ low) << half | low ^ _by_top(multiply(a1, b1), half)


_small_product = cache(_product)


def _by_top(number: int, width: int) -> int:
    """The product with 2^(width - 1), the top bit of the field of that width."""
    if width <= 8 or not number:
        return multiply(number, 1 << width - 1)
    half = width // 2
    high, low = divmod(number, 1 << half)
    return _by_top(high ^ low, half) << half | _by_top(_by_top(high, half), half)


def inverse(number: int) -> int:
    if number == 1:
        return 1
    half = half_width(number)
    high, low = divmod(number, 1 << half)
    norm = multiply(low, high ^ low) ^ _by_top(multiply(high, high), half)
    return multiply(number ^ high, inverse(norm))


def square_root(number: int) -> int:
    if number < 2:
        return number
    half = half_width(number)
    high, low = divmod(number, 1 << half)
    return square_root(high) << half | square_root(low ^ _by_top(high, half))


@total_ordering
class Nimber:
    """A nimber of any size. `+` and `-` are XOR; `*`, `/` and `**` are those of the field."""

    __slots__ = ("_value",)

    def __init__(self, value: int | Nimber = 0) -> None:
        self._value = natural(value, "a nimber")

    def __index__(self) -> int:
        return self._value

    def __add__(self, other: int | Nimber) -> Nimber:
        return Nimber(self._value ^ Nimber(other)._value)

    __radd__ = __sub__ = __rsub__ = __add__

    def __neg__(self) -> Nimber:
        return self

    def __mul__(self, other: int | Nimber) -> Nimber:
        return Nimber(multiply(self._value, Nimber(other)._value))

    __rmul__ = __mul__

    def __truediv__(self, other: int | Nimber) -> Nimber:
        return self * Nimber(other).inverse()

    def __rtruediv__(self, other: int) -> Nimber:
        return self.inverse() * other

    def __pow__(self, exponent: int) -> Nimber:
        if isinstance(exponent, int) and exponent < 0:
            return self.inverse() ** -exponent
        exponent, result = natural(exponent, "an exponent"), 1
        if self._value > 1:
            exponent %= (1 << 2 * half_width(self._value)) - 1
        for bit in bin(exponent)[2:]:
            result = multiply(multiply(result, result), self._value if bit == "1" else 1)
        return Nimber(result)

    def inverse(self) -> Nimber:
        if not self._value:
            raise _DivisionByZero("the nimber 0 has no inverse")
        return Nimber(inverse(self._value))

    def sqrt(self) -> Nimber:
        """The one nimber whose square this is."""
        return Nimber(square_root(self._value))

    def __bool__(self) -> bool:
        return bool(self._value)

    def __eq__(self, other: Any) -> bool:
        return bool(self._value == (other._value if isinstance(other, Nimber) else other))

    def __lt__(self, other: int | Nimber) -> bool:
        return self._value < int(other)

    def __hash__(self) -> int:
        return hash(self._value)

    def __repr__(self) -> str:
        return f"Nimber({digits(self._value)})"

    def __str__(self) -> str:
        return f"*{digits(self._value)}"


class _DivisionByZero(BadInput, ZeroDivisionError):
    pass
