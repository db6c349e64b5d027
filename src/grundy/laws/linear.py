"""Periodic plus linear: each residue rises by its own slope from one period to the next."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from grundy.core.finding import intersect
from grundy.core.integers import length as span_length
from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.periodic import Periodic, find_periodic, repeating_formula

_MOST_FULL_CHECKS = 32


def find_linear(cells: Any, of: Quantity) -> Law | None:
    law = _fit_rising(cells) if of == "values" else None
    if law is None or not any(law.slopes):
        return None
    if len(set(law.slopes)) > 1:
        return law
    return Periodic(Period(law.values, law.preperiod, len(law.slopes), law.slopes[0]))


def fit_strip(cells: Any) -> "Linear | None":
    """One row of a grid, as a period with or without slopes."""
    law = find_periodic(np.ascontiguousarray(cells), "values")
    if law is None or law.period is None:
        return _fit_rising(cells)
    return Linear(law.period.values, law.period.preperiod, [0] * law.period.length)


def _fit_rising(cells: Any) -> "Linear | None":
    """The least lag at which second differences vanish. Each failure also rules out other lags."""
    fitted, last = len(cells) // 4, len(cells) - 1
    lags = np.arange(1, fitted // 2 + 1)

    def straight_at(end: int) -> Any:
        bend = (
            cells[end] - 2 * cells[np.maximum(end - lags, 0)] + cells[np.maximum(end - 2 * lags, 0)]
        )
        return lags[(bend == 0) | (end < fitted)]

    for end in range(last, max(last - 12, 0), -1):
        lags = straight_at(end)
    for _ in range(_MOST_FULL_CHECKS):
        if not len(lags):
            break
        lag = int(lags[0])
        rises = cells[lag:] - cells[:-lag]
        bent = np.flatnonzero(rises[lag:] != rises[:-lag])
        # A cell without a value is a negative number that may happen to lie on the line.
        blank = np.flatnonzero((cells[:fitted] < 0) & (rises[:fitted] != 0))
        preperiod = int(max(bent.max(initial=-1), blank.max(initial=-1))) + 1
        if preperiod + 2 * lag <= fitted:
            slopes = rises[preperiod : preperiod + lag].tolist()
            law = Linear(cells[: preperiod + lag].tolist(), preperiod, slopes)
            return law if min(slopes) >= 0 else None
        lags = straight_at(preperiod - 1 + 2 * lag)
    return None


class Linear(Law):
    kind = "periodic plus linear"

    def __init__(self, values: Sequence[int], preperiod: int, slopes: list[int]) -> None:
        self.values, self.preperiod, self.slopes = values, preperiod, slopes
        self.hidden_entries = len(values) if len(values) > 64 else 0

    def at(self, position: int) -> int:
        if position < self.preperiod:
            return self.values[position]
        laps, place = divmod(position - self.preperiod, len(self.slopes))
        return self.values[self.preperiod + place] + laps * self.slopes[place]

    def count_with(self, cell: int, span: range) -> int:
        count = sum(self.values[heap] == cell for heap in range(self.preperiod) if heap in span)
        for heap, slope in enumerate(self.slopes, self.preperiod):
            rise = cell - self.values[heap]
            if not slope and not rise:
                count += span_length(intersect(span, range(heap, span.stop, len(self.slopes))))
            elif slope and rise >= 0 and rise % slope == 0:
                count += heap + rise // slope * len(self.slopes) in span
        return count

    def formula(self, of: Quantity) -> str:
        return repeating_formula(self.values, self.preperiod, self.slopes, of) or (
            f"for n ≥ {self.preperiod}, g(n + {len(self.slopes)}) - g(n) depends only on "
            f"n mod {len(self.slopes)}"
        )

    def program(self) -> Program:
        return with_strips([self], "\ndef law(n):\n    return strip(0, n)\n")


def with_strips(strips: list[Linear], functions: str) -> Program:
    """A program that may call `strip(which, n)` to evaluate one of `strips`."""
    strip = """
def strip(which, n):
    if n < PREPERIODS[which]:
        return CELLS[STARTS[which] + n]
    laps = (n - PREPERIODS[which]) // PERIODS[which]
    place = STARTS[which] + n - laps * PERIODS[which]
    return CELLS[place] + laps * SLOPES[place]
"""
    constants = {
        "STARTS": np.cumsum([0] + [len(law.values) for law in strips[:-1]]).tolist(),
        "PREPERIODS": [law.preperiod for law in strips],
        "PERIODS": [len(law.slopes) for law in strips],
        "CELLS": [cell for law in strips for cell in law.values],
        "SLOPES": [slope for law in strips for slope in [0] * law.preperiod + law.slopes],
    }
    return Program(strip + functions, constants) if strips else Program(functions, {})


def fit_strips(rows: Any) -> list[Linear] | None:
    strips = []
    for row in rows:
        if (strip := fit_strip(row)) is None:
            return None
        strips.append(strip)
    return strips


def say_strips(labels: list[str], strips: list[Linear], of: Quantity) -> str:
    """Each strip's formula after its label, with equal ones together and empty ones left out."""
    groups: dict[str, list[str]] = {}
    for label, strip in zip(labels, strips, strict=True):
        if max(strip.values) >= 0:
            groups.setdefault(strip.formula(of), []).append(label)
    return "; ".join(f"at {' and '.join(labels)}: {text}" for text, labels in groups.items())
