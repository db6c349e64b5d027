"""Fit a constant of a law as a function of the rule's parameters."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations, combinations_with_replacement, permutations
from math import lcm

import numpy as np

from grundy.ir import arithmetic
from grundy.ir.law_terms import binary, plus
from grundy.ir.nodes import Binary, Compare, Constant, Input, Node, Number, Unary
from grundy.ir.terms import N, rebuilt

# A value for each parameter.
Point = tuple[int, ...]

_BASES = (2, 3, 4, 5, 10, 16)
_LARGEST_DIVISOR = 12
_LARGEST_WEIGHT = 1000


def put_in(node: N, inputs: Sequence[Input], point: Point) -> N:
    """A term with numbers for its inputs, and with what then has only one value worked out."""
    values: dict[Node, Node] = dict(zip(inputs, map(Constant, point), strict=True))

    def folded(part: Node) -> Node:
        match part := values.get(part) or rebuilt(part, folded):
            case Binary(symbol, left, right):
                return arithmetic.binary(symbol, left, right)
            case Unary(operator, operand):
                return arithmetic.unary(operator, operand)
            case Compare(relation, left, right):
                return arithmetic.compare(relation, left, right)
        return part

    return folded(node)  # type: ignore[return-value]


def value_at(term: Number, inputs: Sequence[Input], point: Point) -> int | None:
    """None where the term fails, or has thousands of digits."""
    found = put_in(term, inputs, point)
    return found.value if isinstance(found, Constant) else None


def fit_constant(
    values: Sequence[int], inputs: Sequence[Input], points: Sequence[Point]
) -> Number | None:
    """The simplest term that has the values at the points, with at least one point to spare."""
    if len(set(values)) == 1:
        return Constant(values[0])
    columns = {}
    for atom in _atoms(inputs):
        column = [value_at(atom, inputs, point) for point in points]
        if len(set(column)) > 1 and all(x is not None and abs(x) < 1 << 40 for x in column):
            columns[atom] = [x or 0 for x in column]
    linear: list[Number] = [x for x in inputs if x in columns]
    choices = [chosen for size in (1, 2, 3) for chosen in combinations(linear, size)]
    others = [atom for atom in columns if atom not in linear]
    choices += [(atom, *rest) for rest in ((), *choices) for atom in others]
    for chosen in choices:
        if len(chosen) + 1 < len(points) and (
            term := _combination({atom: columns[atom] for atom in chosen}, values)
        ):
            return term
    return None


def _atoms(inputs: Sequence[Input]) -> Iterator[Number]:
    yield from inputs
    for x, y in combinations_with_replacement(inputs, 2):
        yield binary(x, "**", 2) if x == y else binary(x, "*", y)
    for x in inputs:
        yield from (binary(base, "**", x) for base in _BASES)
        yield from (binary(plus(x, lead), "//", d) for d in (2, 3, 4) for lead in range(d))
    for x, y in permutations(inputs, 2):
        yield from (binary(x, "//", y), binary(x, "%", y), binary(y, "*", binary(x, "//", y)))


def _combination(columns: dict[Number, list[int]], values: Sequence[int]) -> Number | None:
    """Weights are found in floating point, and checked exactly."""
    rows = [(*row, 1) for row in zip(*columns.values(), strict=True)]
    solution = np.linalg.lstsq(np.array(rows, float), np.array(values, float))[0]
    if np.abs(solution).max() > _LARGEST_WEIGHT:
        return None
    fractions = [Fraction(x).limit_denominator(_LARGEST_DIVISOR) for x in solution.tolist()]
    divisor = lcm(*(x.denominator for x in fractions))
    weights = [int(x * divisor) for x in fractions]
    for row, value in zip(rows, values, strict=True):
        if sum(map(int.__mul__, weights, row)) != divisor * value:
            return None
    terms = (binary(weight, "*", atom) for weight, atom in zip(weights, columns, strict=False))
    return binary(plus(*terms, weights[-1]), "//", divisor)
