"""Conditions on one natural number that are periodic, except at finitely many points."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor, lcm
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.ir import nodes as ir
from grundy.ir.evaluation import function_of
from grundy.ir.folding import Arrays
from grundy.ir.nodes import Binary, Condition, Constant, Number, Variable
from grundy.ir.terms import linear

_LONGEST_PERIOD = 10_000
_MOST_EXCEPTIONS = 3_000_000
_WIDEST_DOUBT = 10_000
_MOST_BANDS = 2000


class Band(NamedTuple):
    """slope·n plus a periodic part that lies from `low` to `high`."""

    slope: Fraction | int
    low: Fraction | int
    high: Fraction | int

    def times(self, factor: Fraction | int) -> Band:
        return Band(self.slope * factor, *sorted((self.low * factor, self.high * factor)))

    def plus(self, other: Band) -> Band:
        return Band(self.slope + other.slope, self.low + other.low, self.high + other.high)


class Regularity:
    """Between neighbouring `exceptions`, each condition that was read repeats with `period`.

    Reading raises Infeasible where that can't be shown.
    """

    def __init__(self, variable: Variable, arrays: Arrays) -> None:
        self.variable, self.arrays = variable, arrays
        self.period = 1
        self.exceptions: set[int] = set()
        self._read: set[Condition] = set()

    def read(self, condition: Condition) -> None:
        if condition in self._read:
            return
        match condition:
            case ir.And(operands) | ir.Or(operands):
                for operand in operands:
                    self.read(operand)
            case ir.Not(operand):
                self.read(operand)
            case ir.Compare(_, left, right):
                self._crossing(Binary("-", left, right), [0])
            case ir.Member(number, array):
                self._crossing(number, list(self.arrays[array]))
            case _:
                raise Infeasible("a condition is not periodic")
        self._read.add(condition)

    def bands(self, term: Number) -> set[Band]:
        """Between exceptions, the term keeps to one of these in each class modulo the period."""
        form = linear(term)
        total = {Band(0, form.constant, form.constant)}
        for atom, weight in form.weights.items():
            total = {band.times(weight).plus(rest) for band in self._atom(atom) for rest in total}
            if len(total) > _MOST_BANDS:
                raise Infeasible("a term has too many cases")
        return total

    def stretches(self) -> Iterator[tuple[int, int | None]]:
        """The start and stop of each exception and each stretch between. The last has no stop."""
        start = 0
        for point in sorted(self.exceptions):
            if start < point:
                yield start, point
            yield point, (start := point + 1)
        yield start, None

    def _atom(self, atom: Number) -> set[Band]:
        match atom:
            case Variable() if atom == self.variable:
                return {Band(1, 0, 0)}
            case ir.Choice(condition, then, otherwise):
                self.read(condition)
                return self.bands(then) | self.bands(otherwise)
            case Binary("min" | "max", left, right):
                return self._atom(ir.Choice(ir.Compare("<", left, right), left, right))
            case Binary(">>", left, Constant(bits)) if 0 <= bits < 64:
                return self._atom(Binary("//", left, Constant(1 << bits)))
            case Binary("&", left, Constant(mask)) if mask >= 0:
                return self._atom(Binary("%", left, Constant(1 << mask.bit_length())))
            case Binary("//" | "%" as operator, left, Constant(divisor)) if divisor > 0:
                parts = {band.times(Fraction(1, divisor)) for band in self.bands(left)}
                self.period = lcm(self.period, *(part.slope.denominator for part in parts))
                if self.period > _LONGEST_PERIOD:
                    raise Infeasible("the period of a condition is too long")
                if operator == "%":
                    return {Band(0, 0, divisor - 1)}
                return {part._replace(low=part.low - 1) for part in parts}
            case ir.Item(_, ir.Index(number, keys)) if all(b.slope for b in self.bands(number)):
                self.read(ir.Member(number, keys))
                return {Band(0, 0, 0)}  # what `function_of` gives for a missing key
            case ir.Item(array, index) if not any(band.slope for band in self.bands(index)):
                return {Band(0, min(0, *self.arrays[array]), max(0, *self.arrays[array]))}
        raise Infeasible("a term is not linear")

    def _crossing(self, term: Number, levels: list[int]) -> None:
        """Set aside every point at which a term that is not periodic may be at one of `levels`."""
        for slope, low, high in self.bands(term):
            if type(slope) is type(low) is int and abs(slope) == 1 and low == high:
                points = (int((level - low) * slope) for level in levels)
                self.exceptions.update(point for point in points if point >= 0)
            elif slope:
                for level in levels:
                    first, last = Fraction(level - high, slope), Fraction(level - low, slope)
                    first, last = (first, last) if slope > 0 else (last, first)
                    if (
                        last > _WIDEST_DOUBT + max(0, floor(first))
                        or len(self.exceptions) > _MOST_EXCEPTIONS
                    ):
                        raise Infeasible("a condition has too many exceptions")
                    self.exceptions.update(range(max(0, floor(first)), ceil(last) + 1))


def where(
    condition: Condition, variable: Variable, arrays: Arrays
) -> Iterator[tuple[int, int | None]]:
    """The start and stop of intervals that make up the numbers from 0 that meet a condition.

    They ascend, and the last may have no stop. Raises Infeasible if they may never end.
    """
    regularity = Regularity(variable, arrays)
    regularity.read(condition)
    holds, period = function_of(condition, [variable], arrays), regularity.period
    for start, stop in regularity.stretches():
        end = start + period if stop is None else min(stop, start + period)
        lap = [holds(n) for n in range(start, end)]
        if all(lap):
            yield start, stop
        elif any(lap):
            if stop is None or stop - start > _WIDEST_DOUBT:
                raise Infeasible("a condition holds in too many intervals")
            yield from ((n, n + 1) for n in range(start, stop) if lap[(n - start) % period])
