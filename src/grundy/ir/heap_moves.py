"""The families of a rule of one heap, as the intervals of heaps that a move may leave."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, reduce
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.ir import nodes as ir
from grundy.ir.arithmetic import FALSE, TRUE, ZERO
from grundy.ir.evaluation import function_of
from grundy.ir.facts import Facts, surpluses
from grundy.ir.folding import Arrays, every, fold
from grundy.ir.logic import Family, Moves
from grundy.ir.nodes import Binary, Compare, Condition, Constant, Number, Variable
from grundy.ir.regularity import where
from grundy.ir.terms import Linear, conjuncts, difference, free_names, linear, substitute

# No rule has these names: the heap, what a move leaves of it, and what it takes.
HEAP, LEFT, TAKEN = Variable("<heap>"), Variable("<left>"), Variable("<taken>")
NATURAL = Facts().given([Compare(">=", HEAP, ZERO)])


def heap_families(moves: Moves, valid: Condition) -> list[Family]:
    """The families in terms of HEAP. Raises Infeasible unless every heap exists and none raises."""
    if len(moves.coordinates) != 1:
        raise Infeasible("a position is not one heap")
    renaming: dict[str, Number] = {moves.coordinates[0]: HEAP}
    for trouble in ir.Not(valid), *(hazard.guard for hazard in moves.hazards):
        if not never(substitute(trouble, renaming), moves.arrays):
            raise Infeasible("the rule may fail, or a heap may not be a position")
    return [_changed(family, renaming, family.bound, moves.arrays) for family in moves.families]


def never(condition: Condition, arrays: Arrays) -> bool:
    """Whether a condition is known to hold at no heap."""
    parts = conjuncts(fold(condition, NATURAL))
    for kept in parts, [part for part in parts if _is_plain(part)]:
        try:
            return next(where(every(kept), HEAP, arrays), None) is None
        except Infeasible:
            continue
    return False


def _is_plain(condition: Condition) -> bool:
    return isinstance(condition, Compare) and set(
        difference(condition.left, condition.right).weights
    ) <= {HEAP}


def _changed(
    family: Family, mapping: dict[str, Number], bound: tuple[str, ...], arrays: Arrays
) -> Family:
    guard, option = (substitute(node, mapping) for node in (family.guard, family.option))
    assert isinstance(guard, Condition) and isinstance(option, ir.Option)
    return family._replace(
        bound=bound, guard=fold(guard, NATURAL, arrays), option=fold(option, NATURAL, arrays)
    )


def parts_of(family: Family) -> list[Number]:
    """The heaps that a move leaves. Raises Infeasible unless there is a fixed number of them."""
    parts = family.option.parts if isinstance(family.option, ir.Parts) else [family.option]
    if not all(isinstance(part, ir.Position) for part in parts):
        raise Infeasible("a move does not leave a fixed number of heaps")
    return [part.coordinates[0] for part in parts if isinstance(part, ir.Position)]


def isolated(form: Linear, variable: Number) -> tuple[int, Linear] | None:
    """The weight of a variable and the rest of a form, if the variable is in no other atom."""
    weight = form.weights.get(variable, 0)
    rest = form.plus(Linear({variable: weight}, 0), -1)
    return None if free_names(variable) & free_names(tuple(rest.weights)) else (weight, rest)


def naming(family: Family, term: Number, new: Variable, keep: tuple[str, ...] = ()) -> Family:
    """The same moves, with `new` = `term` bound in place of a variable that is not in `keep`."""
    for name in family.bound:
        weight, rest = isolated(linear(term), Variable(name)) or (0, Linear({}, 0))
        if abs(weight) == 1 and name not in keep:
            old = linear(new).plus(rest, -1).times(weight).term()
            bound = tuple(new.name if other == name else other for other in family.bound)
            return _changed(family, {name: old}, bound, {})
    raise Infeasible("a move is not linear in its loop")


def spelled_out(family: Family, most: int, arrays: Arrays) -> list[Family]:
    """A family for each value of one bound variable, or of the amount, if that has few."""
    known = Facts().given([family.guard])
    for name in family.bound:
        low, high = known.bounds(Variable(name))
        if low is not None and high is not None and high - low < most:
            rest = tuple(other for other in family.bound if other != name)
            each = (
                _changed(family, {name: Constant(i)}, rest, arrays) for i in range(low, high + 1)
            )
            return [one for one in each if one.guard != FALSE]
    if TAKEN.name in family.bound:
        raise Infeasible("a loop is too long to spell out")
    taken = reduce(
        lambda rest, part: Binary("-", rest, part), parts_of(family), Binary("+", HEAP, ZERO)
    )
    return spelled_out(naming(family, taken, TAKEN), most, arrays)


def without_loops(families: list[Family], most: int, arrays: Arrays) -> list[Family]:
    """The same moves in at most `most` families, with as many loops spelled out as can be."""
    done, waiting = list[Family](), families[::-1]
    while waiting:
        family = waiting.pop()
        try:
            waiting += spelled_out(family, most - len(done) - len(waiting), arrays)[::-1]
        except Infeasible:
            done.append(family)
    return done


class Interval(NamedTuple):
    """Where `gate` holds, the heaps from `low` to `high` that are not `holes` and meet the curves.

    A curve is a condition on LEFT. One `from_below` is true of every heap above one that meets it.
    """

    gate: Condition
    low: Number
    high: Number
    holes: tuple[Number, ...] = ()
    from_below: Condition = TRUE
    from_above: Condition = TRUE

    @property
    def is_curved(self) -> bool:
        return (self.from_below, self.from_above) != (TRUE, TRUE)

    @property
    def strays(self) -> Condition:
        """Where it may give something other than a smaller heap."""
        outside = ir.Or((Compare("<", self.low, ZERO), Compare(">=", self.high, HEAP)))
        return ir.And((self.gate, Compare("<=", self.low, self.high), outside))


# Curves are only read where both heaps are natural.
BOTH_NATURAL = NATURAL.given([Compare(">=", LEFT, ZERO)])


def interval_of(family: Family) -> Interval:
    """Raises Infeasible unless a family's moves leave one heap each, and make an interval."""
    if len(parts := parts_of(family)) != 1 or len(family.bound) > 1:
        raise Infeasible("the moves do not leave an interval of heaps")
    if not family.bound:
        return Interval(family.guard, parts[0], parts[0])
    guard = naming(family, parts[0], LEFT).guard
    gate, lows, highs, holes = list[Condition](), list[Number](), list[Number](), list[Number]()
    curves: dict[bool, list[Condition]] = {True: [], False: []}
    for part in conjuncts(guard):
        split = isinstance(part, Compare) and isolated(difference(part.left, part.right), LEFT)
        if LEFT.name not in free_names(part):
            gate.append(part)
        elif isinstance(part, Compare) and split and part.relation != "!=":
            for weight, rest in filter(None, (isolated(form, LEFT) for form in surpluses(part))):
                if weight > 0:
                    lows.append(
                        Binary(
                            "//",
                            rest.times(-1).plus(Linear({}, weight - 1)).term(),
                            Constant(weight),
                        )
                    )
                else:
                    highs.append(Binary("//", rest.term(), Constant(-weight)))
        elif split and abs(split[0]) == 1:
            holes.append(split[1].times(-split[0]).term())
        elif (trend := BOTH_NATURAL.truth_trend(part, LEFT, 1)) and NATURAL.given([guard]).at_least(
            LEFT, 0
        ):
            curves[trend > 0].append(part)
        else:
            raise Infeasible("the moves do not leave an interval of heaps")
    if not lows or not (highs or curves[False]):
        raise Infeasible("the moves do not leave a bounded interval of heaps")
    low = reduce(lambda a, b: Binary("max", a, b), lows)
    # With no other end, the heap itself stands for all that is too large.
    high = reduce(lambda a, b: Binary("min", a, b), highs or [Binary("max", HEAP, low)])
    ends = fold(low, NATURAL), fold(high, NATURAL)
    return Interval(every(gate), *ends, tuple(holes), every(curves[True]), every(curves[False]))


class Reach:
    """The options of each heap, as ranges. It takes no longer at 10^18 than at 10."""

    def __init__(self, families: list[Family], arrays: Arrays) -> None:
        self.intervals, self.arrays = [interval_of(family) for family in families], arrays
        self.labelled = any(family.label is not None for family in families)

    @cached_property
    def _functions(
        self,
    ) -> list[tuple[Callable[[int], tuple[int, int] | None], list[Callable[..., int]]]]:
        return [
            (
                self._ends(interval),
                [function_of(hole, [HEAP], self.arrays) for hole in interval.holes],
            )
            for interval in self.intervals
        ]

    def _ends(self, interval: Interval) -> Callable[[int], tuple[int, int] | None]:
        gate, low, high = (function_of(node, [HEAP], self.arrays) for node in interval[:3])
        if not interval.is_curved:
            return lambda heap: (low(heap), high(heap)) if gate(heap) else None
        lower, upper = (function_of(curve, [HEAP, LEFT], self.arrays) for curve in interval[4:])

        def ends(heap: int) -> tuple[int, int] | None:
            if not gate(heap):
                return None
            start = max(0, low(heap))
            stop = first_with(lambda left: not upper(heap, left), 0, high(heap) + 1)
            if stop > heap:
                raise Infeasible("a move may not make the heap smaller")
            return first_with(lambda left: lower(heap, left), start, max(start, heap)), stop - 1

        return ends

    def ends(self, heap: int) -> list[tuple[int, int] | None]:
        """The first and last heap of each interval whose gate is open. It may be empty."""
        return [ends(heap) for ends, _ in self._functions]

    def options(self, heap: int) -> list[range]:
        """Raises Infeasible unless every option is a smaller heap."""
        found = []
        for ends, holes in self._functions:
            if (both := ends(heap)) and both[0] <= both[1]:
                start, last = both
                for hole in sorted(hole(heap) for hole in holes) if holes else ():
                    if start <= hole <= last:
                        found.append(range(start, hole))
                        start = hole + 1
                found.append(range(start, last + 1))
        if any(span.start < 0 or span.stop > heap for span in found if span):
            raise Infeasible("a move does not leave a smaller heap")
        return [span for span in found if span]


def first_with(test: Callable[[int], object], start: int, stop: int) -> int:
    """The first number from `start` that meets a test which then stays true, or else `stop`."""
    while start < stop:
        middle = (start + stop) // 2
        start, stop = (start, middle) if test(middle) else (middle + 1, stop)
    return stop
