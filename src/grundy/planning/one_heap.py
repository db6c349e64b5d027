"""A rule of one heap, read once for the strategies that work from its families."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from grundy.core.errors import Infeasible
from grundy.engines.offers import Program
from grundy.planning.kept import kept
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.ir.folding import Arrays
    from grundy.ir.logic import Family


class HeapRule(NamedTuple):
    families: list[Family]
    arrays: Arrays


def heap_rule(space: Workspace) -> HeapRule | None:
    """None unless every heap is a position, at which the rule is known not to raise."""
    program, layout = space.game.offer(Program), space.game.space
    if program is None or program.coordinates != 1 or layout.canonical or layout.first:
        return None
    return kept(space, HeapRule, lambda: _read(program))


def _read(program: Program) -> HeapRule | None:
    from grundy.ir.arithmetic import TRUE
    from grundy.ir.families import Opaque, condition_of, moves_of, substitute
    from grundy.ir.heap_moves import heap_families
    from grundy.ir.nodes import Condition, Variable

    try:
        moves, valid = moves_of(program.options()), cast(Condition, TRUE)
        if (predicate := program.validity()) is not None:
            valid, hazards = condition_of(predicate)
            if hazards or predicate.arrays:
                return None
            valid = substitute(
                valid, {predicate.program.parameters[0]: Variable(*moves.coordinates)}
            )
        return HeapRule(heap_families(moves, valid), moves.arrays)
    except (Opaque, Infeasible):
        return None
