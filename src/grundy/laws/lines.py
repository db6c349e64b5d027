"""Sequences floor(slope (k + lead)) + constant, for rational and quadratic slopes, exactly."""

from collections.abc import Iterator
from functools import cache
from math import gcd, isqrt
from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import binary, plus
from grundy.ir.nodes import Constant, Number

_LARGEST_DENOMINATOR = 12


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

    def term(self, k: Number) -> Number:
        if self.sign:
            return plus(terms.Surd(*self[:4], plus(k, self.lead)), self.constant)
        top = terms.line(self.whole, k, self.nudge + self.constant * self.divisor)
        return binary(top, "//", self.divisor) if self.whole else Constant(self.at(0))


@cache
def _quadratics() -> tuple[list[Line], Array]:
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


def _candidates(ks: Array, heights: Array) -> Iterator[Line]:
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
