"""Outcomes as rows of bits. A row is the cells that differ only in the last coordinate."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, Shape
from grundy.engines.arrays import Array


def words_for(shape: Shape) -> int:
    return (shape[-1] + 63) // 64


def _unpacked(words: Array, side: range) -> Array:
    octets = np.ascontiguousarray(words, "<i8").view(np.uint8)[:, side.start // 8 :]
    bits = np.unpackbits(octets, axis=1, count=len(side) + side.start % 8, bitorder="little")
    return bits[:, side.start % 8 :].view(np.int8)


class Rows(NamedTuple):
    """Rows from `first` on, as 64-bit words with a bit set for each P-position."""

    first: int
    losing: Array
    # The same for the cells that are not positions, where there may be any.
    gaps: Array | None = None

    def part(self, start: int, count: int) -> Rows:
        rows = slice(start, start + count)
        gaps = None if self.gaps is None else self.gaps[rows]
        return Rows(self.first + start, self.losing[rows], gaps)

    def heads(self, shape: Shape, box: Sequence[range]) -> tuple[Array, tuple[Array, ...]]:
        """Which of the rows pass through a box, and the coordinates that they have."""
        places = np.unravel_index(self.first + np.arange(len(self.losing)), shape[:-1])
        inside = np.logical_and.reduce([x >= s.start for x, s in zip(places, box, strict=False)])
        return inside, tuple(x[inside] for x in places)

    def cells(self, chosen: Array, side: range) -> Array:
        """A stretch of some rows, as cells of outcomes."""
        cells = _unpacked(~self.losing[chosen], side)
        if self.gaps is not None:
            cells[_unpacked(self.gaps[chosen], side) != 0] = NO_POSITION
        return cells

    def positions(self, shape: Shape, box: Sequence[range]) -> list[Array]:
        """The coordinates of the P-positions in a box."""
        flat = self.losing.reshape(-1)
        words = flat[places := np.flatnonzero(flat)].view(np.uint64)
        found = [places[:0]]
        while len(words):
            lowest = words & -words
            found.append(64 * places + np.frexp(lowest.astype(float))[1] - 1)
            more = words != lowest
            words, places = (words ^ lowest)[more], places[more]
        row, last = np.divmod(np.concatenate(found), 64 * self.losing.shape[1])
        where = [*np.unravel_index(self.first + row, shape[:-1]), last]
        inside = np.logical_and.reduce([x >= s.start for x, s in zip(where, box, strict=True)])
        return [x[inside] for x in where]


class OutcomeSweep:
    """A way to find the outcomes of a box that starts at the corner, in two or more coordinates."""

    method: str
    has_gaps = False

    def work(self, shape: Shape) -> float:
        """About what `rows` will cost."""
        raise NotImplementedError

    def rows(self, shape: Shape, budget: Budget) -> Iterator[Rows]:
        """All the rows, in order and a few at a time. Raises Infeasible if it can't go on."""
        raise NotImplementedError
