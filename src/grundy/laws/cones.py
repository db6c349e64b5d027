"""Bands and cones: each row is a few runs, whose ends lie on straight lines."""

from collections import defaultdict
from typing import Any

import numpy as np

from grundy.core.cells import NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.linear import Linear, fit_strips, say_strips, with_strips
from grundy.laws.lines import Line, fit_line
from grundy.laws.words import say

_MOST_LINES = 6
_LEAST_ROWS = 8
_MOST_ODD_ROWS = 6


def is_symmetric(cells: Any) -> bool:
    square = cells[: min(cells.shape), : min(cells.shape)]
    return bool((square == square.T).all())


def find_cones(cells: Any, of: Quantity) -> Law | None:
    if cells.ndim != 2:
        return None
    symmetric = is_symmetric(cells)
    rows_like: dict[tuple[int, ...], list[tuple[int, list[int]]]] = defaultdict(list)
    for a, row in enumerate(cells[: min(cells.shape) // 4]):
        first = a if symmetric else 0
        changes = first + 1 + np.flatnonzero(row[first + 1 :] != row[first:-1])
        if 0 < len(changes) <= _MOST_LINES and a >= _MOST_ODD_ROWS // 2:
            rows_like[tuple(row[[first, *changes]].tolist())].append((a, changes.tolist()))
    usual = [levels for levels, rows in rows_like.items() if len(rows) >= _LEAST_ROWS]
    if not usual:
        return None
    levels = max(usual, key=len)
    ks, ends = zip(*rows_like[levels], strict=True)
    fitted = [fit_line(list(ks), list(heights)) for heights in zip(*ends, strict=True)]
    lines = [line for line in fitted if line is not None]
    if len(lines) < len(fitted):
        return None
    a, b = np.indices(cells.shape, sparse=True)
    if symmetric:
        a, b = np.minimum(a, b), np.maximum(a, b)
    passed = sum(np.array([line.at(k) for k in range(len(cells))])[a] <= b for line in lines)
    wrong = (np.array(levels)[passed] != cells) & (cells != NO_POSITION)
    odd_rows = int(np.broadcast_to(a, cells.shape)[wrong].max(initial=-1)) + 1
    strips = fit_strips(cells[:odd_rows]) if odd_rows <= _MOST_ODD_ROWS else None
    return None if strips is None else Cones(symmetric, list(levels), lines, strips)


class Cones(Law):
    """In row a, `levels[i]` holds where i of the lines are at or before b. `strips` come first."""

    kind = "cones"

    def __init__(
        self, symmetric: bool, levels: list[int], lines: list[Line], strips: list[Linear]
    ) -> None:
        self.symmetric, self.levels, self.lines, self.strips = symmetric, levels, lines, strips

    def at(self, position: tuple[int, int]) -> int:
        a, b = sorted(position) if self.symmetric else position
        if a < len(self.strips):
            return self.strips[a].at(b)
        return self.levels[sum(line.at(a) <= b for line in self.lines)]

    def region(self, number: int) -> str:
        def side(line: Line, plain: str, strict: str) -> str:
            if line.constant < 1 or not line.whole + line.square:
                return plain.format(line.formula("a"))
            if line.sign and line.constant == 1:
                return strict.replace("≤", "<").format(line.product("a"))
            return strict.format(line._replace(constant=line.constant - 1).formula("a"))

        low = side(self.lines[number - 1], "{} ≤ ", "{} < ") if number else ""
        high = side(self.lines[number], " < {}", " ≤ {}") if number < len(self.lines) else ""
        return f"{low}b{high}"

    def formula(self, of: Quantity) -> str:
        regions = [(cell, self.region(n)) for n, cell in enumerate(self.levels) if cell >= 0]
        if of == "outcomes" and max(self.levels) < 2:
            text = "P iff " + " or ".join(region for cell, region in regions if cell == P_CELL)
        else:
            text = ", ".join(f"{say(cell, of)} if {region}" for cell, region in regions)
        odd = say_strips([f"({a}, n)" for a in range(len(self.strips))], self.strips, of)
        return ("for a ≤ b, " if self.symmetric else "") + text + (odd and f"; but {odd}")

    def program(self) -> Program:
        lines = "".join(line.function(f"line{number}") for number, line in enumerate(self.lines))
        swap = "\n    if b < a:\n        return law(b, a)" if self.symmetric else ""
        odd = f"\n    if a < {len(self.strips)}:\n        return strip(a, b)" if self.strips else ""
        passed = " + ".join(f"(line{number}(a) <= b)" for number in range(len(self.lines)))
        source = f"{lines}\ndef law(a, b):{swap}{odd}\n    return LEVELS[{passed}]\n"
        functions, constants = with_strips(self.strips, source)
        return Program(functions, constants | {"LEVELS": self.levels})
