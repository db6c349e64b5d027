"""Sums of polynomials over the lattice points under a line, by Euclid's algorithm."""

from collections.abc import Callable
from functools import cache
from itertools import product
from math import comb, isqrt
from typing import NamedTuple


class Line(NamedTuple):
    """⌊(rise x + start) / run⌋, where run > 0."""

    rise: int
    start: int
    run: int

    def at(self, x: int) -> int:
        return (self.rise * x + self.start) // self.run

    def shifted(self, x: int) -> "Line":
        """The same line, counted from x."""
        return self._replace(start=self.start + self.rise * x)


def count_under(line: Line, count: int) -> int:
    """The sum of line(x) over 0 ≤ x < count."""
    (rise, start, run), found = line, 0
    while count:
        found += rise // run * comb(count, 2) + start // run * count
        rise, start = rise % run, start % run
        (count, start), rise, run = divmod(rise * count + start, run), run, rise
    return found


def sum_under(function: Callable[[int, int], int], degree: int, line: Line, count: int) -> int:
    """The sum of a polynomial f(x, y) over 0 ≤ x < count and 0 ≤ y < line(x).

    The line must not be negative there.
    """
    if line.rise < 0:
        flipped = Line(-line.rise, line.start + line.rise * (count - 1), line.run)
        return sum_under(lambda x, y: function(count - 1 - x, y), degree, flipped, count)
    sums, value, found = _binomial_sums(line, count, degree + 1), cache(function), 0
    for i, j in product(range(degree + 1), repeat=2):
        if i + j <= degree:
            # Newton's coefficient of C(x, i) C(y, j), which sums over y to C(line, j + 1).
            weight = sum(
                (-1) ** (i - x + j - y) * comb(i, x) * comb(j, y) * value(x, y)
                for x, y in product(range(i + 1), range(j + 1))
            )
            found += weight * sums[i, j + 1]
    return found


class _Path(NamedTuple):
    """Steps right and up, with the sums of C(x, i) C(y, j) before each step right."""

    right: int
    up: int
    sums: dict[tuple[int, int], int]

    def then(self, other: "_Path") -> "_Path":
        across = [comb(self.right, k) for k in range(max(self.sums)[0] + 1)]
        above = [comb(self.up, k) for k in range(len(across))]
        sums = {
            (i, j): own
            + sum(
                across[i - p] * above[j - q] * other.sums[p, q]
                for p, q in product(range(i + 1), range(j + 1))
            )
            for (i, j), own in self.sums.items()
        }
        return _Path(self.right + other.right, self.up + other.up, sums)

    def repeated(self, times: int) -> "_Path":
        if times < 2:
            return self if times else _Path(0, 0, dict.fromkeys(self.sums, 0))
        found = self
        for bit in bin(times)[3:]:
            found = found.then(found).then(self) if bit == "1" else found.then(found)
        return found


def _binomial_sums(line: Line, count: int, degree: int) -> dict[tuple[int, int], int]:
    """The sums of C(x, i) C(line(x), j) over 0 ≤ x < count, for a line that does not fall."""
    zeros = {(i, j): 0 for i in range(degree + 1) for j in range(degree + 1 - i)}
    if not count:
        return zeros
    up, right = _Path(0, 1, zeros), _Path(1, 0, zeros | {(0, 0): 1})
    (rise, start, run), count = line, count - 1
    before, after, start = up.repeated(start // run).then(right), up.repeated(0), start % run
    # What is left is `count` steps right, with ⌊(rise x + start) / run⌋ steps up before the x-th.
    while count:
        right, rise = up.repeated(rise // run).then(right), rise % run
        if not (ups := (rise * count + start) // run):
            before = before.then(right.repeated(count))
            break
        before = before.then(right.repeated((run - start - 1) // rise)).then(up)
        after = right.repeated(count - (run * ups - start - 1) // rise).then(after)
        rise, start, run, count, up, right = run, (run - start - 1) % rise, rise, ups - 1, right, up
    return before.then(after).sums


def near_root(square: int, largest: int) -> tuple[int, int]:
    """A fraction r for which ⌊r x⌋ = ⌊x √square⌋ wherever |x| ≤ largest, for an irrational root.

    There x √square is further than 1 / (2 |x| √square + 1) from any whole number.
    """
    run = 2 * (largest + 1) ** 2 * (isqrt(square) + 2)
    return isqrt(square * run * run), run
