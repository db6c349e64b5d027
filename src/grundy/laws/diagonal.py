"""Tables that repeat along a diagonal, with a period along each edge."""

from typing import Any

import numpy as np

from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.linear import Linear, fit_strips, say_strips, with_strips
from grundy.laws.words import affine

_CORNER = 12
_MOST_FULL_CHECKS = 12


def _breaks(cells: Any, down: int, across: int, saltus: int) -> Any:
    earlier, later = cells[:-down, :-across], cells[down:, across:]
    return later != np.where(earlier >= 0, earlier + saltus, earlier)


def find_diagonal(cells: Any, of: Quantity) -> Law | None:
    if cells.ndim != 2 or min(cells.shape) < 2 * _CORNER:
        return None
    side = min(cells.shape)
    steps = {(step, step) for step in range(1, side // 8 + 1)}
    steps |= {(down, across) for down in range(1, 7) for across in range(1, 7)}
    checks = 0
    for down, across in sorted(steps, key=lambda step: (sum(step), step)):
        # The last two rows first: that costs a side, where the whole table costs its square.
        last, before = cells[-2:, across:], cells[-2 - down : len(cells) - down, :-across]
        rises = (last - before)[:, side // 8 :][before[:, side // 8 :] >= 0]
        if (
            not len(rises)
            or rises.min() != rises.max()
            or rises[0] < 0
            or (rises[0] and of == "outcomes")
        ):
            continue
        checks += 1
        if checks > _MOST_FULL_CHECKS:
            return None
        saltus = int(rises[0])
        margin = (
            int(np.minimum(*np.nonzero(_breaks(cells, down, across, saltus))).max(initial=-1)) + 1
        )
        if margin + max(down, across) <= side // 8:
            strips = fit_strips([*cells[: margin + down], *cells.T[: margin + across]])
            if strips is not None:
                return Diagonal(down, across, saltus, margin, strips)
    return None


class Diagonal(Law):
    """`strips` are the first `margin + down` rows, then the first `margin + across` columns."""

    kind = "periodic along a diagonal"

    def __init__(
        self, down: int, across: int, saltus: int, margin: int, strips: list[Linear]
    ) -> None:
        self.down, self.across, self.saltus, self.margin = down, across, saltus, margin
        self.strips, self.rows = strips, margin + down
        self.hidden_entries = sum(strip.hidden_entries for strip in strips)

    def at(self, position: tuple[int, int]) -> int:
        a, b = position
        laps = max(0, min((a - self.margin) // self.down, (b - self.margin) // self.across))
        a, b = a - laps * self.down, b - laps * self.across
        cell = self.strips[a].at(b) if a < self.rows else self.strips[self.rows + b].at(a)
        return cell + laps * self.saltus if cell >= 0 else cell

    def formula(self, of: Quantity) -> str:
        labels = [f"({a}, n)" for a in range(self.rows)]
        labels += [f"(n, {b})" for b in range(self.margin + self.across)]
        step = (
            f"g(a + {self.down}, b + {self.across}) = {affine((1, 'g(a, b)'), (self.saltus, ''))}"
        )
        floor = f" for a, b ≥ {self.margin}" if self.margin else ""
        return f"{step}{floor}; {say_strips(labels, self.strips, of)}"

    def program(self) -> Program:
        margin, down, across = self.margin, self.down, self.across
        source = f"""
def law(a, b):
    laps = 0
    if a >= {margin} and b >= {margin}:
        laps = (a - {margin}) // {down}
        if (b - {margin}) // {across} < laps:
            laps = (b - {margin}) // {across}
    a -= laps * {down}
    b -= laps * {across}
    cell = strip(a, b) if a < {self.rows} else strip({self.rows} + b, a)
    return cell + laps * {self.saltus} if cell >= 0 else cell
"""
        return with_strips(self.strips, source)
