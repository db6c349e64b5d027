"""Counts by floor sums, where lines and residues cut two coordinates into regions of one cell."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise, product
from math import ceil, floor, lcm
from typing import NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import UNKNOWN
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.engines.counting.borders import A, B, Border, Borders
from grundy.engines.counting.floor_sums import Line, count_under, sum_under
from grundy.engines.counting.progressions import fork_of
from grundy.engines.counting.work import Work
from grundy.ir.arithmetic import ZERO
from grundy.ir.evaluation import function_of
from grundy.ir.law_terms import binary, compare, plus
from grundy.ir.nodes import And, Binary, Condition, Constant, Number, Variable, walk
from grundy.ir.terms import substitute
from grundy.laws.law import Law, N
from grundy.planning.sizes import Box
from grundy.questions.counting.selection import Selection, Source, Tally, tally_of

_MOST_STEP, _MOST_DEGREE = 32, 6
_CROSSING, _COUNT_BIT, _SUM_BIT = 20_000, 2000, 40_000


class _Region(NamedTuple):
    """The points with x among the columns, and low(x) ≤ y < high(x)."""

    columns: range
    low: Line
    high: Line

    def size(self) -> int:
        first, count = self.columns.start, length(self.columns)
        below, above = (count_under(line.shifted(first), count) for line in (self.low, self.high))
        return above - below

    def point(self) -> tuple[int, int]:
        """One of the points, given that there are some."""
        columns = self.columns
        while self.low.at(columns[-1]) == self.high.at(columns[-1]):
            later = columns[length(columns) // 2 : -1]
            has_some = self._replace(columns=later).size()
            columns = later if has_some else columns[: length(columns) // 2]
        return columns[-1], self.low.at(columns[-1])


class Regions(Source):
    """`valid` tells the positions from the other cells of the table."""

    def __init__(self, law: Law, valid: Condition, budget: Budget) -> None:
        super().__init__(law.of, budget)
        self.law, self.valid = law, valid
        self.work = Work(budget, budget.policy.proof_work, "its law has too many regions")

    def tally(self, selection: Selection) -> Tally:
        counts, total = self._survey(selection)
        return tally_of(counts, self.of, total)

    def counts(self, box: Box) -> Counter[int]:
        return self._survey(Selection(box))[0]

    def _survey(self, selection: Selection) -> tuple[Counter[int], int]:
        box, where, addend = selection
        borders, where = Borders(max(side.stop for side in box)), And((self.valid, where))
        names = dict(zip(self.law.variables, (A, B), strict=True))
        borders.add_cell(substitute(self.law.statement.body, names))
        borders.add_condition(where)
        degree, step = borders.add_polynomial(addend or ZERO), borders.step
        if degree > _MOST_DEGREE or step > _MOST_STEP:
            raise Infeasible("its law has too many regions")
        is_kept, counts, total = function_of(where, [A, B], {}), Counter[int](), 0
        classes = ([side[r::step] for r in range(min(step, length(side)))] for side in box)
        for xs, ys in product(*classes):
            for region in self._regions(borders.within(xs, ys), length(xs), length(ys)):
                self.work.spend(_COUNT_BIT * length(region.columns).bit_length())
                if not (size := region.size()):
                    continue
                x, y = region.point()
                if is_kept(*(position := (xs[x], ys[y]))):
                    counts[UNKNOWN if (cell := self.law.at(position)) is None else cell] += size
                    if cell == 0 and addend is not None:
                        total += self._sum(_settled(addend, position), degree, region, xs, ys)
        return counts, total

    def _regions(self, borders: set[Border], width: int, height: int) -> Iterator[_Region]:
        """Between two crossings the lines keep their order. A line is a region of its own."""
        slanted = {(-a / b, -c / b) for a, b, c in borders if b}
        slanted |= {(Fraction(0), Fraction(y)) for y in (0, height - 1)}
        self.work.spend(_CROSSING * len(slanted) ** 2)
        marks = {-c / a for a, b, c in borders if a and not b}
        marks |= {(d - c) / (m - n) for (m, c), (n, d) in combinations(slanted, 2) if m != n}
        cuts = {x for mark in marks for x in (ceil(mark), floor(mark) + 1) if 0 < x < width}
        for first, stop in pairwise(sorted({0, width, *cuts})):
            self.work.spend(_CROSSING * len(slanted))
            lines = []
            for y, (m, c) in sorted({m * first + c: (m, c) for m, c in slanted}.items()):
                if 0 <= y <= height - 1:
                    run = lcm(m.denominator, c.denominator)
                    lines += [Line(int(m * run), int(c * run) + run - on, run) for on in (1, 0)]
            yield from (_Region(range(first, stop), *pair) for pair in pairwise(lines))

    def _sum(self, term: Number, degree: int, region: _Region, xs: range, ys: range) -> int:
        function, first = function_of(term, [A, B], {}), region.columns.start
        count = length(region.columns)
        self.work.spend(_SUM_BIT * (degree + 1) ** 2 * count.bit_length())

        def value(x: int, y: int) -> int:
            return function(xs.start + xs.step * (first + x), ys.start + ys.step * y)

        below, above = (
            sum_under(value, degree, line.shifted(first), count)
            for line in (region.low, region.high)
        )
        return above - below


class Laps(Source):
    """One heap, with a modulus too long to list. Its quotient and residue are two coordinates."""

    def __init__(self, law: Law, valid: Condition, budget: Budget) -> None:
        super().__init__(law.of, budget)
        self.body, self.valid = substitute(law.statement.body, {law.variables[0]: N}), valid

    def tally(self, selection: Selection) -> Tally:
        (heaps,), where, addend = selection
        lap = max(_divisors((self.body, where, addend)), default=0)
        if lap <= _MOST_STEP:
            raise Infeasible("")
        changes = {
            binary(N, "%", lap): B,
            binary(N, "//", lap): A,
            N: plus(binary(lap, "*", A), B),
        }
        inside = And((compare(heaps.start, "<=", N), compare(N, "<", heaps.stop)))
        law = Law("laps", self.of, substitute(self.body, changes), (A, B))
        regions = Regions(law, substitute(And((inside, self.valid)), changes), self.budget)
        box = range(heaps.start // lap, heaps[-1] // lap + 1), range(lap)
        addend = addend and substitute(addend, changes)
        return regions.tally(Selection(box, substitute(where, changes), addend))


def _divisors(root: object) -> Iterator[int]:
    for node in walk(root):
        match node:
            case Binary("%" | "//", Variable(), Constant(divisor)):
                yield divisor


def _settled(term: Number, position: tuple[int, int]) -> Number:
    """A term with each min, max and abs decided as at a position."""
    while (fork := fork_of(term)) is not None:
        term = fork[1] if function_of(fork[0], [A, B], {})(*position) else fork[2]
    return term
