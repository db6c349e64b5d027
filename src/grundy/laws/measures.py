"""Laws in which a heap matters only through one measure of it, such as its number of divisors."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from grundy.core.cells import NO_POSITION
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir import prime_terms
from grundy.ir.nodes import Number
from grundy.laws.law import N
from grundy.laws.strips import Strip
from grundy.laws.vectors import evaluate, holds

# Heaps below this may be exceptions.
_FIRST = 8
_MOST_EXCEPTIONS = 3
_LEAST_FITTED = 48
_PROBED = 256
_MOST_FITTED = 1 << 17
_MOST_PREPERIOD = 4
_LONGEST_PERIOD = 6


def through(measure: Number, cells: Array, of: Quantity) -> Number | None:
    """A law of the whole table that is a short function of `measure`, a term in n."""
    fit = cells[: min(len(cells) // 4, _MOST_FITTED)]
    if len(fit) < _LEAST_FITTED or _by_measure(measure, fit[:_PROBED]) is None:
        return None
    seen = _by_measure(measure, fit)
    if seen is None or (term := short_sequence(seen, measure, of)) is None:
        return None
    first, said = cells[:_FIRST].tolist(), evaluate(term, np.arange(_FIRST)).tolist()
    unclear = _unclear(measure)
    pairs = tuple((n, cell) for n, cell in enumerate(first) if cell != said[n] or n in unclear)
    if sum(cell != NO_POSITION for n, cell in pairs if n) > _MOST_EXCEPTIONS:
        return None
    term = terms.Except(term, N, pairs) if pairs else term
    return term if holds(term, cells) else None


def _unclear(measure: Number) -> range:
    """The heaps at which a measure is a mere convention, so that the law spells them out."""
    match measure:
        case prime_terms.PrimeFactor() | prime_terms.PrimeIndex():
            return range(2)
        case (
            terms.Trailing(0, x)
            | prime_terms.Multiplicity(_, x)
            | prime_terms.OverPrimes(operand=x)
        ):
            return range(x == N)
    return range(0)


def _by_measure(measure: Number, fit: Array) -> dict[int, int] | None:
    """The cell for each value of a measure, if there is just one."""
    values, cells = evaluate(measure, np.arange(_FIRST, len(fit))), fit[_FIRST:]
    keys, firsts, kinds = np.unique(values, return_index=True, return_inverse=True)
    if cells.min() < 0 or (cells[firsts][kinds] != cells).any():
        return None
    return dict(zip(keys.tolist(), cells[firsts].tolist(), strict=True))


def short_sequence(seen: Mapping[int, int], x: Number, of: Quantity) -> Number | None:
    """A term in x that repeats, perhaps rising, and has the values `seen`, which are not all one.

    Each residue is seen twice, and there are two more values than the term has numbers.
    """
    if len(set(seen.values())) < 2:
        return None
    shapes = product(range(_MOST_PREPERIOD + 1), range(1, _LONGEST_PERIOD + 1))
    for start, period in sorted(shapes, key=sum):
        laps = [[at for at in seen if at >= start and at % period == r] for r in range(period)]
        if min(map(len, laps)) < 2:
            continue
        low, high = laps[0][:2]
        slope = (seen[high] - seen[low]) // (high // period - low // period)
        firsts = [{seen[at] - at // period * slope for at in lap} for lap in laps]
        spare = sum(map(len, laps)) - period - bool(slope)
        if max(map(len, firsts)) > 1 or spare < 2 or slope < 0 or (slope and of == "outcomes"):
            continue
        line = (min(firsts[at % period]) + at // period * slope for at in range(start + period))
        values = [seen.get(at, cell) for at, cell in enumerate(line)]
        return Strip(values, start, [slope] * period).body(x, of)
    return None
