"""Terms for rows of cells that repeat after a preperiod, each residue rising by its own slope."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.integers import length
from grundy.core.moves import intersect
from grundy.core.values import Quantity
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import LONGEST_SHOWN, K, all_of, any_of, binary, compare, line, plus
from grundy.ir.nodes import Condition, Constant, Number, Or
from grundy.laws.guards import by_guard, losing_where

_FEW_EXCEPTIONS = 4
_MOST_EXCEPTIONS = 24
_LONGEST_SCANNED = 1 << 18
_MOST_EQUATIONS = 8


class Strip(NamedTuple):
    """`values` are those of the preperiod and one period. `slopes` start after the preperiod."""

    values: Sequence[int]
    preperiod: int
    slopes: Sequence[int]

    @property
    def first(self) -> int:
        """The first heap that exists, or else the preperiod."""
        present = (n for n in range(self.preperiod) if self.values[n] != NO_POSITION)
        return next(present, self.preperiod)

    @property
    def ends(self) -> bool:
        """Whether only the preperiod has positions."""
        cells = self.values[self.preperiod : self.preperiod + len(self.slopes)]
        return set(cells) == {NO_POSITION} and not any(self.slopes)

    def term(self, n: Number, of: Quantity) -> Number:
        return terms.unless(self.gaps(n), self.body(n, of))

    def gaps(self, n: Number) -> Condition:
        """Where `body` does not hold, since there is no position."""
        before = [compare(n, "<", self.first)] if self.first else []
        return any_of([*before, compare(n, ">=", self.preperiod)] if self.ends else before)

    def body(self, n: Number, of: Quantity) -> Number:
        if self.ends:
            return _listed(terms.prefix(self.values, self.preperiod), self.first, n, of)
        size, start = len(self.slopes), self.preperiod
        # The first heap past the preperiod with each residue, and its line.
        heaps = [start + (residue - start) % size for residue in range(size)]
        slopes = [self.slopes[heap - start] for heap in heaps]
        firsts = [
            self.values[h] - h // size * slope for h, slope in zip(heaps, slopes, strict=True)
        ]
        general = lap(firsts, slopes, n, of)
        if start <= _LONGEST_SCANNED:
            early = ((heap, self.values[heap]) for heap in range(self.first, start))
            odd = (
                p for p in early if p[1] != firsts[p[0] % size] + p[0] // size * slopes[p[0] % size]
            )
            pairs = tuple(islice(odd, _MOST_EXCEPTIONS + 1))
            if len(pairs) > _FEW_EXCEPTIONS and (before := self.earlier_law(n, of)):
                return before(general)
            if len(pairs) <= _MOST_EXCEPTIONS:
                return _with_exceptions(general, n, pairs, of)
        table = terms.Lookup(terms.prefix(self.values, start), n)
        return terms.cases([(compare(n, ">=", start), general)], table)

    def earlier_law(self, n: Number, of: Quantity) -> Callable[[Number], Number] | None:
        """What puts a term after the preperiod, if that has the same period in another phase."""
        size, first, start = len(self.slopes), self.first, self.preperiod
        heaps = range(first + size, start)
        if any(self.slopes) or len(heaps) < size:
            return None
        if any(self.values[heap] != self.values[heap - size] for heap in heaps):
            return None
        firsts = [self.values[first + (r - first) % size] for r in range(size)]
        return partial(terms.cases, [(compare(n, "<", start), lap(firsts, self.slopes, n, of))])

    def count_with(self, cell: int, span: range) -> int:
        count = sum(self.values[heap] == cell for heap in range(self.preperiod) if heap in span)
        for heap, slope in enumerate(self.slopes, self.preperiod):
            rise = cell - self.values[heap]
            if not slope and not rise:
                count += length(intersect(span, range(heap, span.stop, len(self.slopes))))
            elif slope and rise >= 0 and rise % slope == 0:
                count += heap + rise // slope * len(self.slopes) in span
        return count


def _listed(cells: Sequence[int], first: int, n: Number, of: Quantity) -> Number:
    kinds = set(cells[first:])
    if len(kinds) < 2:
        return Constant(max(kinds, default=NO_POSITION))
    if of == "outcomes" and kinds == {P_CELL, N_CELL} and len(cells) <= LONGEST_SHOWN:
        return terms.losing_if(terms.one_of(n, (h for h, c in enumerate(cells) if c == P_CELL)))
    return terms.Lookup(cells, n)


def _with_exceptions(
    general: Number, n: Number, pairs: tuple[tuple[int, int], ...], of: Quantity
) -> Number:
    losing = losing_where(general) if of == "outcomes" else None
    if losing is not None and {cell for _, cell in pairs} == {P_CELL}:
        return terms.losing_if(any_of([terms.one_of(n, (heap for heap, _ in pairs)), losing]))
    if general == Constant(P_CELL) and of == "outcomes" and [c for _, c in pairs] == [N_CELL]:
        return terms.losing_if(compare(n, "!=", pairs[0][0]))
    return terms.Except(general, n, pairs) if pairs else general


def lap(firsts: Sequence[int], slopes: Sequence[int], n: Number, of: Quantity) -> Number:
    """The simplest term that is firsts[r] + slopes[r] k at n = k len(firsts) + r."""
    size, firsts = len(firsts), list(firsts)
    residue, slope = binary(n, "%", size), slopes[0]
    if not any(slopes):
        if len(set(firsts)) == 1:
            return Constant(firsts[0])
        if of == "outcomes" and size <= LONGEST_SHOWN and set(firsts) == {P_CELL, N_CELL}:
            losing = [r for r, cell in enumerate(firsts) if cell == P_CELL]
            if len(losing) == size - 1 > 1:
                return terms.losing_if(compare(residue, "!=", firsts.index(N_CELL)))
            return terms.losing_if(terms.one_of(residue, losing))
        width = firsts.count(0)
        if of == "values" and width and firsts == [r // width for r in range(size)]:
            return binary(residue, "//", width)
        if of == "values" and firsts == [(r + firsts[0]) % size for r in range(size)]:
            return binary(plus(n, firsts[0]), "%", size)
        return terms.Lookup(tuple(firsts), residue)
    if len(set(slopes)) == 1:
        nudge = max(size * first - slope * r for r, first in enumerate(firsts))
        if firsts == [(slope * r + nudge) // size for r in range(size)]:
            return binary(line(slope, n, nudge), "//", size)
    if size <= (_MOST_EQUATIONS if len(set(slopes)) == 1 else LONGEST_SHOWN):
        lines = (line(rise, K, first) for rise, first in zip(slopes, firsts, strict=True))
        return terms.Residues(n, tuple((size, r, each) for r, each in enumerate(lines)))
    rise = Constant(slope) if len(set(slopes)) == 1 else terms.Lookup(tuple(slopes), residue)
    return plus(binary(rise, "*", binary(n, "//", size)), terms.Lookup(tuple(firsts), residue))


def strip_cases(
    strips: Sequence[tuple[Condition, Strip, Number]], otherwise: Number | None, of: Quantity
) -> Number:
    """Under each guard, a strip that runs along a coordinate."""
    gaps = (all_of([at, gap]) for at, strip, n in strips if (gap := strip.gaps(n)) != Or(()))
    bodies = ((at, strip.body(n, of)) for at, strip, n in strips)
    present = (pair for pair in bodies if pair[1] != terms.ABSENT)
    return terms.unless(any_of(gaps), by_guard(present, otherwise, of))
