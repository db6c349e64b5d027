"""Bands and cones: each row is a few runs, whose ends lie on straight lines."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, compare
from grundy.ir.nodes import Binary, Condition, Number, Or, Unary
from grundy.laws.law import Law, coordinates
from grundy.laws.lines import Line, fit_line
from grundy.laws.periodic import fit_strips
from grundy.laws.strips import strip_cases

_MOST_LINES = 6
_LEAST_ROWS = 8
_MOST_ODD_ROWS = 6


def is_symmetric(cells: Array) -> bool:
    square = cells[: min(cells.shape), : min(cells.shape)]
    return bool((square == square.T).all())


def find_cones(cells: Array, of: Quantity) -> Law | None:
    if cells.ndim != 2:
        return None
    symmetric = is_symmetric(cells)
    rows_like: dict[tuple[int, ...], list[tuple[int, list[int]]]] = defaultdict(list)
    for k, row in enumerate(cells[: min(cells.shape) // 4]):
        first = k if symmetric else 0
        changes = first + 1 + np.flatnonzero(row[first + 1 :] != row[first:-1])
        if 0 < len(changes) <= _MOST_LINES and k >= _MOST_ODD_ROWS // 2:
            rows_like[tuple(row[[first, *changes]].tolist())].append((k, changes.tolist()))
    usual = [levels for levels, rows in rows_like.items() if len(rows) >= _LEAST_ROWS]
    if not usual:
        return None
    levels = max(usual, key=len)
    ks, ends = zip(*rows_like[levels], strict=True)
    fitted = [fit_line(list(ks), list(heights)) for heights in zip(*ends, strict=True)]
    lines = [each for each in fitted if each is not None]
    if len(lines) < len(fitted):
        return None
    x, y = np.arange(len(cells))[:, None], np.arange(cells.shape[1])[None, :]
    if symmetric:
        x, y = np.minimum(x, y), np.maximum(x, y)
    passed = [np.array([each.at(k) for k in range(len(cells))])[x] <= y for each in lines]
    # Where lines cross, regions overlap, and the least cell counts.
    predicted, never = np.full(cells.shape, max(levels)), np.zeros(1, bool)
    for cell, low, high in zip(levels, [~never, *passed], [*passed, never], strict=True):
        np.minimum(predicted, cell, out=predicted, where=low & ~high)
    wrong = (predicted != cells) & (cells != NO_POSITION)
    odd_rows = int(np.broadcast_to(x, cells.shape)[wrong].max(initial=-1)) + 1
    strips = fit_strips(cells[:odd_rows]) if odd_rows <= _MOST_ODD_ROWS else None
    if strips is None:
        return None
    a, b = coordinates(2)
    if symmetric and not strips and all(each[:4] == (1, 0, 0, 1) for each in lines):
        gaps = [each._replace(whole=0) for each in lines]
        return Law("cones", of, _regions(levels, gaps, Unary("abs", Binary("-", a, b)), of), (a, b))
    edge = [(compare(a, "==", row), strip, b) for row, strip in enumerate(strips)]
    term = strip_cases(edge, _regions(levels, lines, b, of), of)
    return Law("cones", of, terms.Symmetric(term) if symmetric else term, (a, b))


def _regions(levels: Sequence[int], lines: Sequence[Line], b: Number, of: Quantity) -> Number:
    """The term that is `levels[i]` where b has reached i of the lines."""
    regions = [_between(low, b, high) for low, high in pairwise([None, *lines, None])]
    where = {
        cell: any_of(region for region, at in zip(regions, levels, strict=True) if at == cell)
        for cell in sorted(set(levels))
    }
    absent = where.pop(NO_POSITION, Or(()))
    if of == "outcomes" and list(where) == [P_CELL, N_CELL]:
        return terms.unless(absent, terms.losing_if(where[P_CELL]))
    last, _ = where.popitem()
    return terms.unless(absent, terms.cases(((at, cell) for cell, at in where.items()), last))


def _between(low: Line | None, b: Number, high: Line | None) -> Condition:
    """low(a) ≤ b < high(a), in the form that has the smaller constants."""
    a = coordinates(2)[0]

    def less(bound: Line) -> Line:
        return bound._replace(constant=bound.constant - 1)

    if high and (less(high) == low or (not low and less(high) == Line(0, 0, 0, 1))):
        return compare(b, "==", less(high).term(a))
    sides = []
    if low:
        strict = low.constant > 0 and low.whole + low.square != 0
        sides += [compare(less(low).term(a), "<", b) if strict else compare(low.term(a), "<=", b)]
    if high:
        strict = high.constant < 1
        sides += [compare(b, "<", high.term(a)) if strict else compare(b, "<=", less(high).term(a))]
    return all_of(sides)
