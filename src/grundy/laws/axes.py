"""Which coordinates of a table are small: those that end, stop mattering, or were cut short."""

from typing import Literal, NamedTuple

import numpy as np

from grundy.core.cells import NO_POSITION
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, compare
from grundy.ir.nodes import Number
from grundy.laws.law import coordinates

# How many equal slices at the end of a short axis stand for all that follow.
EQUAL_SLICES = 3


class Small(NamedTuple):
    """Only the first `extent` slices along an axis matter."""

    extent: int
    # What the table shows of the later ones.
    beyond: Literal["absent", "as the last", "unknown"]


def bounded_extent(cells: Array, axis: int) -> int | None:
    """How many slices have positions, if that is at most half, and they start near the corner."""
    exists = np.moveaxis(cells, axis, 0) != NO_POSITION
    extent = int(np.flatnonzero(exists.reshape(len(exists), -1).any(axis=1)).max(initial=-1)) + 1
    near = tuple(slice((size + 1) // 2) for size in exists.shape[1:])
    return extent if 0 < 2 * extent <= len(exists) and exists[extent - 1][near].any() else None


def settled_extent(cells: Array, axis: int) -> int:
    """How many slices there are up to the first of the equal ones at the end."""
    slices = np.moveaxis(cells, axis, 0).reshape(cells.shape[axis], -1)
    return int(np.flatnonzero((slices != slices[-1]).any(axis=1)).max(initial=-1)) + 2


def small_axes(cells: Array) -> dict[int, Small]:
    found = {}
    for axis, size in enumerate(cells.shape):
        short, settled = 4 * size <= max(cells.shape), settled_extent(cells, axis)
        if extent := bounded_extent(cells, axis):
            found[axis] = Small(extent, "absent")
        elif 4 * settled <= size or (short and settled + EQUAL_SLICES - 1 <= size):
            found[axis] = Small(settled, "as the last")
        elif short:
            found[axis] = Small(size, "unknown")
    return found


def within(small: dict[int, Small], count: int, term: Number) -> Number:
    """A term of `count` coordinates, kept to the slices that the table speaks of."""
    edges = [(coordinates(count)[axis], n - 1, beyond) for axis, (n, beyond) in small.items()]
    if seen := [compare(x, "<=", last) for x, last, beyond in edges if beyond == "unknown"]:
        term = terms.cases([(all_of(seen), term)], terms.SILENT)
    gone = (compare(x, ">", last) for x, last, beyond in edges if beyond == "absent")
    return terms.unless(any_of(gone), term)
