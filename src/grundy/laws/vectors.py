"""A term at many positions at once, so that a finder can check the very law that it states."""

from collections.abc import Mapping
from functools import reduce
from math import isqrt

import numpy as np

from grundy.core.cells import NO_POSITION, UNKNOWN
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir import prime_terms
from grundy.ir.law_terms import compare
from grundy.ir.nodes import And, Binary, Choice, Compare, Constant, Node, Not, Number, Or, Unary
from grundy.laws.law import coordinates

_BINARY: dict[str, np.ufunc] = {
    "+": np.add, "-": np.subtract, "*": np.multiply, "//": np.floor_divide, "%": np.remainder,
    "&": np.bitwise_and, "|": np.bitwise_or, "^": np.bitwise_xor,
    "min": np.minimum, "max": np.maximum, "gcd": np.gcd,
    "==": np.equal, "!=": np.not_equal, "<": np.less, "<=": np.less_equal,
    ">": np.greater, ">=": np.greater_equal,
}  # fmt: skip
_UNARY: dict[str, np.ufunc] = {
    "-": np.negative, "~": np.invert, "abs": np.absolute,
}  # fmt: skip
_CELLS_AT_ONCE = 1 << 18


def quarter(cells: Array) -> Array:
    """The box at the origin that has a quarter of the cells, or fewer."""
    return cells[tuple(slice(int(extent * 0.25 ** (1 / cells.ndim))) for extent in cells.shape)]


def holds(term: Number, cells: Array) -> bool:
    """Whether a term gives the cell of every position that exists, or else is silent there."""
    rows = max(1, _CELLS_AT_ONCE * len(cells) // cells.size)
    for start in range(0, len(cells), rows):
        slab = cells[start : start + rows]
        axes = np.ix_(range(start, start + len(slab)), *map(range, slab.shape[1:]))
        said = evaluate(term, *axes)
        if not ((said == slab) | (slab == NO_POSITION) | (said == UNKNOWN)).all():
            return False
    return True


def evaluate(term: Node, *places: Array) -> Array:
    """The values of a number or a condition at small coordinates, which are broadcast together."""
    values = _values(term, dict(zip(coordinates(len(places)), places, strict=True)))
    return np.broadcast_to(values, np.broadcast_shapes(*(x.shape for x in places)))


def _values(term: Node, known: Mapping[Node, Array]) -> Array:
    """Every branch is computed everywhere, so no branch may divide by zero."""

    def of(part: Node) -> Array:
        return _values(part, known)

    if term in known:
        return known[term]
    match term:
        case Constant(value):
            return np.asarray(value)
        case Unary(name, operand):
            return np.asarray(_UNARY[name](of(operand)), np.int64)
        case Binary(symbol, left, right) | Compare(symbol, left, right):
            return np.asarray(_BINARY[symbol](of(left), of(right)))
        case Not(operand):
            return ~of(operand)
        case And(operands):
            return reduce(np.logical_and, map(of, operands), np.asarray(True))
        case Or(operands):
            return reduce(np.logical_or, map(of, operands), np.asarray(False))
        case terms.Among(subjects, rows):
            each = (
                And(tuple(compare(x, "==", v) for x, v in zip(subjects, r, strict=True)))
                for r in rows
            )
            return _values(Or(tuple(each)), {**known, **{x: of(x) for x in subjects}})
        case Choice(condition, then, otherwise):
            return np.where(of(condition), of(then), of(otherwise))
        case terms.Cases(cases, otherwise):
            return np.select([of(c) for c, _ in cases], [of(x) for _, x in cases], of(otherwise))
        case terms.Except(general, subject, pairs):
            x = of(subject)
            rest = _values(general, {**known, subject: x})
            return np.select([x == at for at, _ in pairs], [cell for _, cell in pairs], rest)
        case terms.Residues(subject, branches):
            x = of(subject)
            lines = [_values(each, {**known, terms.K: x // m}) for m, _, each in branches]
            return np.select([x % m == r for m, r, _ in branches], lines)
        case terms.Lookup(entries, index):
            return np.asarray(np.take(entries, of(index), mode="clip"))
        case terms.Shortcut(_, computed):
            return of(computed)
        case terms.Trailing(bit, operand):
            return _multiplicity(2, of(operand) + bit)
        case prime_terms.Multiplicity(base, operand):
            return _multiplicity(base, of(operand))
        case prime_terms.PrimeFactor(which, operand):
            return _prime_factor(of(operand), which == "greatest")
        case prime_terms.PrimeIndex(prime):
            x = of(prime)
            least = _least_primes(int(x.max()))
            return np.asarray((np.cumsum(least == np.arange(len(least))) - 1)[x])
        case prime_terms.OverPrimes(symbol, each, operand):
            weights = np.broadcast_to(_values(each, {terms.K: np.arange(64)}), 64)
            return _over_primes(of(operand), _BINARY[symbol], weights, int(symbol == "*"))
    raise TypeError(f"{type(term).__name__} can't be evaluated over a table")


def _multiplicity(base: int, x: Array) -> Array:
    count, power, top = np.zeros(x.shape, np.int64), base, x.max()
    while power <= top:
        count += (x % power == 0) & (x > 0)
        power *= base
    return count


def _least_primes(top: int) -> Array:
    """The least prime factor of each number up to `top`, with 1 at 0 and 1."""
    least = np.maximum(np.arange(top + 1), 1)
    primes = _least_primes(isqrt(top)) if top > 3 else least[:0]
    for prime in np.unique(primes[2:])[::-1].tolist():
        least[prime * prime :: prime] = prime
    return least


def _prime_factor(x: Array, greatest: bool) -> Array:
    least = _least_primes(int(x.max()))
    while greatest and (composite := least[x] < x).any():
        x = np.where(composite, x // least[x], x)
    return np.asarray(least[x])


def _over_primes(x: Array, combine: np.ufunc, weights: Array, start: int) -> Array:
    """Each number less than 2m is a number less than m times a prime, so work by doubling."""
    top = int(x.max())
    least, total = _least_primes(top), np.full(top + 1, start)
    exponent, rest = np.zeros(top + 1, np.int64), np.ones(top + 1, np.int64)
    for bits in range(1, top.bit_length()):
        n = np.arange(1 << bits, min(2 << bits, top + 1))
        less = n // least[n]
        again = least[less] == least[n]
        exponent[n], rest[n] = exponent[less] * again + 1, np.where(again, rest[less], less)
        total[n] = combine(total[rest[n]], weights[exponent[n]])
    return np.asarray(total[x])
