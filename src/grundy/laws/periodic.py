"""Laws that repeat after a preperiod, perhaps rising by one saltus each period."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION, P_CELL
from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.engines.tables.periods import repeating_tail
from grundy.laws.law import Law, Program
from grundy.laws.words import affine, listing, say

_LONGEST_SHOWN = 64
_MOST_EXCEPTIONS = 24


def find_periodic(cells: Any, of: Quantity) -> Law | None:
    found = repeating_tail(cells.tobytes(), cells.itemsize, len(cells), len(cells) // 4)
    if found is None or len(cells) < 8:
        return None
    return Periodic(Period(cells[: sum(found)].tolist(), *found))


def least_period(cells: Any, preperiod: int, length: int) -> Period:
    """The least preperiod and period of cells that are known to have this one."""
    lap = cells[preperiod : preperiod + length].tobytes()
    length = (lap + lap).find(lap, 1)
    differing = np.flatnonzero(cells[:preperiod] != cells[length : preperiod + length])
    return Period(memoryview(cells), int(differing.max(initial=-1)) + 1, length)


class Periodic(Law):
    kind = "periodic"
    period: Period

    def __init__(self, period: Period) -> None:
        self.period = period
        self.hidden_entries = period.end if period.end > _LONGEST_SHOWN else 0

    def at(self, position: int) -> int:
        return self.period.at(position)

    def count_with(self, cell: int, span: range) -> int:
        return self.period.count_with(cell, span)

    def heaps_with(self, cell: int, span: range) -> Iterator[int]:
        return self.period.heaps_with(cell, span)

    def formula(self, of: Quantity) -> str:
        period = self.period
        return repeating_formula(
            period.values,
            period.preperiod,
            [period.saltus] * period.length if period.length <= _LONGEST_SHOWN else None,
            of,
        ) or (
            f"g(n + {period.length}) = {affine((1, 'g(n)'), (period.saltus, ''))} for n ≥ "
            f"{period.preperiod}"
        )

    def program(self) -> Program:
        period = self.period
        rise = f" + laps * {period.saltus}" if period.saltus else ""
        source = f"""
def law(n):
    if n < {period.preperiod}:
        return CELLS[n]
    laps = (n - {period.preperiod}) // {period.length}
    return CELLS[n - laps * {period.length}]{rise}
"""
        return Program(source, {"CELLS": list(period.values[: period.end])})


def repeating_formula(values: Any, preperiod: int, slopes: list[int] | None, of: Quantity) -> str:
    """A short period in words, with its exceptions. `slopes` start at heap `preperiod`."""
    if slopes is None or len(slopes) > _LONGEST_SHOWN:
        return ""
    length = len(slopes)
    laps, places = np.divmod(np.arange(max(length, preperiod)) - preperiod, length)
    rises = np.array(slopes)[places]
    expected = np.array(values[preperiod : preperiod + length])[places] + laps * rises
    early = np.array(values[:preperiod])
    odd = np.flatnonzero((expected[:preperiod] != early) & (early != NO_POSITION))
    text = _one_period(expected[:length].tolist(), rises[:length].tolist(), of)
    if len(odd) > _MOST_EXCEPTIONS:
        return f"for n ≥ {preperiod}, {text}"
    if of == "outcomes" and len(odd):
        groups = {say(cell, of): odd[early[odd] == cell] for cell in np.unique(early[odd])}
        exceptions = " and ".join(f"{letter} at {listing(at)}" for letter, at in groups.items())
    else:
        exceptions = listing(f"g({heap}) = {say(early[heap], of)}" for heap in odd)
    return f"{text}, except {exceptions}" if exceptions else text


def _one_period(firsts: list[int], slopes: list[int], of: Quantity) -> str:
    """`firsts[r]` is the cell that the period gives heap r."""
    length = len(firsts)
    residues = f"n mod {length}"
    if of == "outcomes" and length == 1:
        return f"always {say(firsts[0], of)}"
    if of == "outcomes" and max(firsts) < 2:
        losing = [residue for residue, cell in enumerate(firsts) if cell == P_CELL]
        return (
            f"P iff {residues} = {losing[0]}"
            if len(losing) == 1
            else f"P iff {residues} is one of {listing(losing)}"
        )
    if not any(slopes):
        if length == 1:
            return f"g(n) = {say(firsts[0], of)}"
        if firsts == list(range(length)):
            return f"g(n) = {residues}"
        return (
            f"g(n) = {listing(say(cell, of) for cell in firsts)} for {residues} = 0..{length - 1}"
        )
    if length == 1:
        return f"g(n) = {affine((slopes[0], 'n'), (firsts[0], ''))}"
    if length > 8 and len(set(slopes)) == 1:
        rise = affine((slopes[0], "k"))
        return f"g({length}k + r) = {rise} + ({listing(firsts)}) for r = 0..{length - 1}"
    return listing(
        f"g({affine((length, 'k'), (residue, ''))}) = {affine((slope, 'k'), (first, ''))}"
        for residue, (first, slope) in enumerate(zip(firsts, slopes, strict=True))
        if slope or first != NO_POSITION
    )
