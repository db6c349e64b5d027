"""What follows cheaply from some comparisons: bounds on terms, and which way they move."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from math import isqrt
from typing import NamedTuple

from grundy.ir.nodes import And, Binary, Choice, Compare, Condition, Number, Or, Unary, Variable
from grundy.ir.terms import Linear, conjuncts, difference, free_names, linear

# The least and the greatest value. None is no bound.
Bounds = tuple[int | None, int | None]
_Sum = frozenset[tuple[Number, int]]
# How a term moves as a variable rises. Their negatives are for a fall.
STILL, RISES, RISES_FOR_EVER = 0, 1, 2


def surpluses(comparison: Compare) -> list[Linear]:
    """Forms that are all at least 0 just where a comparison holds. There are none for `!=`."""
    above = difference(comparison.left, comparison.right)
    below, one = above.times(-1), Linear({}, 1)
    return {
        ">=": [above], ">": [above.plus(one, -1)], "<=": [below], "<": [below.plus(one, -1)],
        "==": [above, below], "!=": [],
    }[comparison.relation]  # fmt: skip


class Facts(NamedTuple):
    """Conditions that hold, and the least values that they give to sums of atoms."""

    held: frozenset[Condition] = frozenset()
    floors: Mapping[_Sum, int] = {}

    def given(self, conditions: Iterable[Condition]) -> Facts:
        parts = [part for condition in conditions for part in conjuncts(condition)]
        facts = Facts(self.held.union(parts), floors := dict(self.floors))
        for part in parts:
            if not isinstance(part, Compare):
                continue
            forms = surpluses(part)
            if part.relation == "!=":
                gap = difference(part.left, part.right)
                forms = [
                    f.plus(Linear({}, -1)) for f in (gap, gap.times(-1)) if facts.least(f) == 0
                ]
            for form in forms:
                key = frozenset(form.weights.items())
                floors[key] = max(floors.get(key, -form.constant), -form.constant)
        return facts

    def least(self, form: Linear) -> int | None:
        return self._bounds(form)[0]

    def bounds(self, term: Number) -> Bounds:
        return self._bounds(linear(term))

    def at_least(self, term: Number, floor: int) -> bool:
        low = self.bounds(term)[0]
        return low is not None and low >= floor

    def decide(self, comparison: Compare) -> bool | None:
        """Whether a comparison holds, if the bounds tell."""
        low, high = self._bounds(difference(comparison.left, comparison.right))
        possible = {
            "<": low is None or low < 0,
            "=": (low is None or low <= 0) and (high is None or high >= 0),
            ">": high is None or high > 0,
        }
        allowed = "<>" if comparison.relation == "!=" else comparison.relation
        answers = {sign in allowed for sign in possible if possible[sign]}
        return answers.pop() if len(answers) == 1 else None

    def _stated(self, form: Linear) -> Bounds:
        low = self.floors.get(frozenset(form.weights.items()))
        high = self.floors.get(frozenset(form.times(-1).weights.items()))
        return _add((low, None if high is None else -high), (form.constant, form.constant))

    def _bounds(self, form: Linear) -> Bounds:
        total: Bounds = form.constant, form.constant
        for atom, weight in form.weights.items():
            own = _meet(self._atom(atom), self._stated(Linear({atom: 1}, 0)))
            low, high = (None if end is None else end * weight for end in own)
            total = _add(total, (low, high) if weight > 0 else (high, low))
        return _meet(total, self._stated(form))

    def _atom(self, atom: Number) -> Bounds:
        """An operation that may fail has no bounds."""
        match atom:
            case Unary("abs" | "bit_length" | "bit_count"):
                return 0, None
            case Unary("isqrt", operand):
                low, high = self.bounds(operand)
                if low is not None and low >= 0:
                    return isqrt(low), None if high is None else isqrt(max(high, 0))
            case Choice(_, then, otherwise):
                (a, b), (c, d) = self.bounds(then), self.bounds(otherwise)
                return (
                    None if a is None or c is None else min(a, c),
                    None if b is None or d is None else max(b, d),
                )
            case Binary(operator, left, right):
                return _operated(operator, self.bounds(left), self.bounds(right))
        return None, None

    def trend(self, term: Number, variable: Variable, way: int) -> int | None:
        """How a term moves as a variable goes up (`way` 1) or down (-1), if it never turns."""
        trends = []
        for atom, weight in linear(term).weights.items():
            if (trend := self._atom_trend(atom, variable, way)) is None:
                return None
            trends.append(trend if weight > 0 else -trend)
        return _together(trends)

    def _atom_trend(self, atom: Number, variable: Variable, way: int) -> int | None:
        if variable.name not in free_names(atom):
            return STILL
        if atom == variable:
            return way * RISES_FOR_EVER
        if isinstance(atom, Unary) and atom.operator in ("isqrt", "bit_length", "abs"):
            return (
                self.trend(atom.operand, variable, way) if self.at_least(atom.operand, 0) else None
            )
        if not isinstance(atom, Binary):
            return None
        left, right = atom.left, atom.right
        first, second = self.trend(left, variable, way), self.trend(right, variable, way)
        if first is None or second is None:
            return None
        both, natural = _together([first, second]), self.at_least(left, 0)
        slowly = both and _slow(both)
        match atom.operator:
            case "min" | "max":
                return slowly
            case "//" if second == STILL and self.at_least(right, 1):
                return first
            case ">>" if second == STILL and self.at_least(right, 0):
                return first
            case "//" | ">>" if natural and self.at_least(right, int(atom.operator == "//")):
                return _together([_slow(first), -_slow(second)])
            case "*" if natural and self.at_least(right, 0):
                pairs = (first, second, right), (second, first, left)
                lasts = any(
                    one == RISES_FOR_EVER and (other == one or self.at_least(factor, 1))
                    for one, other, factor in pairs
                )
                return both if lasts else slowly
            case "**" if natural and second == STILL and self.at_least(right, 1):
                return first
            case "**" if self.at_least(left, 2) and self.at_least(right, 0):
                return both if second == RISES_FOR_EVER else slowly
            case "<<" if self.at_least(left, 1) and self.at_least(right, 0):
                return both
        return None

    def truth_trend(self, condition: Condition, variable: Variable, way: int) -> int | None:
        """The trend of a condition, with true above false. One that moves for ever gets there."""
        if variable.name not in free_names(condition):
            return STILL
        match condition:
            case Compare("<" | "<=" | ">" | ">="):
                return self.trend(surpluses(condition)[0].term(), variable, way)
            case And(operands) | Or(operands):
                trends = [self.truth_trend(operand, variable, way) for operand in operands]
                known = [trend for trend in trends if trend is not None]
                if len(known) == len(trends):
                    return _together([_slow(trend) for trend in known])
        return None


def _slow(trend: int) -> int:
    return max(-RISES, min(trend, RISES))


def _together(trends: list[int]) -> int | None:
    low, high = min(trends, default=STILL), max(trends, default=STILL)
    return None if low < 0 < high else high if high > 0 else low


def _add(first: Bounds, second: Bounds) -> Bounds:
    low, high = (
        None if a is None or b is None else a + b for a, b in zip(first, second, strict=True)
    )
    return low, high


def _meet(first: Bounds, second: Bounds) -> Bounds:
    lows, highs = (
        [end for end in ends if end is not None] for ends in zip(first, second, strict=True)
    )
    return max(lows, default=None), min(highs, default=None)


def _operated(operator: str, left: Bounds, right: Bounds) -> Bounds:
    (a, b), (c, d) = left, right
    if operator == "min":
        return None if a is None or c is None else min(a, c), _meet(left, right)[1]
    if operator == "max":
        return _meet(left, right)[0], None if b is None or d is None else max(b, d)
    if operator == "gcd":
        return 0, None
    if c is None or c < 0:
        return None, None
    if operator == "%" and c > 0:
        return 0, None if d is None else d - 1
    if operator == "&":
        return 0, d
    if operator == "//" and c > 0 and c == d:
        return None if a is None else a // c, None if b is None else b // c
    if a is None or a < 0:
        return None, None
    if operator == "*":
        return a * c, None if b is None or d is None else b * d
    if operator == ">>" or (operator == "//" and c > 0):
        return 0, b
    return {"**": min(a, 1), "<<": a, "|": a, "^": 0}.get(operator), None
