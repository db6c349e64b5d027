"""Decide a formula that is ultimately periodic in each variable, by trying one finite box.

A variable may be confined between two bounds. Otherwise it must stand only in remainders by
constants, and in comparisons with terms of known range. Beyond all of those ranges, adding a
common multiple of the moduli to it changes nothing. Z3 is slow where the moduli are large.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce

import numpy as np

from grundy.engines.arrays import Array
from grundy.proofs.smt.terms import Term, Terms, conjuncts

Box = Mapping[Term, range]

_MOST_CELLS, _MOST_BYTES = 1 << 18, 1 << 27
# With coefficients and values below this, no sum can overflow 64 bits.
_LARGEST = 1 << 24
_OPERATIONS = ("sum", "var", "ite", "div", "mod", "le", "eq", "not", "and", "or")
# Nominal nanoseconds, for a term and for each cell of its array.
_TERM, _CELL = 10_000, 2


class NoWindow(Exception):
    """The formula is not of this kind, or its box is too large."""


class Window:
    """For a list of formulas that only grows. Arrays are kept while the box stays the same."""

    def __init__(self, t: Terms, spend: Callable[[float], None]) -> None:
        self.t, self.spend = t, spend
        self._box: Box = {}
        self._arrays: dict[Term, Array] = {}
        self._bytes = 0
        self._seen: set[Term] = set()
        self._periods: dict[Term, int] = {}
        # Where comparisons with a variable change, and the variables that stand anywhere else.
        self._edges: dict[Term, set[int]] = {}
        self._loose: set[Term] = set()

    def model(self, formulas: Sequence[Term]) -> dict[Term, Term] | None:
        """Values that meet all of the formulas, or None if no integers do. Raises NoWindow."""
        whole = self.t.all(formulas)
        box = self._box_for(whole)
        if box != self._box or not self._arrays:
            axes = np.ix_(*(np.arange(span.start, span.stop) for span in box.values()))
            self._box, self._arrays = box, dict(zip(box, axes, strict=True))
            self._bytes = 0
        holds = self._array(whole)
        if not all(box.values()) or not holds.any():
            return None
        place = np.unravel_index(holds.argmax(), holds.shape) if box else ()
        return {x: self.t.number(box[x][i]) for x, i in zip(box, place, strict=True)}

    def _survey(self, term: Term) -> None:
        """Note how the variables stand in a term."""
        if term in self._seen:
            return
        self._seen.add(term)
        divisor = term.args[1].constant if term.op in ("div", "mod") else 1
        if term.op not in _OPERATIONS or not divisor:
            raise NoWindow
        for arg in term.args:
            self._survey(arg)
        if term.op == "var":
            self._periods[term], self._edges[term] = 1, {0}
        elif term.op in ("le", "eq") and (found := self._crossing(term)):
            self._edges[found[0]].update(found[1:])
        elif term.op != "sum":
            for x in (x for arg in term.args for x in arg.linear[0] if x.op == "var"):
                if term.op == "mod":
                    self._periods[x] = math.lcm(self._periods[x], divisor)
                else:
                    self._loose.add(x)

    def _box_for(self, whole: Term) -> Box:
        self._survey(whole)
        periods, edges, loose = self._periods, self._edges, self._loose
        lows, highs = self._bounds(whole)
        box = {}
        for x, period in periods.items():
            if x in lows and x in highs and (x in loose or highs[x] - lows[x] <= period):
                box[x] = range(lows[x], highs[x] + 1)
            elif x in loose:
                raise NoWindow
            else:
                # Whole periods, so that the box seldom changes.
                low, high = min(edges[x]) // period - 1, max(edges[x]) // period + 2
                stop = min(high * period, highs.get(x, high * period) + 1)
                box[x] = range(max(low * period, lows.get(x, low * period)), stop)
        ends = [abs(end) for span in box.values() for end in (span.start, span.stop)]
        if max(ends, default=0) >= _LARGEST or math.prod(map(len, box.values())) > _MOST_CELLS:
            raise NoWindow
        return box

    def _crossing(self, comparison: Term) -> tuple[Term, int, int] | None:
        """A variable, with bounds below which and above which the comparison is settled."""
        term = comparison.args[0]
        for x, weight in term.linear[0].items():
            if x.op == "var" and (rest := self.t.sum([(term, 1), (x, -weight)]).range):
                ends = [-end // weight for end in rest]
                return x, min(ends), max(ends)
        return None

    def _bounds(self, whole: Term) -> tuple[dict[Term, int], dict[Term, int]]:
        """What the conjuncts of a formula say of the least and the greatest of its variables."""
        lows: dict[Term, int] = {}
        highs: dict[Term, int] = {}
        for term in conjuncts(whole):
            test = term.args[0] if term.op == "not" else term
            if test.op == "le" and (found := self._crossing(test)):
                x, low, high = found
                weight = test.args[0].linear[0][x]
                if (weight > 0) == (test is term):
                    highs[x] = min(high, highs.get(x, high))
                else:
                    low += weight > 0
                    lows[x] = max(low, lows.get(x, low))
        return lows, highs

    def _array(self, term: Term) -> Array:
        if term not in self._arrays:
            if any(abs(number) >= _LARGEST for number in term.numbers):
                raise NoWindow
            array = np.asarray(_computed(term, list(map(self._array, term.args))))
            if term.op == "sum" and np.abs(array).max(initial=0) >= _LARGEST:
                raise NoWindow
            self.spend((_TERM + _CELL * array.size) * max(len(term.args) - 1, 1))
            self._arrays[term], self._bytes = array, self._bytes + array.nbytes
            if self._bytes > _MOST_BYTES:
                raise NoWindow
        return self._arrays[term]


def _computed(term: Term, args: Sequence[Array]) -> object:
    match term.op:
        case "sum":
            multiples = (x * weight for x, weight in zip(args, term.numbers, strict=False))
            return sum(multiples, np.asarray(term.numbers[-1]))
        case "ite":
            return np.where(args[0], args[1], args[2])
        case "div" | "mod":
            return args[0] // args[1] if term.op == "div" else args[0] % args[1]
        case "le" | "eq":
            return args[0] <= 0 if term.op == "le" else args[0] == 0
        case "not":
            return ~args[0]
    join = np.logical_and if term.op == "and" else np.logical_or
    return reduce(join, args, np.asarray(term.op == "and"))
