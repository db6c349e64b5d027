"""A strategy for exact values of one heap, in a game that has no law as a whole."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.planning.kept import first_next_time, kept
from grundy.planning.one_heap import HeapRule, heap_rule
from grundy.planning.queries import NOT_FOR_THIS, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.engines.heaps.valuation import HeapValuation

NAME = "the form of the rule"
_MOST_FAMILIES = 256


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """One long turn, so that no conjecture comes first. It leaves some work for the rest."""
    if type(query.position) is not int or (rule := heap_rule(space)) is None:
        return NOT_FOR_THIS
    result, allowance = NOT_FOR_THIS, turn.whole.part(turn.whole.left / 2)
    methods = kept(space, NAME, lambda: _methods(space, rule))
    for valuation in methods:
        valuation.allow(allowance)
        try:
            valuation.value(query.position)
        except (Infeasible, ArithmeticError, ValueError) as error:
            result = GaveUp(str(error))
        else:
            methods.sort(key=lambda other: other is not valuation)
            return Valued(valuation, valuation.evidence)
    return result


def _methods(space: Workspace, rule: HeapRule) -> list[HeapValuation]:
    from grundy.engines.heaps.almost_nim import AlmostNim
    from grundy.engines.heaps.forgetful import Forgetful
    from grundy.engines.heaps.maximum_nim import MaximumNim
    from grundy.engines.heaps.runs import Runs
    from grundy.engines.heaps.stretches import Stretches
    from grundy.ir.heap_moves import Reach, without_loops

    spelled = without_loops(rule.families, _MOST_FAMILIES, rule.arrays)
    found: list[HeapValuation] = []
    for kind in MaximumNim, AlmostNim, Stretches, Runs, Forgetful:
        space.budget.check()
        # A term may be evaluated where the rule would not have reached it.
        with suppress(Infeasible, ArithmeticError, ValueError):
            reach = Reach(rule.families if kind is MaximumNim else spelled, rule.arrays)
            found.append(kind(space.game, space.budget, reach, space.convention.ended))
    return found
