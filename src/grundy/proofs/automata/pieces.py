"""A term as pieces on which it is linear in natural numbers, or is a logarithm of one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from grundy.engines.automata import formulas
from grundy.engines.automata.formulas import FALSE, Formula, conjunction, disjunction, exists
from grundy.ir.nodes import Relation

_LARGEST_EXPONENT = 4096


class Irregular(Exception):
    """No automaton is known for a term. The message names what it does."""


class Sum(NamedTuple):
    """A constant, plus multiples of variables that are natural numbers."""

    weights: Mapping[str, int]
    constant: int = 0

    def plus(self, other: Sum | int, factor: int = 1) -> Sum:
        other = other if isinstance(other, Sum) else Sum({}, other)
        weights = dict(self.weights)
        for name, weight in other.weights.items():
            weights[name] = weights.get(name, 0) + factor * weight
        kept = {name: weight for name, weight in weights.items() if weight}
        return Sum(kept, self.constant + factor * other.constant)

    def times(self, factor: int) -> Sum:
        return Sum({}).plus(self, factor)

    def inverted(self) -> Sum:
        """Python's `~`, which swaps the negative numbers with the natural ones."""
        return self.times(-1).plus(-1)


class Log(NamedTuple):
    """`offset` plus the logarithm of a variable that is a power of `base`."""

    base: int
    name: str
    offset: int = 0


Value = Sum | Log


class Piece(NamedTuple):
    """A term has this value where some natural numbers `hidden` meet `guard`.

    The pieces of a term give it one value at each point.
    """

    value: Value
    guard: Formula = formulas.TRUE
    hidden: tuple[str, ...] = ()


def variable(name: str) -> Sum:
    return Sum({name: 1})


def constant(number: int) -> list[Piece]:
    return [Piece(Sum({}, number))]


def fixed(value: Value) -> int | None:
    """The number that a value always is, if there is one."""
    return value.constant if isinstance(value, Sum) and not value.weights else None


def as_sum(value: Value) -> Sum:
    if isinstance(value, Log):
        raise Irregular("an exponent or a count of digits is used in arithmetic")
    return value


def power(base: int, exponent: int) -> int:
    if exponent > _LARGEST_EXPONENT:
        raise Irregular("a power is too large")
    return int(base**exponent)


def related(left: Value | int, relation: Relation, right: Value | int) -> Formula:
    x, y = (Sum({}, side) if isinstance(side, int) else side for side in (left, right))
    if isinstance(x, Log) or isinstance(y, Log):
        x, y = _raised(x, y)
    gap = y.plus(x, -1) if relation in (">", ">=") else x.plus(y, -1)
    strict = relation in ("<", ">")
    holds = formulas.linear(gap.weights, relation in ("==", "!="), -gap.constant - strict)
    return formulas.negation(holds) if relation == "!=" else holds


def _raised(x: Value, y: Value) -> tuple[Sum, Sum]:
    """Two sums in the same order as two values, each a logarithm or a constant."""
    bases = {side.base for side in (x, y) if isinstance(side, Log)}
    if len(bases) > 1 or any(isinstance(side, Sum) and side.weights for side in (x, y)):
        raise Irregular("an exponent or a count of digits is compared with another kind of number")
    (base,) = bases
    (first, up), (second, down) = (
        (variable(side.name), side.offset) if isinstance(side, Log) else (Sum({}, 1), side.constant)
        for side in (x, y)
    )
    least = min(up, down)
    return first.times(power(base, up - least)), second.times(power(base, down - least))


def where(guard: Formula, make: Callable[[], Iterable[Piece]]) -> list[Piece]:
    """Pieces that apply only under a guard. They are not made if it is plainly false."""
    return then([Piece(Sum({}), guard)] if guard != FALSE else [], lambda _: make())


def then(pieces: Iterable[Piece], make: Callable[[Value], Iterable[Piece]]) -> list[Piece]:
    """The pieces of a function of a term."""
    joined = (
        Piece(inner.value, conjunction(outer.guard, inner.guard), outer.hidden + inner.hidden)
        for outer in pieces
        for inner in make(outer.value)
    )
    return [piece for piece in joined if piece.guard != FALSE]


def meets(pieces: Iterable[Piece], test: Callable[[Value], Formula]) -> Formula:
    """Whether a term's value passes a test."""
    return disjunction(exists(hidden, guard, test(value)) for value, guard, hidden in pieces)


def by_sign(x: Sum, make: Callable[[Sum, bool], Iterable[Piece]]) -> list[Piece]:
    """`make(x, False)` where x is natural, and `make(~x, True)` where it is negative."""
    natural = where(related(x, ">=", 0), lambda: make(x, False))
    return natural + where(related(x, "<", 0), lambda: make(x.inverted(), True))
