"""Tell two sets of points apart by a few clauses, each a conjunction of linear conditions.

Each clause is grown around one point that is not yet covered, by a beam search over the conditions
that hold there. Sets of points are rows of bits.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import log2
from typing import NamedTuple

import numpy as np

from grundy.engines.arrays import Array

Weights = tuple[int, ...]
# The new place of each coordinate.
Permutation = tuple[int, ...]

_BEAM = 4
_SEEDS = 3
_GREEDS = (2.0, 1.0)
# No other cover is sought once one costs less than this.
_CHEAP = 9
_MOST_ATOMS = 7
_MOST_CLAUSES = 24
_MOST_LISTED = 40
# A clause must cover more points than this, or they are better listed.
_FEW = 3


class Form(NamedTuple):
    """A weighted sum of the coordinates, or its residue if there is a modulus."""

    weights: Weights
    modulus: int = 0

    def at(self, points: Array) -> Array:
        total = sum(w * points[axis] for axis, w in enumerate(self.weights) if w)
        return np.asarray(total % self.modulus if self.modulus else total)


class Atom(NamedTuple):
    """That a form lies within the bounds that are given, and is none of `barred`."""

    form: Form
    low: int | None = None
    high: int | None = None
    barred: tuple[int, ...] = ()

    def admits(self, values: Array) -> Array:
        holds = np.ones(values.shape, bool) if self.low is None else values >= self.low
        if self.high is not None:
            holds &= values <= self.high
        for value in self.barred:
            holds &= values != value
        return holds

    @property
    def cost(self) -> float:
        weights, modulus = self.form
        numbers = (self.low or 0, self.high or 0, modulus, max(map(abs, weights)) - 1)
        size = 0.12 * log2(1 + max(map(abs, (*numbers, *self.barred))))
        return 0.7 + 0.3 * np.count_nonzero(weights) + size + 0.2 * bool(modulus or self.barred)


Clause = tuple[Atom, ...]
# The atoms picked so far, their cost, and the points inside and outside that meet them.
_Draft = tuple[tuple[int, ...], float, Array, Array]


class Cover(NamedTuple):
    """The union of the clauses and their images, and some points."""

    clauses: list[Clause]
    listed: list[tuple[int, ...]]

    @property
    def cost(self) -> float:
        return sum(map(_cost, self.clauses)) + 0.7 * len(self.listed)

    def holds(self, points: Array, symmetries: Sequence[Permutation]) -> Array:
        found = np.zeros(points.shape[1], bool)
        for clause in self.clauses:
            found |= _in_orbit(clause, points, symmetries)
        for place in self.listed:
            found |= (np.array(place)[:, None] == points).all(axis=0)
        return found


def _meets(clause: Iterable[Atom], points: Array) -> Array:
    holds = np.ones(points.shape[1], bool)
    for atom in clause:
        holds &= atom.admits(atom.form.at(points))
    return holds


def _images(
    clause: Clause, symmetries: Sequence[Permutation]
) -> dict[frozenset[Atom], Permutation]:
    """The distinct clauses that the symmetries make of one, each with a symmetry that does."""
    found: dict[frozenset[Atom], Permutation] = {}
    for order in symmetries:
        found.setdefault(frozenset(_moved(atom, order) for atom in clause), order)
    return found


def distinct_images(
    clause: Clause, symmetries: Sequence[Permutation], points: Array
) -> list[Permutation]:
    """A symmetry for each image of a clause that differs from the others at some of the points."""
    found: dict[bytes, Permutation] = {}
    for image, order in _images(clause, symmetries).items():
        found.setdefault(_meets(image, points).tobytes(), order)
    return list(found.values())


def _moved(atom: Atom, order: Permutation) -> Atom:
    (weights, modulus), low, high, barred = atom
    weights = tuple(weights[order.index(axis)] for axis in range(len(order)))
    if next(filter(None, weights)) > 0:
        return atom._replace(form=Form(weights, modulus))
    form = Form(tuple(-w for w in weights), modulus)
    if modulus:
        return Atom(form, barred=tuple(sorted(-r % modulus for r in barred)))
    return Atom(form, high and -high, low and -low, tuple(-value for value in barred))


def _in_orbit(clause: Clause, points: Array, symmetries: Sequence[Permutation]) -> Array:
    return np.asarray(np.any([_meets(c, points) for c in _images(clause, symmetries)], axis=0))


def _packed(rows: Sequence[Array]) -> Array:
    octets = np.packbits(rows, axis=1)
    return np.pad(octets, ((0, 0), (0, -octets.shape[1] % 8))).view(np.uint64)


def _count(rows: Array) -> Array:
    return np.asarray(np.bitwise_count(rows).sum(axis=-1, dtype=np.int32))


class Learner:
    """`inside` and `outside` have a column for each point, and the later lie further out."""

    def __init__(self, atoms: Sequence[Atom], inside: Array, outside: Array) -> None:
        self.atoms, self.inside, self.outside = atoms, inside, outside
        self.costs = np.array([atom.cost for atom in atoms])
        forms = {atom.form for atom in atoms}
        self.values = {form: (form.at(inside), form.at(outside)) for form in forms}
        self.inner, self.outer = (
            _packed([atom.admits(self.values[atom.form][side]) for atom in atoms])
            for side in (0, 1)
        )

    def cover(self, symmetries: Sequence[Permutation], near: int, test: Array) -> Cover | None:
        """Only the first `near` points may be listed. It fails if it takes in one of `test`."""
        covers = []
        for greed in _GREEDS:
            if (found := self.greedily(greed, symmetries, near, test)) is not None:
                covers.append(found)
                if found.cost < _CHEAP:
                    break
        return min(covers, key=lambda found: found.cost, default=None)

    def greedily(
        self, greed: float, symmetries: Sequence[Permutation], near: int, test: Array
    ) -> Cover | None:
        """Each next clause has the most new points, to the power `greed`, for its cost."""
        wanted = np.ones(self.inside.shape[1], bool)
        chosen: list[tuple[Clause, Array]] = []
        while (left := np.flatnonzero(wanted)).size and len(chosen) < _MOST_CLAUSES:
            if left[-1] < near and len(left) <= _FEW:
                break
            seeds = {int(left[-1 - len(left) * n // (_SEEDS + 1)]) for n in range(_SEEDS)}
            found = (self.widened(c, n) for n in seeds for c in self.around(n, wanted, greed))
            gains = {c: int((_meets(c, self.inside) & wanted).sum()) for c in found}
            best = max(gains, key=lambda c: gains[c] ** greed / _cost(c), default=None)
            if best is None or (gains[best] <= 2 * len(best) and left[-1] < near):
                break
            best = self.simplified(best, wanted)
            covered = _in_orbit(best, self.inside, symmetries)
            if covered.sum() <= _FEW or _meets(best, test).any():
                break
            chosen.append((best, covered))
            wanted &= ~covered
        if wanted.sum() > _MOST_LISTED or wanted[near:].any():
            return None
        # Later clauses may leave an earlier one with little or nothing to say.
        times = np.sum([covered for _, covered in chosen], axis=0)
        clauses = []
        for clause, covered in sorted(chosen, key=lambda pair: pair[1].sum()):
            alone = covered & (times == 1)
            if alone.sum() > len(clause) or alone[near:].any():
                clauses.append(clause)
            else:
                times, wanted = times - covered, wanted | alone
        return Cover(clauses[::-1], sorted(map(tuple, self.inside[:, wanted].T.tolist())))

    def simplified(self, clause: Clause, wanted: Array) -> Clause:
        """With one cheaper atom for any one or two, while it loses none of the points wanted."""
        kept = _meets(clause, self.inside) & wanted
        usable = np.flatnonzero(~(~self.inner & _packed([kept])).any(axis=1))
        outer = self.outer[usable]
        for dropped in (*combinations(clause, 2), *combinations(clause, 1)):
            rest = tuple(atom for atom in clause if atom not in dropped)
            enough = usable[~(outer & _packed([_meets(rest, self.outside)])).any(axis=1)]
            if enough.size:
                atom = self.atoms[enough[np.argmin(self.costs[enough])]]
                simpler = self.widened((*rest, atom), int(np.argmax(kept)))
                if _cost(simpler) < _cost(clause) - 0.01:
                    return self.simplified(simpler, wanted)
        return clause

    def around(self, seed: int, wanted: Array, greed: float) -> Iterator[Clause]:
        """The best clause found that holds at a point inside, and nowhere outside."""
        usable = np.flatnonzero(self.inner.view(np.uint8)[:, seed // 8] >> 7 - seed % 8 & 1)
        inner, outer, costs = self.inner[usable], self.outer[usable], self.costs[usable]
        everything = _packed([np.ones(self.outside.shape[1], bool)])[0]
        prior = log2(1 + self.outside.shape[1] / wanted.sum())
        beam = [(tuple[int, ...](), 0.0, _packed([wanted])[0], everything)]
        best, record = None, 0.0
        for _ in range(_MOST_ATOMS):
            grown: dict[tuple[int, int], tuple[float, _Draft]] = {}
            for picked, cost, ins, outs in beam:
                live = np.flatnonzero(outs)
                hits, misses = _count(inner & ins), _count(outer[:, live] & outs[live])
                scores = hits.astype(float) ** greed / (cost + costs)
                pure = int(np.argmax(np.where(misses, 0, scores)))
                if not misses[pure] and scores[pure] > record:
                    best, record = (*picked, pure), scores[pure]
                gains = hits * (prior - np.log2(1 + misses / hits)) / (cost + costs) ** 0.25
                gains[(misses == 0) | (misses == _count(outs)) | (scores <= record)] = -np.inf
                for n in np.argsort(-gains, kind="stable")[: 2 * _BEAM].tolist():
                    if gains[n] > -np.inf:
                        node = (*picked, n), cost + costs[n], ins & inner[n], outs & outer[n]
                        rival = grown.setdefault((hits[n], misses[n]), (gains[n], node))
                        if gains[n] > rival[0]:
                            grown[hits[n], misses[n]] = gains[n], node
            beam = [node for _, node in sorted(grown.values(), key=lambda g: -g[0])[:_BEAM]]
        if best is not None:
            yield tuple(self.atoms[usable[n]] for n in best)

    def widened(self, clause: Clause, seed: int) -> Clause:
        """With one atom for each form, as wide as the others allow, or none if they do its job."""
        atoms = list(clause)
        for form in dict.fromkeys(atom.form for atom in sorted(clause, key=lambda a: -a.cost)):
            own = [atom for atom in atoms if atom.form == form]
            atoms = [atom for atom in atoms if atom.form != form]
            ins, outs = (
                values[_meets(atoms, points)]
                for values, points in zip(
                    self.values[form], (self.inside, self.outside), strict=True
                )
            )
            if not outs.size:
                continue
            if form.modulus:
                allowed = set(np.flatnonzero(np.bincount(ins))) - set(np.unique(outs))
                atoms.append(Atom(form, barred=tuple(sorted(set(range(form.modulus)) - allowed))))
            elif any(atom.barred for atom in own):
                atoms += own
            else:
                atoms.append(_interval(form, int(self.values[form][0][seed]), ins, outs))
        return tuple(atoms)


def _interval(form: Form, value: int, ins: Array, outs: Array) -> Atom:
    """The values around one that stop short of `outs`, as far as `ins` go."""
    below, above = outs[outs < value], outs[outs > value]
    low = int(ins[ins > below.max()].min()) if below.size else None
    high = int(ins[ins < above.min()].max()) if above.size else None
    if min(form.weights) >= 0 and high == 0:
        low = 0
    return Atom(form, low, high)


def _cost(clause: Clause) -> float:
    return 1e-9 + sum(a._replace(barred=()).cost + 0.2 * bool(a.barred) for a in clause)
