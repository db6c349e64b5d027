"""A strategy for exact values of one heap, in a game that has no law as a whole."""

from __future__ import annotations

from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.planning.kept import first_next_time, kept
from grundy.planning.one_heap import HeapRule, heap_rule
from grundy.planning.queries import (
    FITTED_LAW,
    NOT_FOR_THIS,
    NOT_YET,
    TABLE,
    GaveUp,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.engines.heaps.valuation import HeapValuation

NAME = "the form of the rule"
_MOST_FAMILIES = 256
_MANY_HEAPS, _MANY_COMPILED = 200, 4
_OTHERS = {TABLE, FITTED_LAW}
# A term may be evaluated where the rule would not have reached it.
_FAILURES = Infeasible, ArithmeticError, ValueError


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """One long turn, so that no conjecture comes first. It leaves some work for the rest."""
    if not turn.first and turn.others & _OTHERS and not turn.last:
        return NOT_YET
    if type(query.position) is not int or (rule := heap_rule(space)) is None:
        return NOT_FOR_THIS
    from grundy.engines.heaps.almost_nim import AlmostNim
    from grundy.engines.heaps.forgetful import Forgetful
    from grundy.engines.heaps.maximum_nim import MaximumNim
    from grundy.engines.heaps.runs import Runs
    from grundy.engines.heaps.stretches import Stretches

    half = turn.whole.part(turn.whole.left / 2)
    kinds: list[type[HeapValuation]] = [MaximumNim, AlmostNim, Stretches, Runs, Forgetful]
    kinds = kept(space, NAME, kinds.copy)
    for kind in kinds:
        if (valuation := kept(space, kind, partial(_method, space, rule, kind))) is None:
            continue
        # Nothing shows beforehand that a game forgets, so a long try waits for the others.
        brief = kind is Forgetful and turn.first and turn.others & _OTHERS
        allowance = half.part(4 * turn.allowance.work) if brief else half
        valuation.allow(allowance)
        try:
            valuation.value(query.position)
        except _FAILURES as error:
            if allowance.left <= 0:
                return NOT_YET if brief else GaveUp(str(error))
        else:
            kinds.insert(0, kinds.pop(kinds.index(kind)))
            return Valued(valuation, valuation.evidence)
    return NOT_FOR_THIS


def instead_of_searching(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A short try, once many heaps have each had a search: it may value them all at once."""
    earlier = next(kept(space, instead_of_searching, count))
    # A compiled search values many heaps of a sum for each one that is planned.
    compiled = earlier == _MANY_COMPILED and space.compilation.natives
    if earlier != _MANY_HEAPS and not compiled:
        return NOT_FOR_THIS
    found = at_position(space, query, turn._replace(whole=turn.whole.part(8 * turn.allowance.work)))
    return found if isinstance(found, Valued) else NOT_FOR_THIS


def _method(space: Workspace, rule: HeapRule, kind: type[HeapValuation]) -> HeapValuation | None:
    from grundy.ir.heap_moves import Reach, without_loops

    space.budget.check()
    families, arrays = rule
    if kind.spells_loops:
        families = kept(space, Reach, partial(without_loops, families, _MOST_FAMILIES, arrays))
    try:
        return kind(space.game, space.budget, Reach(families, arrays), space.convention.ended)
    except _FAILURES:
        return None
