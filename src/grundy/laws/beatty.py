"""P-positions that are Beatty pairs, such as (⌊kφ⌋, ⌊kφ²⌋)."""

from typing import Any, NamedTuple

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.laws.law import Law, Program
from grundy.laws.lines import Line, fit_line

_MOST_EARLY = 3
_LEAST_PAIRS = 8


class Pairs(NamedTuple):
    """The P-positions on one side of the diagonal, as (smaller, larger)."""

    early: list[tuple[int, int]]
    lines: tuple[Line, Line] | None

    def has(self, smaller: int, larger: int) -> bool:
        if self.lines is None or (smaller, larger) in self.early:
            return (smaller, larger) in self.early
        first, second = self.lines
        scale = 4 * larger + 64
        near = (larger - second.constant) * scale // second.times(scale) - second.lead
        ks = range(max(0, near - 1), near + 3)
        return any(second.at(k) == larger and first.at(k) == smaller for k in ks)

    def formula(self, order: int) -> str:
        pairs = [tuple(map(str, pair)) for pair in self.early]
        pairs += [tuple(line.formula("k") for line in self.lines)] if self.lines else []
        return " or ".join(f"({', '.join(pair[::order])})" for pair in pairs)

    def function(self, name: str) -> str:
        early = "".join(f"\n    if a == {a} and b == {b}:\n        return 0" for a, b in self.early)
        if self.lines is None:
            return f"\ndef {name}(a, b):{early}\n    return 1\n"
        first, second = self.lines
        return f"""{first.function(f"{name}_first")}{second.function(f"{name}_second")}
def {name}(a, b):{early}
    low = 0
    high = b + 8
    while low < high:
        middle = (low + high) // 2
        if {name}_second(middle) < b:
            low = middle + 1
        else:
            high = middle
    return 0 if {name}_first(low) == a and {name}_second(low) == b else 1
"""


def _fit_side(cells: Any) -> Pairs | None:
    smaller, larger = np.nonzero(np.triu(cells == P_CELL))
    if len(smaller) > len(cells):
        return None
    pairs = list(zip(smaller.tolist(), larger.tolist(), strict=True))
    fitted = [pair for pair in pairs if pair[1] < min(cells.shape) // 2]
    if len(pairs) == len(fitted) <= _MOST_EARLY:
        return Pairs(pairs, None)
    for early in range(min(_MOST_EARLY, len(fitted) - _LEAST_PAIRS) + 1):
        ks = list(range(len(fitted) - early))
        first, second = (fit_line(ks, list(column)) for column in zip(*fitted[early:], strict=True))
        if first is None or second is None or second.at(1 << 20) < second.at(0) + (1 << 20):
            continue
        predicted = [(first.at(k), second.at(k)) for k in range(cells.shape[1])]
        if pairs[early:] == [(a, b) for a, b in predicted if a < len(cells) and b < cells.shape[1]]:
            return Pairs(pairs[:early], (first, second))
    return None


def find_beatty(cells: Any, of: Quantity) -> Law | None:
    if cells.ndim != 2 or of != "outcomes" or cells.max() > N_CELL:
        return None
    sides = cells, cells.T
    upper, lower = (_fit_side(s) if np.triu(s != NO_POSITION, 1).any() else None for s in sides)
    if not np.tril(cells != NO_POSITION, -1).any():
        lower = upper
    elif not np.triu(cells != NO_POSITION, 1).any():
        upper = lower
    if upper is None or lower is None or not (upper.lines or lower.lines):
        return None
    return Beatty(upper, lower)


class Beatty(Law):
    kind = "Beatty pairs"

    def __init__(self, upper: Pairs, lower: Pairs) -> None:
        self.upper, self.lower = upper, lower

    def at(self, position: tuple[int, int]) -> int:
        a, b = position
        return P_CELL if (self.upper.has(a, b) if a <= b else self.lower.has(b, a)) else N_CELL

    def formula(self, of: Quantity) -> str:
        if self.upper == self.lower:
            return f"for a ≤ b, P iff (a, b) is {self.upper.formula(1)} for some k ≥ 0"
        sides = filter(None, (self.upper.formula(1), self.lower.formula(-1)))
        return f"P iff (a, b) is {' or '.join(sides)} for some k ≥ 0"

    def program(self) -> Program:
        lower = "upper" if self.upper == self.lower else "lower"
        source = self.upper.function("upper") + (
            self.lower.function(lower) if lower == "lower" else ""
        )
        return Program(
            f"{source}\ndef law(a, b):\n    return upper(a, b) if a <= b else {lower}(b, a)\n", {}
        )
