"""One large coordinate and a small state, with a period for each state."""

from itertools import product
from math import prod

import numpy as np

from grundy.core.arrays import Array
from grundy.core.values import Quantity
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, compare
from grundy.laws.law import Law, coordinates
from grundy.laws.periodic import fit_strips
from grundy.laws.strips import strip_cases

_MOST_STATES = 400


def settled_extent(cells: Array, axis: int) -> int | None:
    """How many slices along an axis matter, if at least three times as many repeat the last."""
    slices = np.moveaxis(cells, axis, 0).reshape(cells.shape[axis], -1)
    differing = np.flatnonzero((slices != slices[-1]).any(axis=1))
    extent = int(differing.max(initial=-1)) + 2
    return extent if 4 * extent <= len(slices) else None


def find_states(cells: Array, of: Quantity) -> Law | None:
    settled = [settled_extent(cells, axis) for axis in range(cells.ndim)]
    for large in sorted(range(cells.ndim), key=lambda axis: -cells.shape[axis]):
        others = [axis for axis in range(cells.ndim) if axis != large]
        extents = [settled[axis] or cells.shape[axis] for axis in others]
        if prod(extents) > _MOST_STATES or 4 * max(extents) > cells.shape[large]:
            continue
        rows = np.moveaxis(cells, large, -1)[tuple(map(slice, extents))]
        strips = fit_strips(rows.reshape(prod(extents), -1))
        if strips is None:
            continue
        names = coordinates(cells.ndim)
        # Along a settled axis, the last state stands for all larger ones.
        choices = [
            [
                compare(names[axis], ">=" if n + 1 == settled[axis] else "==", n)
                for n in range(extent)
            ]
            for axis, extent in zip(others, extents, strict=True)
            if settled[axis] != 1
        ]
        guarded = zip(map(all_of, product(*choices)), strips, strict=True)
        term = strip_cases([(at, strip, names[large]) for at, strip in guarded], None, of)
        bounded = [compare(names[a], "<=", cells.shape[a] - 1) for a in others if not settled[a]]
        if bounded:
            term = terms.cases([(all_of(bounded), term)], terms.SILENT)
        return Law("periodic for each state", of, term, names)
    return None
