"""Laws that hold on some residue classes, or in a region, and are silent elsewhere.

All that the first quarter suggests must hold in the whole table. Where one class breaks late,
the next exception may fall in any other.
"""

from collections.abc import Iterator
from itertools import combinations, permutations, product

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL, UNKNOWN
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import SILENT, all_of, binary, compare, line, plus
from grundy.ir.nodes import Condition, Constant, Number
from grundy.laws.law import Law, N, coordinates
from grundy.laws.strips import lap
from grundy.laws.vectors import evaluate, holds, quarter

Piece = tuple[Condition, Number]

_LONGEST_MODULUS = 60
_LATEST_START = 32
# The cells of the first quarter that a class or a region needs.
_LEAST_SAMPLES = 64
_MOST_SAMPLES = 4096
_PROBES = 48
_MOST_PIECES = 4
_MOST_COORDINATES = 4
# The share of the positions that a law must cover, and must leave.
_LEAST_SHARE = 1 / 12
# A constant says nothing if it has more than this share of the other positions too.
_COMMONPLACE = 0.75


def find_partial(cells: Array, of: Quantity) -> Law | None:
    fit = quarter(cells)
    if cells.ndim > _MOST_COORDINATES or fit.size < 4 * _LEAST_SAMPLES:
        return None
    pieces = _classes(fit, of) if cells.ndim == 1 else _regions(fit, of)
    if not 0 < len(pieces) <= _MOST_PIECES:
        return None
    term = terms.cases(pieces, SILENT)
    # A cell may become commonplace only far from the origin.
    places, sample = _sample(cells)
    said = evaluate(term, *places)
    covered, rest = said[said != UNKNOWN], sample[said == UNKNOWN]
    if min(len(covered), len(rest)) < _LEAST_SHARE * len(sample) or _is_trivial(covered, rest):
        return None
    return Law("partial", of, term, coordinates(cells.ndim)) if holds(term, cells) else None


def _sample(cells: Array) -> tuple[Array, Array]:
    """The coordinates and cells of some positions that exist, in no order."""
    chosen = np.random.default_rng(0).choice(cells.size, min(cells.size, _MOST_SAMPLES), False)
    places = np.array(np.unravel_index(chosen, cells.shape))
    sample = cells[tuple(places)]
    return places[:, sample != NO_POSITION], sample[sample != NO_POSITION]


def _is_trivial(covered: Array, rest: Array) -> bool:
    usual = np.unique(covered, return_counts=True)
    cell = usual[0][usual[1].argmax()]
    return bool(min(np.mean(covered == cell), np.mean(rest == cell)) > _COMMONPLACE)


def _classes(fit: Array, of: Quantity) -> list[Piece]:
    """The residue classes on which the cells lie on a line, for the modulus that has most."""
    fit, modulus, straight = fit[: 4 * _MOST_SAMPLES], 1, np.array([False])
    for size in range(1, min(_LONGEST_MODULUS, len(fit) // _LEAST_SAMPLES) + 1):
        laps = fit[: len(fit) // size * size].reshape(-1, size)[-(-_LATEST_START // size) :]
        rises = np.diff(laps, axis=0)
        found = (rises == rises[0]).all(axis=0) & (rises[0] >= 0) & (laps[0] >= 0)
        if found.mean() > straight.mean():
            modulus, straight = size, found
    if straight.all() or not straight.any():
        return []
    k = len(fit) // modulus - 2
    slopes = fit[(k + 1) * modulus :][:modulus] - fit[k * modulus :][:modulus]
    firsts = fit[k * modulus :][:modulus] - k * slopes
    n = np.arange(_LATEST_START + modulus)
    odd = straight[n % modulus] & (
        fit[n] != firsts[n % modulus] + n // modulus * slopes[n % modulus]
    )
    late = [compare(N, ">=", int(n[odd].max()) + 1)] if odd.any() else []
    coarse = next(m for m in range(1, modulus + 1) if (np.roll(straight, m) == straight).all())
    residues: dict[Number, list[int]] = {}
    for r in np.flatnonzero(straight[:coarse]).tolist():
        term = _line(firsts[r::coarse].tolist(), slopes[r::coarse].tolist(), coarse, r, of)
        residues.setdefault(term, []).append(r)
    subject = binary(N, "%", coarse)
    return [(all_of([terms.one_of(subject, rs), *late]), term) for term, rs in residues.items()]


def _line(firsts: list[int], slopes: list[int], modulus: int, residue: int, of: Quantity) -> Number:
    """A term in n for `lap` at k, where n = modulus k + residue."""
    if firsts[1:] or not slopes[0]:
        return lap(firsts, slopes, binary(N, "//", modulus), of)
    slope, constant = slopes[0], firsts[0] * modulus - slopes[0] * residue
    common = int(np.gcd.reduce([slope, constant, modulus]))
    return binary(line(slope // common, N, constant // common), "//", modulus // common)


def _regions(fit: Array, of: Quantity) -> list[Piece]:
    """Each region with a law that adds enough to those before it, largest first."""
    places, sample = _sample(fit)
    least = max(_LEAST_SAMPLES, _LEAST_SHARE * len(sample))
    masks = {region: evaluate(region, *places) for region in _candidates(fit.ndim)}
    pieces, left = [], np.ones(len(sample), bool)
    for region, inside in sorted(masks.items(), key=lambda item: -item[1].sum()):
        if (inside & left).sum() >= least:
            term = _formula(places[:, inside], sample[inside], of)
            if term is not None:
                pieces.append((region, term))
                left &= ~inside
    return pieces


def _candidates(count: int) -> Iterator[Condition]:
    names = coordinates(count)
    for x, y in permutations(names, 2):
        yield from (compare(x, "<=", y), compare(x, "<", y))
        yield from (compare(binary(2, "*", x), "<=", y), compare(binary(2, "*", x), "<", y))
    pairs = [plus(x, y) for x, y in combinations(names, 2)]
    for x, modulus in product(dict.fromkeys([*names, *pairs, plus(*names)]), (2, 3)):
        yield from (compare(binary(x, "%", modulus), "==", r) for r in range(modulus))
    for parities in product(range(2), repeat=count) if count < 4 else ():
        yield all_of(
            compare(binary(x, "%", 2), "==", r) for x, r in zip(names, parities, strict=True)
        )


def _formula(places: Array, cells: Array, of: Quantity) -> Number | None:
    """A constant, the XOR of the coordinates, a signed sum of some, or the residue of that."""
    names = coordinates(len(places))
    if cells.min() < 0:
        return None
    if cells.min() == cells.max():
        return Constant(int(cells[0]))
    signs = np.array(sorted(product((0, 1, -1), repeat=len(names)), key=np.count_nonzero)[1:])
    sums, probed = signs @ places[:, :_PROBES], cells[:_PROBES]

    def total(row: int, constant: int = 0) -> Number:
        return plus(
            *(binary(s, "*", x) for s, x in zip(signs[row].tolist(), names, strict=True)), constant
        )

    def guesses() -> Iterator[Number]:
        if of == "values":
            yield terms.fold("^", names)
            gaps, modulus = probed - sums, int(cells.max()) + 1
            for row in np.flatnonzero(np.ptp(gaps, axis=1) == 0).tolist():
                yield total(row, int(gaps[row, 0]))
            for row in np.flatnonzero(np.ptp(gaps % modulus, axis=1) == 0).tolist():
                yield binary(total(row, int(gaps[row, 0]) % modulus), "%", modulus)
        elif (losing := probed == P_CELL).any() and cells.max() == N_CELL:
            for modulus in range(2, 6):
                wanted = sums[:, losing.argmax(), None] % modulus
                fitting = ((sums % modulus == wanted) == losing).all(axis=1)
                for row in np.flatnonzero(fitting).tolist():
                    residue = binary(total(row), "%", modulus)
                    yield terms.losing_if(compare(residue, "==", int(wanted[row, 0])))

    return next((term for term in guesses() if (evaluate(term, *places) == cells).all()), None)
