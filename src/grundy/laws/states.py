"""One large coordinate and a small state, with a period for each state; or states alone."""

from itertools import product
from math import prod

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir.law_terms import all_of, compare
from grundy.ir.nodes import Constant
from grundy.laws.axes import small_axes, within
from grundy.laws.guards import by_guard
from grundy.laws.law import Law, coordinates
from grundy.laws.periodic import fit_strips
from grundy.laws.strips import strip_cases

_MOST_STATES = 400


def find_states(cells: Array, of: Quantity) -> Law | None:
    small, names = small_axes(cells), coordinates(cells.ndim)
    large = max(range(cells.ndim), key=lambda axis: (axis not in small, cells.shape[axis]))
    if large in small and small.pop(large).beyond == "absent":
        return None
    extents = [extent for extent, _ in small.values()]
    if len(small) < cells.ndim - 1 or prod(extents) > _MOST_STATES:
        return None
    rows = np.moveaxis(cells, large, -1)[tuple(map(slice, extents))]
    if 4 * max(extents) > cells.shape[large]:
        return None
    if (strips := fit_strips(rows.reshape(prod(extents), -1))) is None:
        return None
    choices = [
        [
            compare(names[axis], ">=" if (n + 1, "as the last") == state else "==", n)
            for n in range(state.extent)
        ]
        for axis, state in small.items()
        if state.extent > 1
    ]
    guarded = zip(map(all_of, product(*choices)), strips, strict=True)
    term = strip_cases([(at, strip, names[large]) for at, strip in guarded], None, of)
    return Law("periodic for each state", of, within(small, cells.ndim, term), names)


def find_finite(cells: Array, of: Quantity) -> Law | None:
    """The list of all the positions, where every coordinate ends."""
    small, names = small_axes(cells), coordinates(cells.ndim)
    if [beyond for _, beyond in small.values()] != ["absent"] * cells.ndim:
        return None
    if len(places := np.argwhere(cells != NO_POSITION).tolist()) > _MOST_STATES:
        return None
    listed = [
        (all_of(compare(x, "==", n) for x, n in zip(names, place, strict=True)), cell)
        for place in places
        if (cell := int(cells[tuple(place)])) != N_CELL or of == "values"
    ]
    rest = Constant(N_CELL if of == "outcomes" else P_CELL)
    pairs = ((at, Constant(cell)) for at, cell in listed if Constant(cell) != rest)
    return Law("finite", of, within(small, cells.ndim, by_guard(pairs, rest, of)), names)
