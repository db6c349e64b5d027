"""Count choices of heaps with a fixed total, from the power series of their sizes.

Under each Walsh mask a heap of size s and value v adds ±x^s to a series f. The choices of k heaps
whose values cancel are counted by the mean of f^k over the masks.
"""

import decimal
from collections import Counter
from collections.abc import Mapping
from operator import mul

import numpy as np

from grundy.core.integers import digits, from_digits
from grundy.engines.counting.work import Work
from grundy.engines.walsh import in_a_basis, walsh_hadamard

# How many components have each size and value.
Sizes = Mapping[tuple[int, int], int]
Series = list[int]
_DIGIT, _TERM, _CELL = 100, 1500, 40


def cancelling(
    sizes: Sizes, heaps: range, total: int, unordered: bool, modulus: int, work: Work
) -> int:
    """How many choices of heaps have the total and values that cancel, modulo a number."""
    values = sorted({value for _, value in sizes})
    codes = dict(zip(values, in_a_basis(values), strict=True))
    masks = 1 << max(codes.values(), default=0).bit_length()
    work.spend(_CELL * masks * (total + 1) * masks.bit_length())
    work.budget.require(32 * masks * (total + 1), "the transform of the sizes and values")
    dense = np.zeros((masks, total + 1), np.int64)
    for (size, value), times in sizes.items():
        dense[codes[value], size] = times
    spectrum = Counter(map(tuple, walsh_hadamard(dense, work.budget.check).tolist()))
    if unordered:
        every = dense.sum(axis=0).tolist()
        work.spend(_CELL * len(spectrum) * sum(every) * heaps[-1] * (total + 50))
        work.budget.require(50 * heaps.stop * (total + 1), "the counts by heaps and total")
        found = sum(n * _multisets(f, every, heaps, work) for f, n in spectrum.items())
    else:
        # Working modulo modulus * masks keeps the division exact for any modulus.
        ring = _Ring(modulus * masks, total + 1)
        products = 2 * (heaps[-1].bit_length() - 1) * (1 if heaps[0] == heaps[-1] else 3) - 2
        work.spend(len(spectrum) * ring.size * (max(products, 0) * _DIGIT * ring.width + _TERM))
        found = 0
        for series, times in spectrum.items():
            work.budget.check()
            found += times * ring.last_of_powers([c % ring.modulus for c in series], heaps)
    return found // masks % modulus


def _multisets(surplus: tuple[int, ...], every: list[int], heaps: range, work: Work) -> int:
    """The signed count of multisets, given how far the positive items of each size lead."""
    size = len(every)
    counts = np.zeros((heaps.stop, size), object)
    counts[0, 0] = 1
    for shift, (lead, items) in enumerate(zip(surplus, every, strict=True)):
        work.budget.check()
        for item in range(items):
            change = np.add if 2 * item < items + lead else np.subtract
            for chosen in range(1, heaps.stop):
                into = counts[chosen, shift:]
                change(into, counts[chosen - 1, : size - shift], out=into)
    return int(counts[heaps.start :, -1].sum())


class _Ring:
    """Series cut off at `size` terms. Decimal multiplies long numbers by a fast transform."""

    def __init__(self, modulus: int, size: int) -> None:
        self.modulus, self.size = modulus, size
        self.width = len(digits(size * modulus**2))
        self.context = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX)
        self.one = [1] + [0] * (size - 1)

    def last_of_powers(self, series: Series, exponents: range) -> int:
        """The last coefficient of the sum of some consecutive powers."""
        if exponents[0] == exponents[-1]:
            half, odd = divmod(exponents[0], 2)
            left = self.power(series, half)
            right = self.times(left, series) if odd else left
        else:
            left = self.power(series, exponents.start)
            right = self.geometric(series, exponents.stop - exponents.start)
        return sum(map(mul, left, reversed(right)))

    def power(self, series: Series, exponent: int) -> Series:
        found = self.one
        for bit in bin(exponent)[2:]:
            found = self.times(found, found)
            found = self.times(found, series) if bit == "1" else found
        return found

    def geometric(self, series: Series, count: int) -> Series:
        """The sum of the first powers, from 1."""
        found, power = self.one, series
        for bit in bin(count)[3:]:
            found, power = self.plus(found, self.times(found, power)), self.times(power, power)
            if bit == "1":
                found, power = self.plus(found, power), self.times(power, series)
        return found

    def plus(self, left: Series, right: Series) -> Series:
        return [(x + y) % self.modulus for x, y in zip(left, right, strict=True)]

    def times(self, left: Series, right: Series) -> Series:
        if left is self.one:
            return right
        width, first = self.width, self.packed(left)
        product = self.context.multiply(first, first if right is left else self.packed(right))
        text = str(product)[-width * self.size :].zfill(width * self.size)
        ends = range(len(text), 0, -width)
        return [from_digits(text[end - width : end]) % self.modulus for end in ends]

    def packed(self, series: Series) -> decimal.Decimal:
        return decimal.Decimal("".join(digits(c).zfill(self.width) for c in reversed(series)))
