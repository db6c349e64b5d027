"""P-positions that are Beatty pairs, such as (⌊kφ⌋, ⌊kφ²⌋)."""

from typing import NamedTuple

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import K, any_of, compare
from grundy.ir.nodes import Condition, Variable
from grundy.laws.guards import union
from grundy.laws.law import Law, coordinates
from grundy.laws.lines import Line, fit_line

_MOST_EARLY = 8
_LEAST_PAIRS = 8


class Pairs(NamedTuple):
    """The P-positions on one side of the diagonal, as (smaller, larger)."""

    early: list[tuple[int, int]]
    lines: tuple[Line, Line] | None

    def condition(self, smaller: Variable, larger: Variable) -> Condition:
        found: list[Condition] = []
        if self.early:
            found.append(terms.Among((smaller, larger), tuple(self.early)))
        if self.lines:
            sides = zip((smaller, larger), self.lines, strict=True)
            found.append(terms.Some(tuple(compare(x, "==", each.term(K)) for x, each in sides)))
        return any_of(found)


def _fit_side(cells: Array) -> Pairs | None:
    smaller, larger = np.nonzero(np.triu(cells == P_CELL))
    if len(smaller) > len(cells):
        return None
    pairs = list(zip(smaller.tolist(), larger.tolist(), strict=True))
    fitted = [pair for pair in pairs if pair[1] < min(cells.shape) // 2]
    if len(pairs) == len(fitted) <= _MOST_EARLY:
        return Pairs(pairs, None)
    for early in range(min(_MOST_EARLY, len(fitted) - _LEAST_PAIRS) + 1):
        ks = list(range(len(fitted) - early))
        first, second = (fit_line(ks, list(column)) for column in zip(*fitted[early:], strict=True))
        if first is None or second is None or second.at(1 << 20) < second.at(0) + (1 << 20):
            continue
        predicted = [(first.at(k), second.at(k)) for k in range(cells.shape[1])]
        if pairs[early:] == [(a, b) for a, b in predicted if a < len(cells) and b < cells.shape[1]]:
            return Pairs(pairs[:early], (first, second))
    return None


def find_beatty(cells: Array, of: Quantity) -> Law | None:
    if cells.ndim != 2 or of != "outcomes" or cells.max() > N_CELL:
        return None
    a, b = coordinates(2)
    sides = {(a, b): cells, (b, a): cells.T}
    fitted = {xy: _fit_side(s) for xy, s in sides.items() if np.triu(s != NO_POSITION, 1).any()}
    found = {xy: pairs for xy, pairs in fitted.items() if pairs is not None}
    if len(found) < len(fitted) or not any(pairs.lines for pairs in found.values()):
        return None
    term = terms.losing_if(union(pairs.condition(*xy) for xy, pairs in found.items()))
    if len(found) == 1:
        ((smaller, larger),) = found
        term = terms.unless(compare(larger, "<", smaller), term)
    elif found[a, b] == found[b, a]:
        term = terms.Symmetric(terms.losing_if(found[a, b].condition(a, b)))
    return Law("Beatty pairs", of, term, (a, b))
