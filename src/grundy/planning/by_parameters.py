"""Strategies that generalise from small values of a rule's parameters to the given ones."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from grundy.core.allowance import Allowance
from grundy.core.evidence import Evidence
from grundy.core.values import Quantity
from grundy.engines.offers import Program
from grundy.planning import by_table, costs
from grundy.planning.kept import first_next_time, kept
from grundy.planning.queries import (
    NOT_FOR_THIS,
    NOT_YET,
    TABLE,
    GaveUp,
    LawQuery,
    Laws,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.planning.extrapolation import Extrapolation

_NONE = "its parameters' small values show no law in common"


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    goal, growing = space.goal(query.position), space.tables.get(query.of)
    if turn.optional or goal is None or not _may_apply(space):
        return NOT_FOR_THIS
    soon = growing and growing.can_reach(goal, 8 * turn.allowance.work)
    if soon and TABLE in turn.others and not turn.last:
        return NOT_YET
    from grundy.planning.moves.valuation import LawWithMoves
    from grundy.proofs.claim import Proved, Refuted

    quantities: list[Quantity] = ["values", "outcomes"] if query.alone else ["values"]
    reason = ""
    for found in _laws(space, sorted(quantities, key=query.of.__ne__), turn):
        reason = reason or _NONE
        if found is None or not found.valuation.covers(query.position):
            continue
        verdict = found.from_position(query.position, _share(space, turn))
        if isinstance(verdict, Proved):
            source = f"{found.source}, {verdict.method}"
            evidence = Evidence("machine proof", source)
            valuation = LawWithMoves(
                space.game, space.budget, found.law, evidence, verdict.argument
            )
            if found.is_general and valuation.knows_values:
                space.total = valuation
            return Valued(valuation, evidence)
        if isinstance(verdict, Refuted):
            objection: str | None = "it fails at the given ones"
        elif space.request.proved:
            objection = f"it is not proved: {verdict}"
        elif found.can_be_tabulated and by_table.may_yet_answer(space, query, turn):
            return NOT_YET
        else:
            objection, untested = found.examine(query.position)
            if objection is None:
                evidence = found.valuation.evidence
                valuation = LawWithMoves(space.game, space.budget, found.law, evidence)
                return Valued(valuation, evidence._replace(untested=untested))
        reason = f"a law fits small values of its parameters, but {objection}"
    return GaveUp(reason)


def of_table(space: Workspace, query: LawQuery, turn: Turn) -> Laws | GaveUp:
    """A conjecture, or a law of outcomes alone, waits while the table may yet do better."""
    if space.request.proved or space.request.upto or query.losing or not _may_apply(space):
        return NOT_FOR_THIS
    from grundy.proofs.claim import Proved, Refuted

    reason = ""
    for found in _laws(space, [*dict.fromkeys([query.of, "outcomes"])], turn):
        reason = reason or _NONE
        if found is None:
            continue
        verdict = found.everywhere(_share(space, turn))
        general = isinstance(verdict, Proved) and verdict.below is None
        best = general and found.law.of == query.of
        if not best and found.can_be_tabulated and TABLE in turn.others and not turn.last:
            return NOT_YET
        if isinstance(verdict, Proved) and general:
            return Laws(
                [found.law], Evidence("machine proof", verdict.method), found.shape, verdict
            )
        if isinstance(verdict, Refuted):
            objection: str | None = "it fails at the given ones"
        else:
            objection, untested = found.examine_far_out()
            if objection is None:
                evidence = found.valuation.evidence._replace(untested=untested)
                return Laws([found.law], evidence, found.shape, verdict)
        reason = f"a law fits small values of its parameters, but {objection}"
    return GaveUp(reason)


def _may_apply(space: Workspace) -> bool:
    program = space.game.offer(Program)
    return bool(program and (program.keywords or getattr(program.function, "__kwdefaults__", None)))


def _share(space: Workspace, turn: Turn) -> Allowance:
    work = space.budget.policy.optional_work
    source = turn.whole if turn.whole.left >= work else turn.unbounded
    return source.part(work, costs.question_seconds(work))


def _laws(
    space: Workspace, quantities: list[Quantity], turn: Turn
) -> Iterator[Extrapolation | None]:
    """For each quantity, its law or None. Nothing, unless some parameter is worth varying."""
    from grundy.planning.extrapolation import extrapolate, families

    choices = kept(space, families, lambda: families(space, turn.allowance))
    for of in quantities if choices else ():
        search = partial(extrapolate, space, choices, of, _share(space, turn))
        yield kept(space, (extrapolate, of), search)
