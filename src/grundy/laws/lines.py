"""Sequences floor(slope (k + lead)) + constant, for rational and quadratic slopes, exactly."""

from collections.abc import Iterator
from functools import cache
from math import gcd, isqrt
from typing import Any, NamedTuple

import numpy as np

from grundy.laws.words import affine

_LARGEST_DENOMINATOR = 12
_NAMES = {(1, 1, 5, 2): "φ", (3, 1, 5, 2): "φ²", (-1, 1, 5, 2): "(1/φ)"}


class Line(NamedTuple):
    """floor(((whole + sign sqrt(square)) (k + lead) + nudge) / divisor) + constant, for k ≥ 0."""

    whole: int
    sign: int
    square: int
    divisor: int
    lead: int = 0
    nudge: int = 0
    constant: int = 0

    def at(self, k: int) -> int:
        return self.times(k + self.lead) + self.constant

    def times(self, k: int) -> int:
        root = isqrt(self.square * k * k)
        root = root if self.sign >= 0 or not k else -root - 1
        return (self.whole * k + root + self.nudge) // self.divisor

    def formula(self, name: str) -> str:
        if not self.sign:
            top = affine((self.whole, name), (self.nudge + self.constant * self.divisor, ""))
            return top if self.divisor == 1 else f"⌊({top})/{self.divisor}⌋"
        return affine((1, f"⌊{self.product(name)}⌋"), (self.constant, ""))

    def product(self, name: str) -> str:
        """An irrational slope times its argument."""
        whole, square, divisor = self.whole, self.square, self.divisor
        if whole % 2 == square % 4 == divisor % 2 == 0:
            whole, square, divisor = whole // 2, square // 4, divisor // 2
        slope = affine((whole, ""), (self.sign, f"√{square}"))
        slope = f"({slope})" if whole else slope
        slope = _NAMES.get(self[:4], slope if divisor == 1 else f"{slope}/{divisor}")
        argument = f"({name} + {self.lead})" if self.lead else name
        return f"{slope}{'' if slope[0] == 'φ' else '·'}{argument}"

    def function(self, name: str) -> str:
        """Code that is exact for k up to 2^64, with no product above 2^127."""
        if not self.sign:
            rise = f"{self.whole} * k + {self.nudge}"
            return f"\ndef {name}(k):\n    return ({rise}) // {self.divisor} + {self.constant}\n"
        top, bottom = self.convergent(1 << 65)
        whole, top = divmod(top, bottom)
        return f"""
def {name}(k):
    k += {self.lead}
    high = (k >> 32) * {top}
    low = (high % {bottom} << 32) + (k & 4294967295) * {top}
    return {whole} * k + (high // {bottom} << 32) + low // {bottom} + {self.constant}
"""

    def convergent(self, beyond: int) -> tuple[int, int]:
        """A fraction whose multiples have the slope's floors, for all k up to `beyond`."""
        scale = beyond**4
        top, bottom, fractions = self.times(scale), scale, ((0, 1), (1, 0))
        while fractions[1][1] <= beyond:
            quotient, (older, newer) = top // bottom, fractions
            top, bottom = bottom, top % bottom
            fractions = newer, (older[0] + quotient * newer[0], older[1] + quotient * newer[1])
        return fractions[1]


@cache
def _quadratics() -> tuple[list[Line], Any]:
    """Positive roots of a x^2 + b x + c, the smallest coefficients first, and their sizes."""
    equations = sorted(
        (3 * a + abs(b) + abs(c), a, b, c)
        for a in range(1, 6)
        for b in range(-24, 25)
        for c in range(-24, 25)
        if gcd(a, b, c) == 1
        and b * b > 4 * a * c
        and isqrt(b * b - 4 * a * c) ** 2 != b * b - 4 * a * c
    )
    lines = [
        Line(-b, sign, b * b - 4 * a * c, 2 * a) for _, a, b, c in equations for sign in (1, -1)
    ]
    slopes = np.array([(w + sign * square**0.5) / d for w, sign, square, d, *_ in lines])
    return lines, slopes


def _candidates(ks: Any, heights: Any) -> Iterator[Line]:
    run = int(ks[-1] - ks[0])
    slope = int(heights[-1] - heights[0]) / run
    for divisor in range(1, _LARGEST_DENOMINATOR + 1):
        whole = round(slope * divisor)
        least = int((heights * divisor - whole * ks).max())
        if whole >= 0 and gcd(whole, divisor) == 1:
            yield Line(whole, 0, 0, divisor, nudge=least % divisor)
    lines, slopes = _quadratics()
    near = np.flatnonzero((abs(slopes - slope) < 1 / run) & (slopes > 0))
    for lead in range(3):
        gaps = heights - np.floor(slopes[near, None] * (ks + lead))
        yield from (lines[index]._replace(lead=lead) for index in near[np.ptp(gaps, axis=1) == 0])


def fit_line(ks: list[int], heights: list[int]) -> Line | None:
    """The simplest line through the points, whose k ascend."""
    for line in _candidates(np.array(ks), np.array(heights)):
        shifted = line._replace(constant=heights[0] - line.at(ks[0]))
        if list(map(shifted.at, ks)) == heights:
            return shifted
    return None
