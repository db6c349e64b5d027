"""Recognise a rule as a subtraction game or a take-and-break code, at every heap.

The parts that a move leaves become its variables. Each way to order them among 0 is a cone, in
which the guard must fold to true or to false. Nothing is sampled.
"""

from __future__ import annotations

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.core.integers import digits
from grundy.engines.codes.code import Code, Digit
from grundy.engines.takes.amounts import Amounts
from grundy.ir.arithmetic import FALSE, TRUE, ZERO
from grundy.ir.expression import Expression
from grundy.ir.facts import Facts, surpluses
from grundy.ir.fixed_takes import MOST_AMOUNTS, fixed_take
from grundy.ir.folding import Arrays, every, fold
from grundy.ir.heap_moves import HEAP, TAKEN, naming, parts_of, spelled_out
from grundy.ir.logic import Family
from grundy.ir.nodes import And, Binary, Compare, Condition, Constant, Number, Or, Variable
from grundy.ir.regularity import where
from grundy.ir.terms import Linear, conjuncts, free_names, linear, substitute

_MOST_PARTS = 3
_MOST_FAMILIES = 4096
_LONGEST_CODE = 1000
_CONE_WORK = 200_000
_AMOUNT_WORK = 3000
# Among more spans than this, one that is shorter than this costs a table more than its amounts.
_FEW_SPANS = 64
# The first amount, and the one after the last. None is no end.
Span = tuple[int, int | None]


class Shape(NamedTuple):
    """What a move leaves: some heaps that are not empty, and some that are."""

    heaps: int
    empty: int


class Excluded(NamedTuple):
    """Any amount may be taken but these."""

    amounts: Amounts


class Recognised(NamedTuple):
    """A game with the same options once empty heaps are left out. Those have no move."""

    game: Amounts | Excluded | Code
    # The amounts that the rule may take to leave each shape, in every way that the heap allows.
    shapes: dict[Shape, list[Span]]

    def paddings(self, taken: int, heaps: int) -> list[int]:
        """How many empty heaps the rule writes beside these, in each of its ways to do so."""
        return [
            shape.empty
            for shape, spans in self.shapes.items()
            if shape.heaps == heaps and _covers(spans, (taken, taken + 1))
        ]

    @property
    def is_one_to_one(self) -> bool:
        """Whether the rule writes each move of the game in only one way."""
        starts = {start for spans in self.shapes.values() for start, _ in spans}
        return all(len(self.paddings(n, shape.heaps)) <= 1 for n in starts for shape in self.shapes)


def recognise(families: list[Family], arrays: Arrays, allowance: Allowance) -> Recognised | None:
    """The known game that the families of `heap_families` make, if they are found to make one."""
    always: defaultdict[Shape, list[Span]] = defaultdict(list)
    sometimes: list[tuple[Shape, Span]] = []
    waiting, seen = list(families), 0
    try:
        while waiting:
            family, seen = waiting.pop(), seen + 1
            allowance.budget.check()
            if allowance.left <= 0:
                return None
            try:
                moves = list(_moves(family, arrays, allowance))
            except Infeasible:
                if not (moves := _listed_moves(family, arrays, allowance)):
                    waiting += spelled_out(family, _MOST_FAMILIES - seen - len(waiting), arrays)
            for shape, span, certain in moves:
                if certain:
                    always[shape].append(span)
                else:
                    sometimes.append((shape, span))
    except Infeasible:
        return None
    shapes = {shape: _merged(spans) for shape, spans in sorted(always.items())}
    if not all(_covers(shapes.get(shape, []), span) for shape, span in sometimes):
        return None
    game = _game(shapes)
    return None if game is None else Recognised(game, shapes)


def _moves(
    family: Family, arrays: Arrays, allowance: Allowance
) -> Iterator[tuple[Shape, Span, bool]]:
    """Shapes and amounts that the family may give, and whether it gives every such move."""
    parts = parts_of(family)
    if len(parts) > _MOST_PARTS:
        raise Infeasible("a move leaves too many parts")
    taken = linear(HEAP)
    for part in parts:
        taken = taken.plus(linear(part), -1)
    if not family.bound and all(isinstance(part, Constant) for part in parts):
        if any(linear(part).constant < 0 for part in parts):
            raise Infeasible("a heap is negative")
        fixed = Shape(len(parts) - parts.count(ZERO), parts.count(ZERO))
        for start, stop in where(family.guard, HEAP, arrays):
            yield (
                fixed,
                (start + taken.constant, None if stop is None else stop + taken.constant),
                not fixed.heaps,
            )
        return
    variables = [Variable(f"<part {place}>") for place in range(len(parts))]
    if taken.weights:
        family = naming(family, taken.term(), TAKEN)
    named = [TAKEN.name] if taken.weights else []
    for place, variable in enumerate(variables[:-1]):
        family = naming(family, parts_of(family)[place], variable, tuple(named))
        named.append(variable.name)
    if set(family.bound) != set(named) or not parts:
        raise Infeasible("the parts do not determine the move")
    whole = Linear(dict.fromkeys([TAKEN, *variables], 1), 0).term()
    guard: Condition = substitute(And((Compare(">=", HEAP, ZERO), family.guard)), {HEAP: whole})
    guard = fold(_without_floors(fold(guard)))
    own = [part for part in conjuncts(guard) if free_names(part) <= {TAKEN.name}]
    if not taken.weights:
        own.append(Compare("==", TAKEN, Constant(taken.constant)))
    if not Facts().given(own).at_least(TAKEN, 0):
        raise Infeasible("a move may add tokens")
    spans = _merged(list(where(every(own), TAKEN, arrays)))
    if not spans:
        return
    rest = every(part for part in conjuncts(guard) if part not in own)
    least = Constant(spans[0][0])
    if spans == [(least.value, least.value + 1)]:
        rest = substitute(rest, {TAKEN: least})
    facts = Facts().given(
        [Compare(">=", TAKEN, least), *(Compare(">=", v, ZERO) for v in variables)]
    )
    for shape, cone in _cones(variables):
        allowance.spend(_CONE_WORK)
        holds = fold(substitute(rest, cone), facts)
        if holds != FALSE:
            if shape is None:
                raise Infeasible("a heap may be negative")
            yield from ((shape, span, holds == TRUE) for span in spans)


def _listed_moves(
    family: Family, arrays: Arrays, allowance: Allowance
) -> list[tuple[Shape, Span, bool]]:
    """The same for one loop over fixed amounts, such as a long list. For any other, nothing."""
    most = int(min(allowance.left / _AMOUNT_WORK, MOST_AMOUNTS))
    try:
        amounts = fixed_take(family, most, arrays).amounts(most, arrays)
    except Infeasible:
        return []
    allowance.spend(_AMOUNT_WORK * len(amounts))
    spans = _merged([(amount, amount + 1) for amount in amounts])
    return [(shape, span, True) for shape in (Shape(1, 0), Shape(0, 1)) for span in spans]


def _cones(variables: list[Variable]) -> Iterator[tuple[Shape | None, dict[Variable, Number]]]:
    """The parts in each order, in terms of natural gaps. The shape is None if one is negative."""
    count = len(variables)
    for order in permutations(variables):
        for below in range(count + 1):
            for empty in range(count - below + 1):
                falling, rising = order[:below], order[below + empty :]
                values = [*_chain(falling, -1), *[ZERO] * empty, *_chain(rising, 1)]
                shape = None if below else Shape(len(rising), empty)
                yield shape, dict(zip(order, values, strict=True))


def _chain(gaps: tuple[Variable, ...], sign: int) -> list[Number]:
    return [Linear(dict.fromkeys(gaps[: i + 1], sign), sign).term() for i in range(len(gaps))]


def _without_floors(condition: Condition) -> Condition:
    """The same condition, with each inequality on a quotient multiplied out."""
    if isinstance(condition, And | Or):
        return type(condition)(tuple(map(_without_floors, condition.operands)))
    if isinstance(condition, Compare) and condition.relation not in ("==", "!="):
        (form,) = surpluses(condition)
        for atom, weight in form.weights.items():
            match atom:
                case Binary("//", top, Constant(divisor)) if divisor > 0 and abs(weight) == 1:
                    rest = form.plus(linear(atom), -weight).times(divisor)
                    slack = Linear({}, 0 if weight > 0 else divisor - 1)
                    whole = rest.plus(linear(top), weight).plus(slack)
                    return _without_floors(Compare(">=", whole.term(), ZERO))
    return condition


def _merged(spans: list[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, stop in sorted(spans, key=lambda span: span[0]):
        if not merged or ((end := merged[-1][1]) is not None and end < start):
            merged.append((start, stop))
        else:
            merged[-1] = merged[-1][0], None if end is None or stop is None else max(end, stop)
    return merged


def _covers(spans: list[Span], span: Span) -> bool:
    """Whether one of some merged spans holds another."""
    start, stop = span
    if not (place := bisect(spans, start, key=lambda each: each[0])):
        return False
    end = spans[place - 1][1]
    return end is None or (stop is not None and stop <= end)


def _game(shapes: dict[Shape, list[Span]]) -> Amounts | Excluded | Code | None:
    leaving = [
        _merged([span for shape, spans in shapes.items() if shape.heaps == count for span in spans])
        for count in range(_MOST_PARTS + 1)
    ]
    nothing, one, *more = leaving
    if any(spans[0][0] < (count < 2) for count, spans in enumerate(leaving) if spans):
        return None  # play need not end
    if one and nothing == one and not any(more):
        if one[-1][1] is not None:
            return _amounts(one)
        gaps = zip([1, *(stop or 0 for _, stop in one)], (start for start, _ in one), strict=False)
        return Excluded(_amounts([(start, stop) for start, stop in gaps if start < stop]))
    end = max((stop or start for spans in leaving for start, stop in spans), default=0)
    if not 0 < end <= _LONGEST_CODE:
        return None
    *listed, tail = (
        Digit(frozenset(k for k, spans in enumerate(leaving) if _covers(spans, (n, n + 1))))
        for n in range(end + 1)
    )
    return Code(tuple(listed), () if tail.is_zero else (tail,))


def _amounts(spans: list[Span]) -> Amounts:
    ends = [(start, (stop or 0) - 1) for start, stop in spans]
    short = _FEW_SPANS if len(ends) > _FEW_SPANS else 1
    return Amounts(
        constants=tuple(n for a, b in ends if b - a < short for n in range(a, b + 1)),
        spans=tuple(
            (Expression(digits(a)), Expression(digits(b))) for a, b in ends if b - a >= short
        ),
    )
