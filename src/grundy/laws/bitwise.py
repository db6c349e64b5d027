"""XOR, OR or AND of some coordinates or their gaps, or the lowest set or clear bit of that."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from grundy.core.arrays import Array
from grundy.core.cells import NO_POSITION
from grundy.core.values import Quantity
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, binary, compare, plus
from grundy.ir.nodes import Binary, Condition, Constant, Number, Operator, Unary
from grundy.laws.law import Law, coordinates

_OPERATIONS: dict[Operator, np.ufunc] = {
    "^": np.bitwise_xor,
    "|": np.bitwise_or,
    "&": np.bitwise_and,
}
_SHIFTS = (0, -1, 1, -2, 2)
_PROBES = 32
_MOST_FITTED = 20_000
_MOST_FULL_CHECKS = 200


class Part(NamedTuple):
    """A coordinate, or its distance from another, plus `shift`, and halved if so marked."""

    axis: int
    other: int | None
    shift: int = 0
    halved: bool = False

    def at(self, places: Array) -> Array:
        base = places[self.axis]
        gap = base if self.other is None else abs(base - places[self.other])
        return np.asarray(gap + self.shift >> self.halved)

    def term(self, places: Array) -> Number:
        """A distance has no bars if its ends are in one order at all the places."""
        names = coordinates(len(places))
        base: Number = names[self.axis]
        if self.other is not None:
            other, gaps = names[self.other], places[self.axis] - places[self.other]
            base = Binary("-", base, other) if gaps.min() >= 0 else Binary("-", other, base)
            base = Unary("abs", base) if gaps.min() < 0 < gaps.max() else base
        return binary(plus(base, self.shift), "//", 1 + self.halved)


class Finish(NamedTuple):
    """What is made of the combined number: for many at once, and as a term."""

    apply: Callable[[Array], Array]
    term: Callable[[Number], Number]


def _ones(x: Array) -> Array:
    """How many ones each number ends in."""
    return np.asarray(np.bitwise_count(x & ~(x + 1)), x.dtype)


def _unshifted(x: Number) -> tuple[Number, int]:
    match x:
        case Binary("+" | "-" as sign, base, Constant(shift)):
            return base, shift if sign == "+" else -shift
    return x, 0


def _is_zero(x: Number) -> Condition:
    match x:
        case Binary("|", left, right):
            return all_of([_is_zero(left), _is_zero(right)])
        case Binary("^", Binary("^"), _):
            return compare(x, "==", 0)
        case Binary("^", left, right):
            base, shift = _unshifted(left)
            return compare(base, "==", plus(right, -shift))
        case Binary("//", base, Constant(2)):
            return compare(base, "<=", 1)
    match _unshifted(x):
        case (Unary("abs", Binary("-", left, right)), 0):
            return compare(left, "==", right)
        case (Binary("-", left, right), shift):
            return compare(left, "==", plus(right, -shift))
        case (base, shift):
            return compare(base, "==", -shift)


def _has_parity(parity: int, x: Number) -> Condition:
    match x:
        case Binary("|" | "&" as operator, left, right):
            join = all_of if (operator == "&") == parity else any_of
            return join([_has_parity(parity, left), _has_parity(parity, right)])
    base, shift = _unshifted(_as_sum(x))
    return compare(binary(base, "%", 2), "==", (parity + shift) % 2)


def _as_sum(x: Number) -> Number:
    """A number of the same parity, with no XOR and no bars."""
    match x:
        case Binary("^", left, right):
            return plus(_as_sum(left), _as_sum(right))
        case Binary("+" | "-", base, Constant(shift)):
            return plus(_as_sum(base), shift)
        case Unary("abs", Binary("-", left, right)):
            return plus(left, right)
    return x


_FINISHES: dict[Quantity, list[Finish]] = {
    "values": [
        Finish(lambda x: x, lambda x: x),
        Finish(_ones, partial(terms.Trailing, 1)),
        Finish(lambda x: _ones(x - 1) * (x > 0), partial(terms.Trailing, 0)),
        Finish(lambda x: x & -x, lambda x: Binary("&", x, Unary("-", x))),
        Finish(lambda x: ~x & x + 1, lambda x: Binary("&", Unary("~", x), plus(x, 1))),
        Finish(lambda x: _ones(x) + 1, lambda x: Binary("+", Constant(1), terms.Trailing(1, x))),
    ],
    "outcomes": [
        Finish(lambda x: (x != 0) * 1, lambda x: terms.losing_if(_is_zero(x))),
        Finish(lambda x: x & 1, lambda x: terms.losing_if(_has_parity(0, x))),
        Finish(lambda x: ~x & 1, lambda x: terms.losing_if(_has_parity(1, x))),
        Finish(
            lambda x: _ones(x) & 1, lambda x: terms.losing_if(_has_parity(0, terms.Trailing(1, x)))
        ),
    ],
}


class Candidate(NamedTuple):
    parts: list[Part]
    operator: Operator
    finish: Finish

    def fits(self, places: Array, cells: Array) -> bool:
        combined = reduce(_OPERATIONS[self.operator], (part.at(places) for part in self.parts))
        return bool((self.finish.apply(combined) == cells).all())

    def term(self, places: Array) -> Number:
        parts = [part.term(places) for part in self.parts]
        # The parts are not negative at any position that exists.
        signed = (
            x for x, p in zip(parts, self.parts, strict=True) if p.shift < 0 or p.other is not None
        )
        absent = any_of(compare(x, "<", 0) for x in signed if not isinstance(x, Unary))
        return terms.unless(absent, self.finish.term(reduce(partial(Binary, self.operator), parts)))


def find_bitwise(cells: Array, of: Quantity) -> Law | None:
    if not 2 <= cells.ndim <= 4:
        return None
    everywhere, names = np.array(np.nonzero(cells != NO_POSITION)), coordinates(cells.ndim)
    tried = set()
    # A rule may not say which positions make sense, so the usual domains are tried.
    for increasing, least in product((False, True), (0, 1)):
        rising = (np.diff(everywhere, axis=0) > 0).all(axis=0) | (not increasing)
        places = everywhere[:, rising & (everywhere.min(axis=0) >= least)]
        if places.shape[1] < 64 or places.shape[1] in tried:
            continue
        tried.add(places.shape[1])
        if (found := _fit(places, cells[tuple(places)], of)) is None:
            continue
        # A law that fails its test is not rescued by a narrower domain.
        if not found.fits(places, cells[tuple(places)]):
            return None
        domain = [compare(x, ">=", 1) for x in names] * least
        if increasing:
            domain = [compare(x, "<", y) for x, y in pairwise([*[Constant(0)] * least, *names])]
        term = found.term(places)
        return Law(
            "bitwise",
            of,
            terms.cases([(all_of(domain), term)], terms.SILENT) if domain else term,
            names,
        )
    return None


def _fit(places: Array, cells: Array, of: Quantity) -> Candidate | None:
    """The simplest law of the quarter of the cells nearest the origin."""
    nearest = np.argsort(places.max(axis=0), kind="stable")[: min(len(cells) // 4, _MOST_FITTED)]
    fit_places, fit_cells = places[:, nearest], cells[nearest]
    shuffled = np.random.default_rng(0).permutation(len(nearest))
    groups = [shuffled[fit_cells[shuffled] == cell] for cell in np.unique(fit_cells)[:8]]
    if len(groups) < 2:
        return None
    probes = np.concatenate([group[: _PROBES // len(groups)] for group in groups])
    likely = islice(_candidates(fit_places, probes, fit_cells[probes], of), _MOST_FULL_CHECKS)
    return next((found for found in likely if found.fits(fit_places, fit_cells)), None)


def _candidates(places: Array, probes: Array, wanted: Array, of: Quantity) -> Iterator[Candidate]:
    axes = range(len(places))
    bases = [(axis, None) for axis in axes] + [(b, a) for a, b in combinations(axes, 2)]
    variants = [
        [Part(axis, other, shift) for shift in _SHIFTS] + [Part(axis, other, halved=True)]
        for axis, other in bases
    ]
    variants = [[part for part in parts if part.at(places).min() >= 0] for parts in variants]
    values = [np.array([p.at(places[:, probes]) for p in parts], np.int32) for parts in variants]
    for size in range(1, 5):
        choices = combinations(range(len(bases) if size < 4 else len(axes)), size)
        operators = list(_OPERATIONS)[: 1 if size == 1 else None]
        for finish, operator, chosen in product(_FINISHES[of], operators, choices):
            combined = values[chosen[0]]
            for n in chosen[1:]:
                combined = _OPERATIONS[operator](combined[..., None, :], values[n])
            for found in np.argwhere((finish.apply(combined) == wanted).all(axis=-1)):
                parts = [variants[n][i] for n, i in zip(chosen, found, strict=True)]
                yield Candidate(parts, operator, finish)
