"""Laws in XOR, OR and AND: of some coordinates or their gaps, or the lowest set or clear bit of
that, and the Nim-sums of `nim_sums`.
"""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

import numpy as np

from grundy.core.cells import NO_POSITION, WINS_AT_ONCE
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, binary, compare, plus
from grundy.ir.nodes import And, Binary, Condition, Constant, Number, Operator, Unary
from grundy.laws.law import Law, coordinates
from grundy.laws.nim_sums import nim_outcomes, separate_games, xor_of_terms
from grundy.laws.vectors import evaluate, holds, quarter

_OPERATIONS: dict[Operator, np.ufunc] = {
    "^": np.bitwise_xor,
    "|": np.bitwise_or,
    "&": np.bitwise_and,
}
_SHIFTS = (0, -1, 1, -2, 2)
_PROBES = 32
_SOLVED = 256
_LEAST_FITTED = 16
_MOST_FITTED = 20_000
_MOST_FOLDED = 4
_MOST_COORDINATES = 6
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

    def term(self, places: Array) -> Number:
        parts = [part.term(places) for part in self.parts]
        # The parts are not negative at any position that exists.
        signed = (
            x for x, p in zip(parts, self.parts, strict=True) if p.shift < 0 or p.other is not None
        )
        absent = any_of(compare(x, "<", 0) for x in signed if not isinstance(x, Unary))
        return terms.unless(absent, self.finish.term(terms.fold(self.operator, parts)))


def find_bitwise(cells: Array, of: Quantity) -> Law | None:
    if not 2 <= cells.ndim <= _MOST_COORDINATES:
        return None
    fit, names = quarter(cells), coordinates(cells.ndim)
    chosen = np.random.default_rng(0).choice(fit.size, min(fit.size, _MOST_FITTED), False)
    places = np.array(np.unravel_index(chosen, fit.shape))
    places = places[:, fit[tuple(places)] != NO_POSITION]
    # Where heaps must differ, the other positions may be missing, or marked as won.
    clash = any_of(compare(x, "==", y) for x, y in combinations(names, 2))
    clashing, marked = evaluate(clash, *places), []
    marks = np.unique(fit[tuple(places[:, clashing])]).tolist()
    if marks == [WINS_AT_ONCE]:
        places, marked = places[:, ~clashing], [(clash, WINS_AT_ONCE)]
    # A rule may not say which positions make sense, so the usual domains are tried.
    domains: list[Condition] = [And(()), all_of(compare(x, ">=", 1) for x in names)]
    for lowest in [], [Constant(0)]:
        domains.append(all_of(compare(x, "<", y) for x, y in pairwise([*lowest, *names])))
    tried = set()
    for domain in domains:
        inside = places[:, evaluate(domain, *places)]
        sample = fit[tuple(inside)]
        if len(sample) < _LEAST_FITTED or len(sample) in tried or sample.min() == sample.max():
            continue
        tried.add(len(sample))
        guesses = _guesses(cells, inside, sample, of)
        found = next((x for x in guesses if _fits(x, inside, sample)), None)
        if found is None:
            continue
        if not marks and not isinstance(found, terms.Cases):
            found = terms.unless(clash, found)
        term = found if domain == And(()) else terms.cases([(domain, found)], terms.SILENT)
        term = terms.cases(marked, term)
        # A law that fails its test is not rescued by a narrower domain.
        return Law("bitwise", of, term, names) if holds(term, cells) else None
    return None


def _fits(term: Number, places: Array, cells: Array) -> bool:
    return all((evaluate(term, *places[:, :n]) == cells[:n]).all() for n in (_SOLVED, None))


def _guesses(cells: Array, places: Array, sample: Array, of: Quantity) -> Iterator[Number]:
    """Terms that may fit a sample, simplest first."""
    if len(places) <= _MOST_FOLDED:
        groups = [np.flatnonzero(sample == cell) for cell in np.unique(sample)[:8]]
        probes = np.concatenate([group[: _PROBES // len(groups)] for group in groups])
        likely = islice(_candidates(places, probes, sample[probes], of), _MOST_FULL_CHECKS)
        yield from (candidate.term(places) for candidate in likely)
    if of == "values":
        yield from separate_games(cells)
        yield from xor_of_terms(places[:, :_SOLVED], sample[:_SOLVED])
    else:
        yield from nim_outcomes(cells)


def _candidates(places: Array, probes: Array, wanted: Array, of: Quantity) -> Iterator[Candidate]:
    axes = range(len(places))
    bases: list[tuple[int, int | None]] = [(axis, None) for axis in axes]
    bases += [(b, a) for a, b in combinations(axes, 2)]
    parts = [
        part
        for axis, other in bases
        for part in [*(Part(axis, other, shift) for shift in _SHIFTS), Part(axis, other, 0, True)]
        if part.at(places).min() >= 0
    ]
    owners = np.array([bases.index(part[:2]) for part in parts])
    values = np.array([part.at(places[:, probes]) for part in parts], np.int32).T
    # Each row is a choice of parts, with their bases in ascending order.
    rows = np.arange(len(parts))[:, None]
    for size in range(1, 5):
        for finish, operator in product(_FINISHES[of], list(_OPERATIONS)[: 3 if size > 1 else 1]):
            left = rows
            for column, cell in zip(values, wanted, strict=True):
                if not len(left):
                    break
                left = left[finish.apply(reduce(_OPERATIONS[operator], column[left.T])) == cell]
            for row in sorted(left.tolist(), key=lambda row: owners[row].tolist()):
                yield Candidate([parts[n] for n in row], operator, finish)
        # Four parts are tried only of plain coordinates.
        usable = owners < (len(bases) if size < 3 else len(axes))
        old, new = np.nonzero((owners[rows[:, -1:]] < owners) & usable)
        rows = np.column_stack([rows[old], new])
