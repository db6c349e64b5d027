"""Counts from the cell of every position: out of a table, or from a law."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from itertools import product

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, UNKNOWN
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import State
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.engines.counting.arrays import Places, holding, summed
from grundy.ir.arithmetic import TRUE
from grundy.ir.law_terms import K, Lookup
from grundy.ir.nodes import Number, walk
from grundy.ir.prime_terms import Multiplicity, OverPrimes, PrimeFactor
from grundy.ir.terms import substitute
from grundy.laws.law import Law, N, coordinates
from grundy.laws.vectors import evaluate
from grundy.planning.sizes import Box
from grundy.questions.counting.selection import Selection, Source, Tally, tally_of, volume

# Some positions, and their cells.
Chunk = tuple[Callable[[], Places], Array]
_CHUNK = 1 << 16
_MOST_EVALUATED, _MOST_ONE_BY_ONE = 1 << 30, 1 << 23


@contextmanager
def failing_as_input() -> Iterator[None]:
    """Blame the user's condition or sum for a fault of arithmetic."""
    try:
        yield
    except (ArithmeticError, ValueError) as error:
        cause = "division by zero" if isinstance(error, ZeroDivisionError) else error
        raise BadInput(f"the condition or the sum fails in the range: {cause}") from None


class Listing(Source):
    def chunks(self, box: Box) -> Iterator[Chunk]:
        raise NotImplementedError

    def tally(self, selection: Selection) -> Tally:
        counts, total = Counter[int](), 0
        for locate, cells in self.chunks(selection.box):
            if selection.where != TRUE or selection.addend is not None:
                places, cells = _kept(locate(), cells, cells != NO_POSITION)
                with failing_as_input():
                    if selection.where != TRUE and len(cells):
                        places, cells = _kept(places, cells, holding(selection.where, places))
                    if selection.addend is not None:
                        total += summed(selection.addend, _kept(places, cells, cells == 0)[0])
            counts.update(_histogram(np.minimum(cells, 3)))
        return tally_of(counts, self.of, total)

    def counts(self, box: Box) -> Counter[int]:
        counts = Counter[int]()
        for _, cells in self.chunks(box):
            counts.update(_histogram(cells))
            self.budget.require(100 * len(counts), "the count of each value")
        return counts

    def by_size(self, box: Box) -> Counter[tuple[int, int]]:
        """How many components have each sum of coordinates and each cell."""
        counts = Counter[tuple[int, int]]()
        for locate, cells in self.chunks(box):
            sizes = map(sum, zip(*(x.tolist() for x in locate().values()), strict=True))
            counts.update(zip(sizes, cells.tolist(), strict=True))
            self.budget.require(150 * len(counts), "the count of each size and value")
        return counts


class Table(Listing):
    """`cells` covers the box that is asked about."""

    def __init__(self, cells: Array, of: Quantity, budget: Budget) -> None:
        super().__init__(of, budget)
        self.cells = cells.ravel()

    def chunks(self, box: Box) -> Iterator[Chunk]:
        for part, locate in _parts(box, self.budget):
            yield locate, self.cells[part.start : part.stop]


class Scattered(Listing):
    """Some heaps and their cells, whatever box is asked about."""

    def __init__(self, heaps: list[int], cells: list[int], of: Quantity, budget: Budget) -> None:
        super().__init__(of, budget)
        self.heaps, self.cells = _array(heaps), _array(cells)

    def chunks(self, box: Box) -> Iterator[Chunk]:
        yield lambda: {N: self.heaps}, self.cells


class Evaluated(Listing):
    """A law at each position. One in the prime factors of a heap is sieved."""

    def __init__(self, law: Law, valid: Callable[[State], bool] | None, budget: Budget) -> None:
        super().__init__(law.of, budget)
        self.law, self.valid = law, valid

    def chunks(self, box: Box) -> Iterator[Chunk]:
        in_bulk = self._in_bulk(box) if volume(box) <= _MOST_EVALUATED else None
        if in_bulk is None and volume(box) > _MOST_ONE_BY_ONE:
            raise Infeasible("there are too many positions to list")
        said = self._one_by_one(box)
        for part, locate in _parts(box, self.budget):
            yield (
                locate,
                _array([next(said) for _ in part]) if in_bulk is None else in_bulk(locate()),
            )

    def _one_by_one(self, box: Box) -> Iterator[int]:
        for position in product(*box) if box[1:] else box[0]:
            if self.valid is not None and not self.valid(position):
                yield NO_POSITION
            else:
                yield UNKNOWN if (cell := self.law.at(position)) is None else cell

    def _in_bulk(self, box: Box) -> Callable[[Places], Array] | None:
        body, last = self.law.statement.body, max(side[-1] for side in box)
        if self.valid is not None or self.law.variables != coordinates(len(box)):
            return None
        if any(isinstance(node, Multiplicity | OverPrimes | PrimeFactor) for node in walk(body)):
            return self._sieved(body, last) if len(box) == 1 else None
        tables = (node.entries for node in walk(body) if isinstance(node, Lookup))
        if last > _MOST_EVALUATED or any(type(entries) is not tuple for entries in tables):
            return None
        try:
            evaluate(body, *(np.array([side[0]]) for side in box))
        except (TypeError, KeyError):  # a node that has no form for arrays
            return None
        return lambda places: evaluate(body, *places.values())

    def _sieved(self, body: Number, last: int) -> Callable[[Places], Array]:
        from grundy.engines.counting.sieve import Sieve, is_sieved

        @cache
        def weights(term: Number) -> Array:
            return np.array(evaluate(substitute(term, {K: N}), np.arange(64)), np.int64)

        sieve = Sieve(last, weights, self.budget)
        measures = list(dict.fromkeys(node for node in walk(body) if is_sieved(node, N)))
        names = coordinates(1 + len(measures))
        plain = substitute(body, dict(zip([N, *measures], names, strict=True)))
        used = set(walk(plain))

        def cells(places: Places) -> Array:
            n = places[N]
            heaps = range(int(n[0]), int(n[-1]) + 1)
            pairs = zip(measures, names[1:], strict=True)
            found = (
                sieve.values(m, heaps) if x in used and isinstance(m, Number) else n
                for m, x in pairs
            )
            return evaluate(plain, n, *found)

        return cells


def _parts(box: Box, budget: Budget) -> Iterator[tuple[range, Callable[[], Places]]]:
    """Stretches of the box in row order, each with what gives its coordinates."""
    size, shape = volume(box), list(map(len, box))
    for start in range(0, size, _CHUNK):
        budget.report("counting", start, size)
        part = range(start, min(start + _CHUNK, size))

        def locate(part: range = part) -> Places:
            flat = np.arange(part.start, part.stop)
            offsets = np.unravel_index(flat, shape) if shape[1:] else [flat]
            return {
                x: (offset.astype(object) if side.stop >> 62 else offset) + side.start
                for x, offset, side in zip(coordinates(len(box)), offsets, box, strict=True)
            }

        yield part, locate


def _kept(places: Places, cells: Array, mask: Array) -> tuple[Places, Array]:
    return (places, cells) if mask.all() else ({x: v[mask] for x, v in places.items()}, cells[mask])


def _array(numbers: list[int]) -> Array:
    return np.array(numbers, object if max(numbers, default=0) >> 62 > 0 else np.int64)


def _histogram(cells: Array) -> dict[int, int]:
    if cells.dtype != object and cells.max(initial=0) < _CHUNK - 1:
        times = np.bincount(cells.astype(np.int64, copy=False) - UNKNOWN)
        found = np.flatnonzero(times)
        return dict(zip((found + UNKNOWN).tolist(), times[found].tolist(), strict=True))
    values, times = np.unique(cells, return_counts=True)
    return dict(zip(values.tolist(), times.tolist(), strict=True))
