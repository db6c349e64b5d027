"""Fit a law with parameters to a rule's small instances, and test it on others.

The values of the parameters fall into regimes, by their order and their residues. In each, the laws
of a few instances are merged into one term, which must then give whole tables that it has not seen.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, pairwise, permutations, product
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.core.values import Quantity
from grundy.ir.arithmetic import ONE
from grundy.ir.law_terms import all_of, binary, compare, default_names
from grundy.ir.nodes import And, Compare, Condition, Constant, Input, Number, Relation, walk
from grundy.laws.constants import Point
from grundy.laws.parametric import Branch, ParametricLaw, Unlike, generalised, holds
from grundy.laws.sketches import Sketch
from grundy.planning.instances import Instances, Sketcher

MOST_PARAMETERS = 3
# The least values that a law is fitted to, in the order in which they are tried.
_STARTS = (3, 12, 1, 30)
_LARGEST_MODULUS = 12
# Beyond this, a law that fits only larger values may owe its form to their tables being short.
_LATEST_START = 4


class Regime(NamedTuple):
    """Parameters that ascend in `order`, and have these residues."""

    order: tuple[int, ...]
    modulus: int
    residues: Point

    def holds(self, point: Point, ties: bool = False) -> bool:
        gaps = (point[j] - point[i] for i, j in pairwise(self.order))
        return tuple(x % self.modulus for x in point) == self.residues and all(
            gap > -ties for gap in gaps
        )

    def points(self, least: int, spread: int) -> Iterator[Point]:
        """One parameter takes its values in order. Several are scattered over `spread` values."""
        if len(self.order) == 1:
            return filter(self.holds, ((x,) for x in range(least, least + spread)))
        chance, values = random.Random(least), range(least, least + spread)
        drawn = (tuple(chance.choice(values) for _ in self.order) for _ in range(2000))
        return filter(self.holds, dict.fromkeys(drawn))

    def guard(self, inputs: Sequence[Input], least: int, ties: bool) -> Condition:
        ascending, step = [inputs[i] for i in self.order], list[Relation](["<", "<="])[ties]
        chain = [compare(x, step, y) for x, y in pairwise(ascending)]
        first = compare(least, "<=", ascending[0]) if chain else compare(inputs[0], ">=", least)
        classes = zip(inputs, self.residues, strict=True) if self.modulus > 1 else ()
        return all_of(
            [first, *chain, *(compare(binary(x, "%", self.modulus), "==", r) for x, r in classes)]
        )


class Fitted(NamedTuple):
    law: ParametricLaw
    # For each branch, the instances whose tables it gives, from those that it was fitted to on.
    samples: tuple[tuple[Point, ...], ...]

    @property
    def tested(self) -> str:
        top = max(max(map(max, samples)) for samples in self.samples)
        return f"values of {' and '.join(x.name for x in self.law.inputs)} up to {top}"

    def surprises(self, instances: Instances, points: Sequence[Point]) -> Iterator[Point]:
        """In each branch, the first point at which the rule does what it did in no sample."""
        for branch, samples in zip(self.law.branches, self.samples, strict=True):
            inside = (p for p in points if holds(branch.guard, instances.inputs, p))
            yield from islice(instances.terms.surprises(samples, inside), 1)

    def doubt(self, instances: Instances, points: Sequence[Point]) -> str | None:
        """Why the law may not be conjectured at some values, whatever its tables say."""
        if not instances.is_readable or any(self.surprises(instances, points)):
            return "the rule may act differently at larger ones"
        for guard, _, term in self.law.branches:
            # Tables that all look alike may only be too short to show what the parameters do.
            bounds = guard.operands if isinstance(guard, And) else (guard,)
            late = any(
                isinstance(b, Compare) and b.relation == ">=" and b.right != ONE for b in bounds
            )
            if late and len(bounds) == 1 and not any(isinstance(x, Input) for x in walk(term)):
                return "the tables may be too short to show what the parameters do"
        return None


_Found = dict[Branch, tuple[Point, ...]]


class Fitter:
    def __init__(self, instances: Instances, of: Quantity) -> None:
        self.instances, self.of, self.inputs = instances, of, instances.inputs
        self.names = instances.rule.space.names or default_names(instances.coordinates)

    def around(self, point: Point) -> Fitted | None:
        """The law of a regime that holds a point. Raises `Infeasible` if the work runs out."""
        order = tuple(sorted(range(len(point)), key=point.__getitem__))
        for sketcher, modulus in self._methods():
            regime = Regime(order, modulus, tuple(x % modulus for x in point))
            found = self._in_regime(regime, sketcher, exceptions=False)
            if found and (fitted := self._fitted(found)).law.instance(point):
                return fitted
        return None

    def everywhere(self) -> Fitted | None:
        """A law for as many values as one can be found for."""
        found: _Found = {}
        for order in permutations(range(len(self.inputs))):
            best: _Found = {}
            covered = 0.0
            with suppress(Infeasible):
                for sketcher, modulus in self._methods():
                    classes = list(product(range(modulus), repeat=len(order)))
                    parts = [self._in_regime(Regime(order, modulus, r), sketcher) for r in classes]
                    if (share := sum(map(bool, parts)) / len(parts)) > covered:
                        covered, best = share, {b: s for part in parts for b, s in part.items()}
                    if covered == 1:
                        break
            found |= best
        # Where nothing can be taken, as from 5 to 3, there is no game to speak of.
        played = {b: s for b, s in found.items() if not isinstance(b.term, Constant)}
        return self._fitted(played if played and self.inputs[1:] else found) if found else None

    def _fitted(self, found: _Found) -> Fitted:
        return Fitted(self._law(*found), tuple(found.values()))

    def _law(self, *branches: Branch) -> ParametricLaw:
        return ParametricLaw(self.inputs, self.names, self.of, branches)

    def _methods(self) -> Iterator[tuple[Sketcher | None, int]]:
        """None stands for any sketcher."""
        *cheap, _ = self.instances.sketchers
        largest = _LARGEST_MODULUS if len(self.inputs) == self.instances.coordinates == 1 else 2
        for modulus in range(1, largest + 1):
            yield from ((sketcher, modulus) for sketcher in cheap)
            if modulus == 2:
                yield from ((None, 1), (None, 2))

    def _in_regime(
        self, regime: Regime, sketcher: Sketcher | None, exceptions: bool = True
    ) -> _Found:
        count = 2 + 2 * len(self.inputs) + 2 * (len(self.inputs) > 1)
        for chosen in [sketcher] if sketcher else self.instances.sketchers:
            for start in _STARTS[: 2 if chosen == self.instances.found else None]:
                drawn = islice(regime.points(start, 5 * regime.modulus + 4 * count - 16), count + 1)
                # One is always left to test the law on.
                points = list(filter(self.instances.is_small, drawn))[:-1]
                branch = self._merged(points, chosen) if len(points) >= count - 1 else None
                if branch and (found := self._tested(branch, regime, points, exceptions)):
                    return found
        return {}

    def _merged(self, points: list[Point], sketcher: Sketcher) -> Branch | None:
        samples: list[Sketch] = []
        for point in points:
            sketch = self.instances.sketch(point, self.of, sketcher)
            if sketch is None or (samples and sketch.kind != samples[0].kind):
                return None
            samples.append(sketch)
        try:
            term = generalised([sample.term for sample in samples], self.inputs, points)
        except Unlike:
            return None
        assert isinstance(term, Number)
        return Branch(And(()), samples[0].kind, term)

    def _tested(
        self, branch: Branch, regime: Regime, fitted: list[Point], exceptions: bool
    ) -> _Found:
        """The branch, with the guard that larger and smaller instances bear out."""
        instances, law, start = self.instances, self._law(branch), min(map(min, fitted))

        def follows(point: Point, far: bool = False) -> bool:
            return instances.follows(point, law.instance(point), far)

        larger = [p for p in self._held_out(regime, fitted) if instances.is_small(p)]
        if not larger or not all(map(follows, [*larger, *fitted])):
            return {}
        side = start - 1 if len(self.inputs) == 1 else 9 - 2 * len(self.inputs) + regime.modulus
        grid = product(range(1, side + 1), repeat=len(self.inputs))
        small = [p for p in grid if regime.holds(p, ties=True)]
        small += [p for p in islice(regime.points(1, 24), 12) if min(p) < start and p not in small]
        failed = [p for p in small if instances.is_small(p) and not follows(p)]
        least = max((min(p) + 1 for p in failed if regime.holds(p)), default=1)
        passed = (p for p in [*small, *fitted] if min(p) >= least and p not in failed)
        lowest = min((p for p in passed if min(p) > 1), key=max, default=fitted[0])
        if least > min(start, _LATEST_START + regime.modulus) or not follows(lowest, far=True):
            return {}
        ties = not any(min(p) >= least for p in failed)
        found: _Found = {}
        for point in small if exceptions and len(self.inputs) == 1 else ():
            if point[0] < least and (own := self._own_branch(point)):
                found[own] = (point,)
        guard = regime.guard(self.inputs, least, ties)
        return {branch._replace(guard=guard): (*fitted, *larger)} | found

    def _held_out(self, regime: Regime, fitted: list[Point]) -> list[Point]:
        start, top = min(map(min, fitted)), max(map(max, fitted))
        if len(self.inputs) > 1:
            return [p for p in islice(regime.points(start, 40), 12) if p not in fitted]
        near = 8 if self.instances.coordinates == 1 else 3
        beyond = [next(regime.points(times * top + 1, regime.modulus)) for times in (3, 8)]
        return list(dict.fromkeys([*regime.points(top + 1, near * regime.modulus), *beyond]))

    def _own_branch(self, point: Point) -> Branch | None:
        """The law of one value that the general law does not fit."""
        for sketcher in self.instances.sketchers:
            if sketch := self.instances.sketch(point, self.of, sketcher):
                branch = Branch(compare(self.inputs[0], "==", point[0]), *sketch)
                if self.instances.follows(point, self._law(branch).instance(point), far=True):
                    return branch
        return None
