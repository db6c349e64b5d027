"""First-order formulas about natural numbers, built so that their automata have few tracks."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from math import gcd

from grundy.engines.automata.automaton import Automaton
from grundy.ir.nodes import Node

# A comparison has a state for each number up to its constant, so a larger one gets its own track.
_LARGEST_CONSTANT = 64


class Formula(Node):
    @cached_property
    def free(self) -> tuple[str, ...]:
        """The free variables, in the order of the tracks of the formula's automaton."""
        match self:
            case Linear(names) | Rows(names) | Accepted(names):
                return tuple(sorted(set(names)))
            case Negation(body):
                return body.free
            case Projection(name, body):
                return tuple(other for other in body.free if other != name)
        assert isinstance(self, Conjunction | Disjunction)
        return tuple(sorted({name for part in self.parts for name in part.free}))


class Linear(Formula):
    """The weighted sum equals `bound`, or is at most `bound`."""

    names: tuple[str, ...]
    weights: tuple[int, ...]
    equal: bool
    bound: int


class Rows(Formula):
    names: tuple[str, ...]
    rows: tuple[tuple[int, ...], ...]


class Accepted(Formula):
    """`meaning` says in words which numbers the automaton accepts."""

    names: tuple[str, ...]
    automaton: Automaton
    meaning: str


class Negation(Formula):
    body: Formula


class Conjunction(Formula):
    parts: tuple[Formula, ...]


class Disjunction(Formula):
    parts: tuple[Formula, ...]


class Projection(Formula):
    """Some natural number, as `name`, makes `body` true."""

    name: str
    body: Formula


TRUE, FALSE = Conjunction(()), Disjunction(())


def linear(weights: Mapping[str, int], equal: bool, bound: int) -> Formula:
    """Whether a weighted sum equals `bound`, or is at most that."""
    names = tuple(sorted(name for name in weights if weights[name]))
    common = gcd(*weights.values()) or 1
    if equal and bound % common:
        return FALSE
    scaled, bound = tuple(weights[name] // common for name in names), bound // common
    if bound < 0 and all(weight > 0 for weight in scaled):
        return FALSE
    if bound >= 0 and all(weight < 0 for weight in scaled):
        if not equal or bound:
            return FALSE if equal else TRUE
        if not names:
            return TRUE
    if abs(bound) > _LARGEST_CONSTANT:
        constant = max(names) + "'"
        moved = dict(zip(names, scaled, strict=True)) | {constant: -1 if bound > 0 else 1}
        return exists([constant], Rows((constant,), ((abs(bound),),)), linear(moved, equal, 0))
    return Linear(names, scaled, equal, bound)


def negation(body: Formula) -> Formula:
    if isinstance(body, Negation):
        return body.body
    return FALSE if body == TRUE else TRUE if body == FALSE else Negation(body)


def conjunction(*parts: Formula) -> Formula:
    flat = dict.fromkeys(p for part in parts for p in _conjuncts(part))
    if FALSE in flat:
        return FALSE
    ordered = sorted(flat, key=lambda part: len(part.free))
    return ordered[0] if len(ordered) == 1 else Conjunction(tuple(ordered))


def disjunction(parts: Iterable[Formula]) -> Formula:
    flat = dict.fromkeys(
        p for part in parts for p in (part.parts if isinstance(part, Disjunction) else [part])
    )
    if TRUE in flat:
        return TRUE
    return next(iter(flat)) if len(flat) == 1 else Disjunction(tuple(flat))


def differ(left: Formula, right: Formula) -> Formula:
    return disjunction([conjunction(left, negation(right)), conjunction(negation(left), right)])


def exists(names: Iterable[str], *parts: Formula) -> Formula:
    """Whether some numbers make all the parts true. Each is quantified as early as it can be."""
    body = conjunction(*parts)
    left = [name for name in dict.fromkeys(names) if name in body.free]
    if not left:
        return body
    if isinstance(body, Disjunction):
        return disjunction(exists(left, part) for part in body.parts)
    conjuncts = _conjuncts(body)
    uses = {name: conjunction(*(c for c in conjuncts if name in c.free)) for name in left}
    name = min(left, key=lambda name: len(uses[name].free))
    return exists(left, Projection(name, uses[name]), *(c for c in conjuncts if name not in c.free))


def _conjuncts(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Conjunction) else (formula,)
