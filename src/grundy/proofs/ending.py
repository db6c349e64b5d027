"""Find a rank that every move lowers, so that play ends. Any prover can do the checking."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations, combinations_with_replacement, count, islice
from typing import NamedTuple

from grundy.ir.law_terms import binary, plus
from grundy.ir.nodes import Constant, Number, walk
from grundy.proofs.claim import Claim, Unproved
from grundy.proofs.obligations import Obligation, Point, descents

# Gives values of the coordinates and of `bound` at which an obligation fails, or None if it holds.
Checker = Callable[[Obligation], Mapping[str, int] | None]
Step = tuple[tuple[int, ...], tuple[int, ...]]

_MOST_WEIGHTINGS = 3000
_MOST_GUESSES = 40


class Measure(NamedTuple):
    """`constant`, plus for each (weight, axes) that multiple of the largest of those axes."""

    terms: tuple[tuple[int, tuple[int, ...]], ...]
    constant: int = 0

    def at(self, position: Sequence[int]) -> int:
        return self.constant + sum(w * max(position[a] for a in axes) for w, axes in self.terms)

    def term(self, position: Point) -> Number:
        def largest(axes: tuple[int, ...]) -> Number:
            return reduce(lambda a, b: binary(a, "max", b), (position[axis] for axis in axes))

        return plus(*(binary(w, "*", largest(axes)) for w, axes in self.terms), self.constant)

    def words(self, names: Sequence[str]) -> str:
        parts = [str(self.constant)] if self.constant else []
        for weight, axes in self.terms:
            listed = ", ".join(names[axis] for axis in axes)
            factor = "" if abs(weight) == 1 else f"{abs(weight)}·"
            parts += [
                "+" if weight > 0 else "-",
                factor + (f"max({listed})" if axes[1:] else listed),
            ]
        return " ".join(parts).removeprefix("+ ")


class Ending(NamedTuple):
    """Measures that fall in lexicographic order, and the obligations that showed it."""

    measures: tuple[Measure, ...]
    obligations: list[Obligation]

    def words(self, names: Sequence[str]) -> str:
        first, *later = (measure.words(names) for measure in self.measures)
        kept = "".join(f", or else keeps that and lowers {text}" for text in later)
        return f"Play ends, since every move lowers {first}{kept}."


def find_ending(claim: Claim, check: Checker) -> Ending | Unproved:
    """Guess a rank that suits the moves seen so far, until `check` finds no move against it."""
    names = claim.moves.coordinates
    steps: list[Step] = []
    measures: tuple[Measure, ...] | None = (Measure(tuple((1, (a,)) for a in range(len(names)))),)
    for _ in range(_MOST_GUESSES):
        if measures is None:
            break
        needed = _descents(claim, measures)
        for obligation in needed:
            if (model := check(obligation)) is not None:
                break
        else:
            return Ending(measures, needed)
        after = obligation.bound[: len(names)]
        steps.append((tuple(model[x] for x in names), tuple(model[x] for x in after)))
        measures = _fit(claim, steps)
    return Unproved("play was not shown to end: no rank falls at every move", obligation.source)


def _descents(claim: Claim, measures: Sequence[Measure]) -> list[Obligation]:
    return descents(claim, lambda position: [measure.term(position) for measure in measures])


def _fit(claim: Claim, steps: list[Step]) -> tuple[Measure, ...] | None:
    """Take in turn the simplest measure that lowers some steps and raises none."""
    chosen: list[Measure] = []
    while steps:
        for measure in _measures(claim):
            if all(measure.at(after) <= measure.at(before) for before, after in steps):
                rest = [s for s in steps if measure.at(s[0]) <= max(measure.at(s[1]), -1)]
                if len(rest) < len(steps):
                    break
        else:
            return None
        chosen.append(measure)
        steps = rest
    return tuple(chosen)


def _measures(claim: Claim) -> Iterator[Measure]:
    axes = tuple(range(len(claim.moves.coordinates)))
    yield Measure(tuple((1, (axis,)) for axis in axes))
    yield from (Measure(((1, (axis,)),)) for axis in axes)
    if axes[1:]:
        yield Measure(((1, axes),))
        # This falls when counters pass from a larger heap to a smaller one.
        yield Measure(tuple((1, pair) for pair in combinations(axes, 2)))
        bags = (bag for size in count(2) for bag in combinations_with_replacement(axes, size))
        for bag in islice(bags, _MOST_WEIGHTINGS):
            yield Measure(tuple((bag.count(axis), (axis,)) for axis in sorted(set(bag))))
    # Play may also climb, towards another coordinate or towards a number in the rule.
    guards = claim.valid, claim.region, *(family.guard for family in claim.moves.families)
    top = max((abs(n.value) for n in walk(guards) if isinstance(n, Constant)), default=0)
    for axis in axes:
        yield Measure(((-1, (axis,)),), top)
        yield from (Measure(((1, (b,)), (-1, (axis,))), top) for b in axes if b != axis)
