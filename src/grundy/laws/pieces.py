"""Linear conditions on a few coordinates: equalities, orderings, sums and residues."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

import numpy as np

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.ir import law_terms as terms
from grundy.ir.law_terms import all_of, any_of, binary, compare, plus
from grundy.ir.nodes import Condition, Number, Relation, Unary, Variable
from grundy.laws.axes import Small, small_axes, within
from grundy.laws.covers import (
    Atom,
    Clause,
    Cover,
    Form,
    Learner,
    Permutation,
    Weights,
    distinct_images,
)
from grundy.laws.guards import union
from grundy.laws.law import Law, coordinates

KIND = "linear conditions"
_MOST_COORDINATES = 6
_LEAST_POSITIONS = 200
_LEAST_RADIUS = 3
_MOST_FITTED = 12_000
_LONGEST_FITTED = 400
_MOST_TESTED = 50_000
_MOST_PIECES = 6
_LARGEST_MODULUS = 48
_BOUNDS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 96)


def find_pieces(cells: Array, of: Quantity) -> Law | None:
    if not 2 <= cells.ndim <= _MOST_COORDINATES:
        return None
    small = {
        axis: state
        for axis, state in small_axes(cells).items()
        if state.beyond != "as the last" or 2 * cells.shape[axis] <= max(cells.shape)
    }
    long = [axis for axis in range(cells.ndim) if axis not in small]
    places = np.array(np.nonzero(cells != NO_POSITION), np.int32)
    if not long or places.shape[1] < _LEAST_POSITIONS:
        return None
    distance = places[long].max(axis=0)
    order = np.argsort(distance, kind="stable")
    places, distance = places[:, order], distance[order]
    fitted = min(len(order) // 4, _MOST_FITTED, int(distance.searchsorted(_LONGEST_FITTED)))
    if not fitted or distance[fitted] <= _LEAST_RADIUS:
        return None
    radius, found = int(distance[fitted - 1]), cells[tuple(places)]
    forms = _forms(cells.ndim, small)
    if (pieces := _pieces(forms, places[:, :fitted], found[:fitted], of)) is None:
        return None
    atoms = list(_atoms(forms, cells, small, radius))
    constant = not any(any(weights) for weights, _ in pieces)
    symmetries = _symmetries(cells, long if constant else [])
    fits = [np.dot(weights, places) + shift == found for weights, shift in pieces]
    early, left = np.arange(len(order)) < fitted, np.ones(len(order), bool)
    names, cases = coordinates(cells.ndim), []
    for index, fit in enumerate(fits[:-1]):
        inside = left & early & ~np.any(fits[index + 1 :], axis=0)
        outside = left & ~fit
        if not inside.any() or not (outside & early).any():
            return None
        learner = Learner(atoms, places[:, inside], places[:, outside & early])
        near = int((2 * distance[inside] <= radius + 1).sum())
        cover = learner.cover(symmetries, near, places[:, outside & ~early][:, :_MOST_TESTED])
        if cover is None or ((taken := cover.holds(places, symmetries)) & outside).any():
            return None
        left &= ~taken
        cases.append(
            (_condition(cover, symmetries, places[:, :fitted], names), _sum(*pieces[index], names))
        )
    if (left & ~fits[-1]).any():
        return None
    term = terms.cases(cases, _sum(*pieces[-1], names))
    if of == "outcomes" and [cell for _, cell in pieces] == [P_CELL, N_CELL]:
        term = terms.losing_if(cases[0][0])
    return Law(KIND, of, within(small, cells.ndim, term), names)


def _forms(count: int, small: dict[int, Small]) -> list[Weights]:
    """Sums and differences of coordinates. One that has stopped mattering stands only alone."""
    settled = [axis for axis, (_, beyond) in small.items() if beyond == "as the last"]
    return [
        weights
        for weights in sorted(product((1, 0, -1), repeat=count), key=np.count_nonzero)
        if (size := np.count_nonzero(weights))
        and next(filter(None, weights)) > 0
        and (size < 4 or sum(weights) in (0, count))
        and (size == 1 or not any(weights[axis] for axis in settled))
    ]


def _pieces(
    forms: list[Weights], places: Array, cells: Array, of: Quantity
) -> list[tuple[Weights, int]] | None:
    """A few linear terms, one of which gives each cell. The last is for whatever is left."""
    nothing, kinds = (0,) * len(places), np.unique(cells).tolist()
    if of == "outcomes" or len(kinds) <= _MOST_PIECES // 2:
        return [(nothing, kind) for kind in kinds]
    signed = [nothing, *forms, *(tuple(-w for w in form) for form in forms if min(form) < 0)]
    shifts, pieces = cells - np.array(signed) @ places, []
    for _ in range(_MOST_PIECES):
        counts = [(shifts == shift).sum(axis=1) for shift in range(-4, 5)]
        shift, row = map(int, np.unravel_index(np.argmax(counts), (9, len(signed))))
        pieces.append((signed[row], shift - 4))
        if not (shifts := shifts[:, shifts[row] != shift - 4]).size:
            return pieces[::-1]
    return None


def _symmetries(cells: Array, long: list[int]) -> list[Permutation]:
    """The orders of the long axes that leave the table as it is."""
    side = min((cells.shape[axis] for axis in long), default=0)
    cube, corner = (
        cells[tuple(slice(size if axis in long else None) for axis in range(cells.ndim))]
        for size in (side, min(side, 3))
    )
    orders = (
        tuple(dict(zip(long, moved, strict=True)).get(axis, axis) for axis in range(cells.ndim))
        for moved in permutations(long)
    )
    return [o for o in orders if all((part == part.transpose(o)).all() for part in (corner, cube))]


def _atoms(
    forms: list[Weights], cells: Array, small: dict[int, Small], radius: int
) -> Iterator[Atom]:
    long = [axis for axis in range(cells.ndim) if axis not in small]
    seen = cells[tuple(slice(radius + 1 if a in long else None) for a in range(cells.ndim))]
    slopes = _slopes(seen, long)
    moduli = sorted({*range(2, 9 if small else 5), *_periods(seen, long)})
    for weights in forms + slopes:
        form, size = Form(weights), np.count_nonzero(weights)
        state = small.get(weights.index(1)) if size == 1 else None
        reach = radius // 2 + 1 if size <= 2 else min(radius // 4, 6)
        bounds = range(state.extent) if state else [n for n in _BOUNDS if n <= reach]
        if min(weights) < 0:
            bounds = sorted({*bounds, *(-n for n in bounds)})
        for n in bounds:
            yield from (
                Atom(form, n),
                Atom(form, None, n),
                Atom(form, n + 1),
                Atom(form, None, n - 1),
            )
            if abs(n) <= 2 and size <= 2:
                yield Atom(form, barred=(n,))
        exact = bounds if state or size > 2 else range(-reach * (min(weights) < 0), reach + 1)
        yield from (Atom(form, n, n) for n in exact if abs(n) <= _LARGEST_MODULUS)
        if (state and state.beyond == "as the last") or weights in slopes:
            continue
        if size <= 2 or cells.ndim == 3 or min(weights) == 1:
            for modulus in (m for m in moduli if 2 * m <= radius + 1):
                for r in range(modulus):
                    others = tuple(n for n in range(modulus) if n != r)
                    yield Atom(Form(weights, modulus), barred=others)


def _periods(cells: Array, long: list[int]) -> set[int]:
    """The least lag at which the far cells best repeat, along each axis and diagonal."""
    far = cells[tuple(slice(n // 3 * (a in long), None) for a, n in enumerate(cells.shape))]
    edges = [
        cells[
            tuple(slice(n // 3, None) if a == axis else slice(8) for a, n in enumerate(cells.shape))
        ]
        for axis in long
    ]
    ways = [(far, way) for size in (1, 2) for way in combinations(long, size)]
    found = set()
    for part, way in ways + [(edge, (axis,)) for edge, axis in zip(edges, long, strict=True)]:
        errors = {}
        for lag in range(1, min(_LARGEST_MODULUS, part.shape[way[0]] * 2 // 3) + 1):
            earlier, later = (
                part[tuple(cut if axis in way else slice(None) for axis in range(part.ndim))]
                for cut in (slice(-lag), slice(lag, None))
            )
            both = (earlier != NO_POSITION) & (later != NO_POSITION)
            errors[lag] = ((earlier != later) & both).sum() / (both.sum() + 1)
            if not errors[lag]:
                break
        if errors and 4 * min(errors.values()) <= errors[1]:
            found.add(min(errors, key=errors.__getitem__))
    return found - {1}


def _slopes(cells: Array, long: list[int]) -> list[Weights]:
    """Forms such as 4a - b, for the directions in which scarce cells of 0 run on."""
    if len(long) != 2 or (points := np.argwhere(cells == P_CELL)[:, long]).size > cells.size // 2:
        return []
    points = points[np.argsort(points.max(axis=1), kind="stable")][-120:]
    steps = (points[:, None] - points).reshape(-1, 2)
    steps = steps[(steps > 0).all(axis=1)]
    votes = Counter(map(tuple, (steps // np.gcd(*steps.T)[:, None]).tolist()))
    return [
        tuple({long[0]: rise, long[1]: -run}.get(axis, 0) for axis in range(cells.ndim))
        for (run, rise), _ in votes.most_common(3)
        if run != rise
    ]


def _sum(weights: Sequence[int], shift: int, names: Sequence[Variable]) -> Number:
    return plus(*(binary(w, "*", x) for w, x in zip(weights, names, strict=True)), shift)


def _condition(
    cover: Cover, symmetries: list[Permutation], places: Array, names: Sequence[Variable]
) -> Condition:
    clauses = [
        _clause(clause, [names[axis] for axis in order])
        for clause in cover.clauses
        for order in distinct_images(clause, symmetries, places)
    ]
    points = (
        all_of(compare(x, "==", n) for x, n in zip(names, place, strict=True))
        for place in cover.listed
    )
    return any_of([*clauses, union(points)])


def _clause(clause: Clause, names: Sequence[Variable]) -> Condition:
    def place(atom: Atom) -> tuple[object, ...]:
        weights, modulus = atom.form
        exact = atom.low is not None and atom.low == atom.high
        return bool(modulus), not exact, np.count_nonzero(weights), [not w for w in weights]

    return all_of(_atom(atom, names) for atom in sorted(clause, key=place))


def _atom(atom: Atom, names: Sequence[Variable]) -> Condition:
    (weights, modulus), low, high, barred = atom
    if modulus:
        residue = binary(_sum(weights, 0, names), "%", modulus)
        if len(barred) == 1 and modulus > 2:
            return compare(residue, "!=", barred[0])
        return terms.one_of(residue, (r for r in range(modulus) if r not in barred))

    def related(relation: Relation, constant: int) -> Condition:
        """With what is added on the left, and what is taken on the right."""
        if min(weights) < 0 and (relation, constant) in ((">=", 1), ("<=", -1)):
            relation, constant = ">" if constant > 0 else "<", 0
        left, right = ([max(sign * w, 0) for w in weights] for sign in (1, -1))
        if constant < 0 and relation in ("==", "!="):
            return compare(_sum(right, 0, names), relation, _sum(left, -constant, names))
        return compare(
            _sum(left, max(-constant, 0), names), relation, _sum(right, max(constant, 0), names)
        )

    if barred:
        return related("!=", barred[0])
    if low is None or high is None:
        return related(">=", low) if low is not None else related("<=", high or 0)
    if high == 0 and min(weights) >= 0:
        return all_of(compare(x, "==", 0) for w, x in zip(weights, names, strict=True) if w)
    if low == -high != 0:
        return compare(Unary("abs", _sum(weights, 0, names)), "<=", high)
    if low == high:
        return related("==", low)
    if high <= 0:
        weights, low, high = tuple(-w for w in weights), -high, -low
    total = _sum(weights, 0, names)
    if high == low + 1:
        return terms.Among((total,), ((low,), (high,)))
    return all_of([compare(low, "<=", total), compare(total, "<=", high)])
