"""Tables that are periodic along every axis."""

from collections.abc import Sequence
from itertools import product
from math import prod

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import LONGEST_SHOWN, all_of, any_of, binary, compare, plus
from grundy.ir.nodes import Condition, Constant, Number, Variable
from grundy.laws.guards import by_guard
from grundy.laws.law import Law, coordinates
from grundy.laws.strips import lap

_KIND = "periodic along the axes"
_MOST_FULL_CHECKS = 8
_LARGEST_STATED = 1024
_LONGEST_FORMULA = 500


def _clashes(slices: Array, lag: int) -> Array:
    earlier, later = slices[:-lag], slices[lag:]
    differ = (earlier != later) & (earlier != NO_POSITION) & (later != NO_POSITION)
    return np.asarray(differ.reshape(len(differ), -1).any(axis=1))


def _axis_period(cells: Array, axis: int) -> tuple[int, int] | None:
    slices = np.moveaxis(cells, axis, 0)
    fitted = len(slices) // 3
    likely = (
        lag
        for lag in range(1, fitted + 1)
        if not _clashes(slices[[*range(-lag - 2, -lag), -2, -1]], 2).any()
    )
    for lag, _ in zip(likely, range(_MOST_FULL_CHECKS), strict=False):
        preperiod = int(np.flatnonzero(_clashes(slices, lag)).max(initial=-1)) + 1
        if preperiod + lag <= fitted:
            return preperiod, lag
    return None


def find_lattice(cells: Array, of: Quantity) -> Law | None:
    periods = []
    for axis in range(cells.ndim):
        if (found := _axis_period(cells, axis)) is None:
            return None
        periods.append(found)
    folded = [
        np.where(at < start, at, start + (at - start) % lag)
        for at, (start, lag) in zip(map(np.arange, cells.shape), periods, strict=True)
    ]
    tile = np.full([sum(period) for period in periods], NO_POSITION)
    exists = cells != NO_POSITION
    places = np.nonzero(exists)
    tile[tuple(fold[place] for fold, place in zip(folded, places, strict=True))] = cells[exists]
    if not (tile[np.ix_(*folded)] == cells)[exists].all():
        return None
    names = coordinates(cells.ndim)
    starts = [start for start, _ in periods]
    if prod(lag for _, lag in periods) <= LONGEST_SHOWN and tile.size <= _LARGEST_STATED:
        gaps = _gaps(tile == NO_POSITION, starts, names)
        law = Law(_KIND, of, terms.unless(gaps, _with_edges(tile, starts, names, of)), names)
        if tile.size <= LONGEST_SHOWN or len(law.formula()) <= _LONGEST_FORMULA:
            return law
    return Law(_KIND, of, _tiled(tile, starts, names), names)


def _tiled(tile: Array, starts: Sequence[int], names: Sequence[Variable]) -> Number:
    """The periods of the axes, and a table that they reduce every position to."""
    place = terms.number(0)
    for x, extent in zip(names, tile.shape, strict=True):
        place = plus(binary(extent, "*", place), x)
    term: Number = terms.Lookup(terms.prefix(tile.ravel().tolist(), tile.size), place)
    for axis, start in reversed(list(enumerate(starts))):
        steps = tuple((tile.shape[axis] - start) * (x == names[axis]) for x in names)
        term = terms.Repeats(steps, tuple(starts), 0, term)
    return term


def _gaps(gaps: Array, starts: Sequence[int], names: Sequence[Variable]) -> Condition:
    """Where positions do not exist."""
    firsts = np.argwhere(~gaps).min(axis=0).tolist()
    if (
        np.less_equal(firsts, starts).all()
        and not gaps[tuple(slice(n, None) for n in firsts)].any()
    ):
        return any_of(compare(x, "<", n) for x, n in zip(names, firsts, strict=True) if n)
    return compare(_tiled(gaps.astype(int), starts, names), "==", 1)


def _with_edges(tile: Array, starts: list[int], names: Sequence[Variable], of: Quantity) -> Number:
    """The law by residues, after the slices in the preperiods that do not follow it."""
    if not any(starts):
        return _by_residues(tile, names, of)
    axis = next(axis for axis, start in enumerate(starts) if start)
    start, rest = starts[axis], [*starts[:axis], 0, *starts[axis + 1 :]]
    core = np.roll(tile.take(range(start, tile.shape[axis]), axis), start, axis)
    odd = [
        (compare(names[axis], "==", n), _with_edges(edge, rest, names, of))
        for n in range(start)
        if ((edge := tile.take([n], axis)) != core.take([n], axis, mode="wrap"))[
            edge != NO_POSITION
        ].any()
    ]
    return by_guard(odd, _with_edges(core, rest, names, of), of)


def _by_residues(core: Array, names: Sequence[Variable], of: Quantity) -> Number:
    """The simplest term that gives `core` at the residues of the coordinates."""
    for axis, size in enumerate(core.shape):
        least = next(n for n in range(1, size + 1) if (np.roll(core, n, axis) == core).all())
        core = core.take(range(least), axis)
    names = [x for x, size in zip(names, core.shape, strict=True) if size > 1]
    core, present = core.squeeze(), set(core[core != NO_POSITION].tolist())
    if len(present) < 2:
        return Constant(max(present, default=NO_POSITION))
    if (term := _along_a_sum(core, names, of)) is not None:
        return term
    residues = [binary(x, "%", size) for x, size in zip(names, core.shape, strict=True)]
    if of == "values" or present != {P_CELL, N_CELL}:
        rows = (_by_residues(row, names[1:], of) for row in core)
        return by_guard(((compare(residues[0], "==", r), t) for r, t in enumerate(rows)), None, of)
    for cell in P_CELL, N_CELL:
        sides = [np.unique(places) for places in np.nonzero(core == cell)]
        if np.isin(core[np.ix_(*sides)], (cell, NO_POSITION)).all():
            each = (
                terms.one_of(x, (r for r in range(size) if (r in side) == (cell == P_CELL)))
                for x, size, side in zip(residues, core.shape, sides, strict=True)
                if len(side) < size
            )
            return terms.losing_if((all_of if cell == P_CELL else any_of)(each))
    losing = tuple(map(tuple, np.argwhere(core == P_CELL).tolist()))
    return terms.losing_if(terms.Among(tuple(residues), losing))


def _along_a_sum(core: Array, names: Sequence[Variable], of: Quantity) -> Number | None:
    """A term in one residue, such as (a - b) mod 3, if there is one."""
    size, places = core.shape[0], np.nonzero(core != NO_POSITION)
    if set(core.shape) != {size}:
        return None
    factors = sorted(range(-((size - 1) // 2), size // 2 + 1), key=lambda f: (abs(f), -f))[1:]
    for weights in product([1], *[factors] * (core.ndim - 1)):
        residues, cells = np.dot(weights, places) % size, np.full(size, NO_POSITION)
        cells[residues] = core[places]
        if (cells[residues] == core[places]).all():
            total = plus(*(binary(w, "*", x) for w, x in zip(weights, names, strict=True)))
            return lap(cells.tolist(), [0] * size, total, of)
    return None
