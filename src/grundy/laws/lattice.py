"""Tables that are periodic along every axis."""

from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.words import COORDINATES, listing, say

_MOST_FULL_CHECKS = 8
_LARGEST_SHOWN = 64


def _clashes(slices: Any, lag: int) -> Any:
    earlier, later = slices[:-lag], slices[lag:]
    differ = (earlier != later) & (earlier != NO_POSITION) & (later != NO_POSITION)
    return differ.reshape(len(differ), -1).any(axis=1)


def _axis_period(cells: Any, axis: int) -> tuple[int, int] | None:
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


def find_lattice(cells: Any, of: Quantity) -> Law | None:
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
    return Lattice(periods, tile) if (tile[np.ix_(*folded)] == cells)[exists].all() else None


def _bracketed(items: Any) -> str:
    return listing(items) if len(items) == 1 else f"({listing(items)})"


class Lattice(Law):
    kind = "periodic along the axes"

    def __init__(self, periods: list[tuple[int, int]], tile: Any) -> None:
        self.periods, self.tile = periods, tile
        starts = [start for start, _ in periods]
        # The part past the preperiods, turned so that it is indexed by the residues.
        self.core = np.roll(tile[tuple(slice(n, None) for n in starts)], starts, range(tile.ndim))
        extended = self.core[np.ix_(*(np.arange(start + lag) % lag for start, lag in periods))]
        self.plain_edges = bool((extended == tile)[tile != NO_POSITION].all())
        stated = self.plain_edges and self.core.size <= _LARGEST_SHOWN
        self.hidden_entries = 0 if stated else 4 * tile.size + _LARGEST_SHOWN

    def at(self, position: tuple[int, ...]) -> int:
        folded = (
            n if n < start else start + (n - start) % lag
            for n, (start, lag) in zip(position, self.periods, strict=True)
        )
        return int(self.tile[tuple(folded)])

    def formula(self, of: Quantity) -> str:
        named = list(zip(COORDINATES, self.periods, strict=False))
        core, exact = np.atleast_1d(self.core.squeeze()), self.plain_edges
        floors = listing(f"{name} ≥ {start}" for name, (start, _) in named if start and not exact)
        residues = _bracketed([f"{name} mod {lag}" for name, (_, lag) in named if lag > 1])
        if core.size == 1:
            text = f"always {say(core[0], of)}"
        elif core.size > _LARGEST_SHOWN:
            text = f"g depends only on {residues}"
        elif of == "outcomes" and core.max() < 2:
            losing = [_bracketed(place) for place in np.argwhere(core == P_CELL)]
            text = f"P iff {residues} is {' or '.join(losing)}" if losing else "always N"
        else:
            rows = core.reshape(len(core) if core.ndim > 1 else 1, -1)
            cells = " / ".join(" ".join(say(cell, of) for cell in row) for row in rows)
            text = f"by {residues}, g is {cells}"
        return f"for {floors}: {text}; the edges have the same periods" if floors else text

    def program(self) -> Program:
        names = COORDINATES[: len(self.periods)]
        lines = [f"\ndef law({listing(names)}):", "    place = 0"]
        for name, (start, lag) in zip(names, self.periods, strict=True):
            lines += [f"    if {name} >= {start}:"]
            lines += [f"        {name} = {start} + ({name} - {start}) % {lag}"]
            lines += [f"    place = place * {start + lag} + {name}"]
        lines += ["    return TILE[place]\n"]
        return Program("\n".join(lines), {"TILE": self.tile.ravel().tolist()})
