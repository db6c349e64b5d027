"""One large coordinate and a small state, with a period for each state."""

from itertools import product
from math import prod
from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.linear import Linear, fit_strips, say_strips, with_strips
from grundy.laws.words import COORDINATES, listing

_MOST_STATES = 400


def settled_extent(cells: Any, axis: int) -> int | None:
    """How many slices along an axis matter, if at least three times as many repeat the last."""
    slices = np.moveaxis(cells, axis, 0).reshape(cells.shape[axis], -1)
    differing = np.flatnonzero((slices != slices[-1]).any(axis=1))
    extent = int(differing.max(initial=-1)) + 2
    return extent if 4 * extent <= len(slices) else None


def find_states(cells: Any, of: Quantity) -> Law | None:
    settled = [settled_extent(cells, axis) for axis in range(cells.ndim)]
    for large in sorted(range(cells.ndim), key=lambda axis: -cells.shape[axis]):
        others = [axis for axis in range(cells.ndim) if axis != large]
        extents = [settled[axis] or cells.shape[axis] for axis in others]
        if prod(extents) > _MOST_STATES or 4 * max(extents) > cells.shape[large]:
            continue
        rows = np.moveaxis(cells, large, -1)[tuple(map(slice, extents))]
        strips = fit_strips(rows.reshape(prod(extents), -1))
        if strips is not None:
            return States(large, extents, [settled[axis] is not None for axis in others], strips)
    return None


class States(Law):
    """Along an `open_ended` axis, the last state stands for all larger ones."""

    kind = "periodic for each state"

    def __init__(
        self, large: int, extents: list[int], open_ended: list[bool], strips: list[Linear]
    ) -> None:
        self.large, self.strips = large, strips
        axes = [axis for axis in range(len(extents) + 1) if axis != large]
        self.axes = list(zip(axes, extents, open_ended, strict=True))
        self.hidden_entries = sum(strip.hidden_entries for strip in strips)

    def at(self, position: tuple[int, ...]) -> int | None:
        state = 0
        for axis, extent, open_ended in self.axes:
            if position[axis] >= extent and not open_ended:
                return None
            state = state * extent + min(position[axis], extent - 1)
        return self.strips[state].at(position[self.large])

    def formula(self, of: Quantity) -> str:
        choices = [
            [
                f"{COORDINATES[axis]} {'≥' if open_ended and n == extent - 1 else '='} {n}"
                for n in range(extent)
            ]
            for axis, extent, open_ended in self.axes
        ]
        labels = list(map(listing, product(*choices)))
        return f"with n = {COORDINATES[self.large]}, {say_strips(labels, self.strips, of)}"

    def program(self) -> Program:
        lines = [f"\ndef law({listing(COORDINATES[: len(self.axes) + 1])}):", "    state = 0"]
        for axis, extent, open_ended in self.axes:
            name = COORDINATES[axis]
            beyond = f"{name} = {extent - 1}" if open_ended else f"return {NO_POSITION}"
            lines += [f"    if {name} >= {extent}:", f"        {beyond}"]
            lines += [f"    state = state * {extent} + {name}"]
        lines += [f"    return strip(state, {COORDINATES[self.large]})\n"]
        return with_strips(self.strips, "\n".join(lines))
