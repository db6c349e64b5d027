"""Families that lead to one heap, as ranges, for a law that can search a range."""

from __future__ import annotations

from collections.abc import Iterator

from grundy.core import moves
from grundy.core.errors import Infeasible
from grundy.core.valuation import Valuation
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import RELATIONS
from grundy.ir.logic import Family
from grundy.ir.nodes import Binary, Compare, Condition, Constant, Number, Variable
from grundy.ir.terms import N, difference, linear
from grundy.planning.moves.kinds import Kind, Numbers, fixed, points_of

_MOST_SPANS = 1000
_SPARE_BITS = 256
_NOT_A_LINE = "the moves are not ranges of heaps"


class Lines:
    """The moves of one kind from a heap. Its methods raise Infeasible unless they are ranges."""

    def __init__(self, kind: Kind, values: Valuation) -> None:
        self.kind, self.values, self.moves = kind, values, kind.claim.moves

    def solutions(self, place: Numbers, target: int) -> Iterator[Numbers]:
        for step in moves.moves_to(self.spans(place), target, self.values):
            (heap,) = step.parts
            yield heap, *self.label(place, heap)

    def count(self, place: Numbers, target: int) -> int:
        return moves.count_moves_to(self.spans(place), target, self.values)

    def spans(self, place: Numbers) -> list[range]:
        kind = self.kind
        # Two families could reach one heap under labels that may or may not differ.
        if len(place) > 1 or len(kind.parts) != 1 or (kind.label and kind.families[1:]):
            raise Infeasible(_NOT_A_LINE)
        far, spans = 1 << place[0].bit_length() + _SPARE_BITS, []
        for family in kind.families:
            x, slope, start = self.line(family, place)
            whole = range(-far, far) if family.bound else range(1)
            for span in _where(self.at(family.guard, place), x, [whole]):
                if max(-span[0], span[-1]) > far // 2 or (kind.label and span[1:] and not slope):
                    raise Infeasible(_NOT_A_LINE)
                first, last = sorted(start + slope * k for k in (span[0], span[-1]))
                spans.append(range(first, last + 1, abs(slope) * span.step or 1))
        return sorted(spans, key=lambda span: span.start)

    def line(self, family: Family, place: Numbers) -> tuple[Variable, int, int]:
        """The family's variable, with the slope and the start of the heap that it leaves."""
        if family.bound[1:] or (self.kind.label and not family.bound):
            raise Infeasible(_NOT_A_LINE)
        x = Variable(family.bound[0] if family.bound else "")
        return x, *_slope(self.at(points_of(family)[0][0], place), x)

    def label(self, place: Numbers, heap: int) -> Iterator[int]:
        family = self.kind.families[0]
        for term in family.label or ():
            x, slope, start = self.line(family, place)
            if not slope:
                raise Infeasible(_NOT_A_LINE)
            number = fixed(
                self.at(term, place), {x.name: (heap - start) // slope}, self.moves.arrays
            )
            if not isinstance(number, Constant):
                raise Infeasible(_NOT_A_LINE)
            yield number.value

    def at(self, node: N, place: Numbers) -> N:
        return fixed(node, dict(zip(self.moves.coordinates, place, strict=True)), self.moves.arrays)


def _slope(term: Number, x: Variable) -> tuple[int, int]:
    weights, constant = linear(term)
    if weights.keys() - {x}:
        raise Infeasible(_NOT_A_LINE)
    return weights.get(x, 0), constant


def _where(condition: Condition, x: Variable, spans: list[range]) -> list[range]:
    """The parts of some ascending ranges that meet a condition. They may overlap."""
    match condition:
        case ir.And(operands):
            for operand in operands:
                spans = _where(operand, x, spans)
        case ir.Or(operands):
            spans = [span for operand in operands for span in _where(operand, x, spans)]
        case Compare(relation, Binary("%", term, Constant(modulus)), Constant(residue)):
            slope, start = _slope(term, x)
            if not 0 < modulus <= _MOST_SPANS:
                raise Infeasible(_NOT_A_LINE)
            classes = (span[first::modulus] for span in spans for first in range(modulus))
            holds = RELATIONS[relation]
            spans = [c for c in classes if c and holds((slope * c[0] + start) % modulus, residue)]
        case Compare(relation, left, right):
            slope, start = _slope(difference(left, right).term(), x)
            # The truth is the same all through each of three pieces, cut around the root.
            root = -start // (slope or 1)
            cuts = ((span, max(0, (root - span.start) // span.step)) for span in spans)
            pieces = (p for s, i in cuts for p in (s[:i], s[i : i + 1], s[i + 1 :]))
            spans = [p for p in pieces if p and RELATIONS[relation](slope * p[0] + start, 0)]
        case _:
            raise Infeasible(_NOT_A_LINE)
    if len(spans) > _MOST_SPANS:
        raise Infeasible(_NOT_A_LINE)
    return spans
