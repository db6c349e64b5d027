"""Families of one heap that take the same amounts from every heap that is large enough."""

from itertools import pairwise
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.ir import nodes as ir
from grundy.ir.evaluation import function_of
from grundy.ir.facts import Facts, surpluses
from grundy.ir.folding import Arrays, every
from grundy.ir.heap_moves import HEAP, parts_of
from grundy.ir.logic import Family, ForAll
from grundy.ir.nodes import Compare, Condition, Constant, Number, Variable
from grundy.ir.terms import conjuncts, difference, free_names, substitute

MOST_AMOUNTS = 1_000_000


class FixedTake(NamedTuple):
    """`amount` may be taken wherever it fits and `guard` holds. Neither depends on the heap."""

    family: Family
    amount: Number
    guard: Condition

    def laps(self, most: int) -> tuple[Variable, range]:
        """The family's one variable, and a range of up to `most` numbers that holds its values."""
        if len(self.family.bound) == 1:
            variable = Variable(*self.family.bound)
            low, high = Facts().given([self.guard]).bounds(variable)
            if low is not None and high is not None and high - low < most:
                return variable, range(low, high + 1)
        raise Infeasible("the amounts are not those of one short loop")

    def evaluated(self, term: ir.Node, most: int, arrays: Arrays) -> list[int]:
        variable, laps = self.laps(most)
        try:
            return list(map(function_of(term, [variable], arrays), laps))
        except (ArithmeticError, ValueError):
            raise Infeasible("an amount can't be evaluated by itself") from None

    def amounts(self, most: int, arrays: Arrays) -> list[int]:
        amounts, allowed = (self.evaluated(t, most, arrays) for t in (self.amount, self.guard))
        return [amount for amount, holds in zip(amounts, allowed, strict=True) if holds]


def fixed_take(family: Family, most: int, arrays: Arrays) -> FixedTake:
    """Raises Infeasible unless the heap decides only whether an amount fits.

    A loop of up to `most` laps may also break at the first amount that does not, if they ascend.
    """
    if len(parts := parts_of(family)) != 1:
        raise Infeasible("a move does not leave one heap")
    amount, tests = difference(HEAP, parts[0]).term(), conjuncts(family.guard)
    if HEAP.name in free_names(amount) or not any(_is_fit(test, amount) for test in tests):
        raise Infeasible("an amount depends on the heap")
    own = [test for test in tests if HEAP.name not in free_names(test)]
    take = FixedTake(family, amount, every(own))
    for test in tests:
        if test not in own and not _is_fit(test, amount):
            ascending = all(a <= b for a, b in pairwise(take.evaluated(amount, most, arrays)))
            if not ascending or not _is_break(test, amount, *take.laps(most)):
                raise Infeasible("a move depends on more than whether it fits")
    return take


def _is_fit(test: Condition, amount: Number) -> bool:
    """Whether a test says just that the heap is at least the amount."""
    if not isinstance(test, Compare) or test.relation in ("==", "!="):
        return False
    return list(surpluses(test)) == [difference(HEAP, amount)]


def _is_break(test: Condition, amount: Number, variable: Variable, laps: range) -> bool:
    """Whether a test holds wherever the amounts of all the earlier laps fit."""
    match test:
        case ForAll((name,), ir.Or(ways)):
            earlier = Variable(name)
            ends = Compare("<", earlier, Constant(laps.start)), Compare(">=", earlier, variable)
            its_amount = substitute(amount, {variable: earlier})
            return all(end in ways for end in ends) and any(_is_fit(w, its_amount) for w in ways)
    return False
