"""Laws that repeat after a preperiod, each residue perhaps rising by its own slope."""

from collections.abc import Iterable

import numpy as np

from grundy.core.period import Period
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.engines.tables.periods import repeating_tail
from grundy.laws.known import periodic_law
from grundy.laws.law import Law, N
from grundy.laws.strips import Strip

_MOST_FULL_CHECKS = 32


def find_periodic(cells: Array, of: Quantity) -> Law | None:
    period = _fit_period(cells)
    return None if period is None else periodic_law(period, of)


def find_linear(cells: Array, of: Quantity) -> Law | None:
    strip = _fit_rising(cells) if of == "values" else None
    if strip is None or not any(strip.slopes):
        return None
    values, preperiod, slopes = strip
    if len(set(slopes)) == 1:
        return periodic_law(Period(values, preperiod, len(slopes), slopes[0]), of)
    return Law("periodic plus linear", of, strip.term(N, of), counter=strip.count_with)


def fit_strips(rows: Iterable[Array]) -> list[Strip] | None:
    """Each row of a grid as a period, with or without slopes."""
    strips = []
    for row in rows:
        if period := _fit_period(row):
            strips.append(Strip(period.values, period.preperiod, [0] * period.length))
        elif strip := _fit_rising(row):
            strips.append(strip)
        else:
            return None
    return strips


def _fit_period(cells: Array) -> Period | None:
    found = repeating_tail(cells.tobytes(), cells.itemsize, len(cells), len(cells) // 4)
    if found is None or len(cells) < 8:
        return None
    return Period(cells[: sum(found)].tolist(), *found)


def _fit_rising(cells: Array) -> Strip | None:
    """The least lag at which second differences vanish. Each failure also rules out other lags."""
    fitted, last = len(cells) // 4, len(cells) - 1
    lags = np.arange(1, fitted // 2 + 1)

    def straight_at(end: int) -> Array:
        bend = (
            cells[end] - 2 * cells[np.maximum(end - lags, 0)] + cells[np.maximum(end - 2 * lags, 0)]
        )
        straight: Array = lags[(bend == 0) | (end < fitted)]
        return straight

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
            strip = Strip(cells[: preperiod + lag].tolist(), preperiod, slopes)
            return strip if min(slopes) >= 0 else None
        lags = straight_at(preperiod - 1 + 2 * lag)
    return None
