"""A rule's moves as conditions on what they leave, so that each move is exactly one solution."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise, permutations
from typing import NamedTuple, Protocol

from grundy.core.cells import UNKNOWN
from grundy.core.options import Step
from grundy.ir import law_terms as terms
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, ZERO
from grundy.ir.folding import Arrays, fold
from grundy.ir.law_terms import all_of, any_of, binary, compare
from grundy.ir.logic import Exists, Family
from grundy.ir.nodes import Condition, Constant, Number, Variable
from grundy.ir.terms import N, conjuncts, difference, free_names, substitute
from grundy.planning.moves.labels import Form, filled, labelled
from grundy.proofs.claim import Claim
from grundy.proofs.obligations import Cell, Point

# No name that comes from Python has an apostrophe.
TARGET = Variable("target'")
UNNAMED = "the labels of the moves could not be worked out"
_MOST_PARTS = 3

Numbers = tuple[int, ...]


class Equation(NamedTuple):
    """A condition on the coordinates, TARGET, and some unknown natural numbers."""

    unknowns: tuple[str, ...]
    condition: Condition


class Method(Protocol):
    """A way to solve equations at a position. It raises Infeasible, perhaps after some answers."""

    def solutions(self, equation: Equation, place: Numbers, target: int) -> Iterator[Numbers]: ...
    def count(self, equation: Equation, place: Numbers, target: int) -> int: ...


class Kind:
    """The families that leave equally many parts, under labels of one form.

    Moves of two kinds are never the same. The unknowns are the coordinates of the parts, which are
    in ascending order, and then the numbers in the label.
    """

    def __init__(self, claim: Claim, families: Sequence[Family], form: Form | None) -> None:
        self.claim, self.families, self.form = claim, families, form
        axes = range(len(claim.moves.coordinates))
        self.wins = isinstance(families[0].option, ir.Win)
        self.parts: list[Point] = [
            tuple(Variable(f"part'{part}.{axis}") for axis in axes)
            for part in range(len(points_of(families[0])))
        ]
        self.label = tuple(Variable(f"label'{i}") for i in range(len(families[0].label or ())))
        self.unknowns = tuple(
            x.name for x in ir.walk((*self.parts, self.label)) if isinstance(x, Variable)
        )

    @cached_property
    def legal(self) -> Condition:
        """That the unknowns are those of a move."""
        ways = []
        for family in self.families:
            for points in permutations(points_of(family)):
                sides = zip((*self.parts, self.label), (*points, family.label or ()), strict=True)
                equal = [compare(x, "==", y) for a, b in sides for x, y in zip(a, b, strict=True)]
                ways.append(some(family.bound, [*equal, *conjuncts(family.guard)]))
        return any_of(dict.fromkeys(ways))

    @cached_property
    def equation(self) -> Equation:
        """That the unknowns are those of a move that wins at once, or by the law leaves TARGET."""
        cells: list[Number] = list(map(Cell, self.parts))
        total = terms.fold("^", cells) if cells else Constant(self.claim.ended)
        valued = [compare(cell, ">=", 0) for cell in cells if cells[1:]]
        worth = [] if self.wins else [*valued, compare(total, "==", TARGET)]
        ordered = (_in_order(*pair) for pair in pairwise(self.parts))
        return Equation(self.unknowns, all_of([self.legal, *ordered, *worth]))

    def may_be_legal(self, place: Numbers, solution: Numbers) -> bool:
        """False where plain arithmetic shows that no family's guard allows the move."""
        names = (*self.claim.moves.coordinates, *self.unknowns)
        values, arrays = dict(zip(names, (*place, *solution), strict=True)), self.claim.moves.arrays
        for way in self.legal.operands if isinstance(self.legal, ir.Or) else [self.legal]:
            if isinstance(left := fixed(way, values, arrays), Exists):
                left = fold(some(left.names, conjuncts(left.body)), arrays=arrays)
            if left != FALSE:
                return True
        return False

    def step(self, solution: Numbers) -> Step:
        numbers = iter(solution)
        points = [tuple(islice(numbers, len(part))) for part in self.parts]
        label = None if self.form is None else filled(self.form, numbers)
        return Step(tuple(p if p[1:] else p[0] for p in points), label, self.wins)


def sorted_into_kinds(
    claim: Claim, with_labels: bool
) -> tuple[list[Kind], list[tuple[str, Condition]]]:
    """The kinds, and each reason why they may miss a move, with the condition for it to apply."""
    groups: dict[tuple[type, int, Form | None], list[Family]] = {}
    gaps: list[tuple[str, Condition]] = []
    may_be_silent = terms.SILENT in ir.walk(claim.law)
    for family in claim.moves.families:
        bound, guard = family.bound, conjuncts(family.guard)
        if why := _unsolvable(claim, family):
            gaps.append((why, some(bound, guard)))
            continue
        named = labelled(family) if with_labels and family.label is not None else None
        form, numbers = named or (None, ())
        if family.label is not None and named is None:
            gaps.append((UNNAMED, some(bound, guard)))
        for number in numbers:
            negative = some(bound, [*guard, compare(number, "<", 0)])
            gaps.append(("a label has a negative number in it", negative))
        for point in points_of(family) if may_be_silent else ():
            silent = some(bound, [*guard, compare(Cell(point), "==", UNKNOWN)])
            gaps.append(("the law says nothing of some of the options", silent))
        key = type(family.option), len(points_of(family)), form
        groups.setdefault(key, []).append(family._replace(label=numbers))
    keys = sorted(groups, key=lambda key: (key[0] is not ir.Win, key[1]))
    return [Kind(claim, groups[key], key[2]) for key in keys], gaps


def points_of(family: Family) -> list[Point]:
    parts = family.option.parts if isinstance(family.option, ir.Parts) else ()
    return [part.coordinates for part in parts if isinstance(part, ir.Position)]


def fixed(node: N, values: Mapping[str, int], arrays: Arrays) -> N:
    """A term with numbers for some of its variables, worked out as far as that allows."""
    return fold(substitute(node, {x: Constant(n) for x, n in values.items()}), arrays=arrays)


def some(bound: Sequence[str], conditions: Sequence[Condition]) -> Condition:
    """That some integers meet the conditions. Each that a linear equation gives is replaced."""
    for place, condition in enumerate(conditions):
        if isinstance(condition, ir.Compare) and condition.relation == "==":
            gap = difference(condition.left, condition.right)
            for name in bound:
                weight = gap.weights.get(Variable(name), 0)
                rest = gap.plus(difference(Variable(name), ZERO), -weight)
                if weight and name not in free_names(tuple(rest.weights)):
                    value = binary(rest.times(-1 if weight > 0 else 1).term(), "//", abs(weight))
                    kept = (c for i, c in enumerate(conditions) if i != place or abs(weight) > 1)
                    left = [substitute(c, {name: value}) for c in kept]
                    return some([other for other in bound if other != name], left)
    return Exists(tuple(bound), all_of(conditions)) if bound else all_of(conditions)


def _unsolvable(claim: Claim, family: Family) -> str | None:
    parts = family.option.parts if isinstance(family.option, ir.Parts) else ()
    if len(parts) > _MOST_PARTS or len(points_of(family)) < len(parts):
        return "a move leaves too many parts to solve for"
    if parts[1:] and (claim.ended or claim.of == "outcomes"):
        return "a move splits, and the law does not tell who wins a sum"
    return None


def _in_order(first: Point, second: Point) -> Condition:
    ordered: Condition = compare(first[-1], "<=", second[-1])
    for x, y in zip(first[-2::-1], second[-2::-1], strict=True):
        ordered = any_of([compare(x, "<", y), all_of([compare(x, "==", y), ordered])])
    return ordered
