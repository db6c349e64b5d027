"""Guesses at a law that is a Nim-sum: of separate games, of Welter's terms, or in Moore's way."""

from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from grundy.core.cells import NO_POSITION, P_CELL
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, binary, compare, fold, losing_if, plus
from grundy.ir.nodes import Binary, Condition, Constant, Number, Unary
from grundy.laws.law import coordinates
from grundy.laws.periodic import fit_strips
from grundy.laws.vectors import evaluate


def _edges(cells: Array) -> list[Array]:
    """The cells along each axis."""
    return [np.moveaxis(cells, axis, -1)[(0,) * (cells.ndim - 1)] for axis in range(cells.ndim)]


def separate_games(cells: Array) -> Iterator[Number]:
    """The XOR of a periodic or rising value for each coordinate, which the edges show."""
    parts, gaps = list[Number](), list[Condition]()
    for x, edge in zip(coordinates(cells.ndim), _edges(cells), strict=True):
        present = edge[edge != NO_POSITION]
        if edge[0] or present.min() < 0:
            return
        bounded = len(present) < len(edge) and edge[len(present) :].max() == NO_POSITION
        gaps += [compare(x, ">=", len(present))] * int(bounded)
        if (present == np.arange(len(present))).all():
            parts.append(x)
        elif bounded and (present == np.arange(len(present)) % (present.max() + 1)).all():
            parts.append(binary(x, "%", int(present.max()) + 1))
        elif strips := fit_strips([np.ascontiguousarray(edge)]):
            parts.append(strips[0].body(x, "values"))
        else:
            return
    parts = [part for part in parts if part != Constant(0)]
    # Other nodes are sentences, and can't be operands.
    if parts[1:] and not any(
        isinstance(p, terms.Residues | terms.Except | terms.Cases) for p in parts
    ):
        yield terms.unless(any_of(gaps), fold("^", parts))


def xor_of_terms(places: Array, cells: Array) -> Iterator[Number]:
    """The XOR of some simple terms that gives these values, by elimination over GF(2)."""

    def bits(values: Array) -> int:
        return int.from_bytes(values.astype(np.int32).tobytes())

    simple = list(_simple_terms(places))
    # Each vector of the basis, and the set of terms whose XOR it is.
    basis: list[tuple[int, int]] = []

    def reduced(vector: int, used: int) -> tuple[int, int]:
        for other, others in basis:
            if vector ^ other < vector:
                vector, used = vector ^ other, used ^ others
        return vector, used

    for place, term in enumerate(simple):
        if (entry := reduced(bits(evaluate(term, *places)), 1 << place))[0]:
            basis.append(entry)
    left, used = reduced(bits(cells), 0)
    chosen = [term for place, term in enumerate(simple) if used >> place & 1]
    if not left and 1 < len(chosen) <= len(places) * (len(places) + 1) // 2 + 1:
        yield fold("^", sorted(chosen, key=lambda term: isinstance(term, Constant)))


def _simple_terms(places: Array) -> Iterator[Number]:
    names = coordinates(len(places))
    yield from (*names, Constant(1))
    for x, y in combinations(names, 2):
        # Welter's mating function.
        yield Binary("^", Binary("-", x, y), plus(Binary("-", x, y), -1))
    for x, y in pairwise(names):
        for gap in Binary("-", y, x), Binary("-", x, y):
            yield from (t for t in (gap, plus(gap, -1)) if evaluate(t, *places).min() >= 0)
    for x, column in zip(names, places, strict=True):
        yield from (plus(x, shift) for shift in (1, -1) if column.min() + shift >= 0)
        yield from (binary(x, "//", divisor) for divisor in (2, 3))
    for x, y in combinations(names, 2):
        yield from (Unary("abs", Binary("-", x, y)), Binary("&", x, y), Binary("+", x, y))


def nim_outcomes(cells: Array) -> Iterator[Number]:
    """Nim and Moore's Nim, normal and misère, on the heaps that the coordinates stand for."""
    names = coordinates(cells.ndim)
    shown = tuple(filter(None, map(_heap, names, _edges(cells))))
    for heaps in dict.fromkeys([names, tuple(plus(x, 1) for x in names), shown]):
        small = all_of(compare(heap, "<=", 1) for heap in heaps)
        for modulus in range(2, len(heaps) + (len(heaps) == 2)):
            normal = losing_if(terms.balanced(modulus, heaps))
            yield normal
            ending = losing_if(compare(binary(plus(*heaps), "%", modulus), "==", 1))
            yield terms.cases([(small, ending)], normal)


def _heap(x: Number, edge: Array) -> Number | None:
    """(x mod m) // w, where an edge has w P-positions in every m. None if it has nothing else."""
    losing = edge[edge != NO_POSITION] == P_CELL
    if losing.all():
        return None
    starts, stops = np.flatnonzero(np.diff(np.r_[False, losing, False])).reshape(-1, 2).T.tolist()
    lap = binary(x, "%", starts[1] - starts[0]) if starts[1:] else x
    return binary(lap, "//", stops[0] - starts[0]) if starts else x
