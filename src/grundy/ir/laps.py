"""The laps of a loop as the values of one variable, and what is true at each in closed form."""

from __future__ import annotations

from typing import NamedTuple

from grundy.ir.arithmetic import ONE, TRUE, ZERO
from grundy.ir.facts import RISES_FOR_EVER, Facts
from grundy.ir.folding import every, fold, negated
from grundy.ir.logic import Exists
from grundy.ir.nodes import (
    And,
    Binary,
    Choice,
    Compare,
    Condition,
    Constant,
    Number,
    Or,
    Span,
    Variable,
)
from grundy.ir.terms import conjuncts, difference, free_names, fresh_name, substitute


class Laps(NamedTuple):
    """`variable` goes from `start` by `step`, for as long as `within` holds.

    Once `within` is false it stays false.
    """

    variable: Variable
    start: Number
    step: int
    within: Condition = TRUE

    @property
    def way(self) -> int:
        return 1 if self.step > 0 else -1

    @property
    def guard(self) -> Condition:
        """That the variable is at a lap."""
        begun = Compare(">=" if self.step > 0 else "<=", self.variable, self.start)
        rest = Binary("%", Binary("-", self.variable, self.start), Constant(abs(self.step)))
        return And((begun, self.within, Compare("==", rest, ZERO)))

    @property
    def done(self) -> Number:
        """How many laps came before this one."""
        gone = difference(self.variable, self.start).times(self.way).term()
        return fold(Binary("//", gone, Constant(abs(self.step))))

    def some_earlier(self, condition: Condition) -> Condition:
        """That a condition on the variable held at an earlier lap."""
        taken = free_names((condition, self.start, self.variable))
        earlier = Variable(fresh_name(self.variable.name, taken))
        before = Compare("<" if self.step > 0 else ">", earlier, self.variable)
        laps = Laps(earlier, self.start, self.step, before)
        held = substitute(condition, {self.variable: earlier})
        return Exists((earlier.name,), And((laps.guard, held)))

    def reached(self, stays: Condition, now: tuple[Condition, ...], facts: Facts) -> Condition:
        """That `stays` held at every earlier lap, given that `now` holds at this one.

        `facts` hold at every lap.
        """
        first = Compare("==", self.variable, self.start)
        previous = Binary("-", self.variable, Constant(self.step))
        needed: list[Condition] = []
        for part in conjuncts(stays):
            trend = facts.truth_trend(part, self.variable, self.way)
            if trend is None:
                needed.append(negated(self.some_earlier(negated(part))))
            elif trend > 0 or part not in now:
                hardest = self.start if trend > 0 else previous
                needed.append(Or((first, substitute(part, {self.variable: hardest}))))
        return every(needed)

    def must_end(self, stays: Condition, facts: Facts) -> bool:
        trends = (facts.truth_trend(part, self.variable, self.way) for part in conjuncts(stays))
        return -RISES_FOR_EVER in trends


def laps_of(span: Span, variable: Variable) -> tuple[Laps, Number]:
    """The laps of a `range`, and its number at each. That is the variable if the step is fixed."""
    start, stop, step = span.start, span.stop, span.step
    if isinstance(step, Constant) and step.value:
        within = Compare("<" if step.value > 0 else ">", variable, stop)
        return Laps(variable, start, step.value, within), variable
    number = Binary("+", start, Binary("*", variable, step))
    rising = And((Compare(">", step, ZERO), Compare("<", number, stop)))
    falling = And((Compare("<", step, ZERO), Compare(">", number, stop)))
    return Laps(variable, ZERO, 1, Or((rising, falling))), number


def length(span: Span) -> Number:
    steps = Binary("//", Binary("-", span.start, span.stop), span.step)
    return Binary("max", ZERO, Binary("-", ZERO, steps))


def after_laps(
    old: Variable, new: Number, first: Number, laps: Number, changing: set[str]
) -> Number | None:
    """A variable's value after some laps, each of which takes it from `old` to `new`.

    It starts at `first`. The variables in `changing` differ between laps.
    """
    gain = difference(new, old).term()
    if changing.isdisjoint(free_names(gain)):
        return Binary("+", first, Binary("*", gain, laps))
    match new:
        case Binary("*", left, right) if old in (left, right):
            factor = right if left == old else left
            if changing.isdisjoint(free_names(factor)):
                return Binary("*", first, Binary("**", factor, laps))
        case Binary("<<" | ">>" as shift, left, Constant(bits)) if left == old and 0 < bits < 64:
            power = Binary("**", Constant(1 << bits), laps)
            return Binary("*" if shift == "<<" else "//", first, power)
        case Binary("//", left, Constant(divisor)) if left == old and divisor > 0:
            return Binary("//", first, Binary("**", Constant(divisor), laps))
    if changing.isdisjoint(free_names(new)):
        return Choice(Compare(">=", laps, ONE), new, first)
    return None
