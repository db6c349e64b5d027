"""Strategies that recognise a rule as a known game, and use that game's theorem and kernel."""

from __future__ import annotations

from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.core.notes import note
from grundy.engines.offers import PeriodTheorem, Tabulator
from grundy.planning import by_box, by_table, by_theorem
from grundy.planning.kept import first_next_time, kept
from grundy.planning.one_heap import heap_rule
from grundy.planning.queries import (
    NOT_FOR_THIS,
    BoxQuery,
    Cells,
    GaveUp,
    LawQuery,
    Laws,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.planning.twin import Twin

NAME = "a known game"
# About what a heap costs where its splits are listed, in a table of some thousands.
_HEAP_WORK = 10_000


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    if type(query.position) is not int or (known := _known(space, turn)) is None:
        return NOT_FOR_THIS
    (twin, theirs), asked = known, query._replace(of="values")
    found: Valued | GaveUp = NOT_FOR_THIS
    try:
        for strategy in by_theorem.own_method, by_table.table_so_far, by_table.towards_position:
            if isinstance(found := strategy(theirs, asked, _at_once(turn)), Valued):
                valuation = twin.valuation(space.game, found.valuation, found.evidence)
                valuation.value(query.position)
                space.total = valuation if valuation.total else None
                return Valued(valuation, valuation.evidence)
    except Infeasible as error:
        found = GaveUp(str(error))
    assert isinstance(found, GaveUp)
    return found._replace(reason=f"it is {twin.game.name}, but {found.reason}", final=True)


def law(space: Workspace, query: LawQuery, turn: Turn) -> Laws | GaveUp:
    if query.losing or (known := _known(space, turn)) is None:
        return NOT_FOR_THIS
    twin, theirs = known
    found = by_theorem.stated_law(theirs, query, turn)
    if isinstance(found, GaveUp) and twin.game.offer(PeriodTheorem) is not None:
        found = by_table.towards_period(theirs, query, _at_once(turn))
    if isinstance(found, GaveUp):
        return NOT_FOR_THIS
    for each in found.laws:
        each.names = space.game.space.names or each.names
    return found._replace(evidence=twin.explained(found.evidence))


def box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    """The known game's table, where its kernel and its period repay recognising it."""
    heaps = query.box[0].stop
    few = heaps * _HEAP_WORK <= space.budget.policy.engines.compiled_rule_work
    if few or len(query.box) > 1 or space.convention.form is not None:
        return NOT_FOR_THIS
    work = space.budget.policy.question_work
    if (known := _known(space, turn._replace(whole=turn.whole.part(work)))) is None:
        return NOT_FOR_THIS
    twin, theirs = known
    if twin.game.offer(PeriodTheorem) is None or twin.game.offer(Tabulator) is None:
        return NOT_FOR_THIS
    note(f"{space.game.name} uses the table of {twin.game.name}")
    if (checkpoint := space.table(query.of).table.checkpoint) is not None:
        # The rule's checkpoint holds values, whichever table finds them.
        query = query._replace(of="values")
        theirs.table("values").table.save_to(checkpoint)
    return by_box.from_the_corner(theirs, query, turn)


def _at_once(turn: Turn) -> Turn:
    """One long turn, so that no conjecture comes before the proof. Half is left for the rest."""
    half = turn.whole.part(turn.whole.left / 2)
    return Turn(half, half, turn.unbounded, first=False, last=True)


def _known(space: Workspace, turn: Turn) -> tuple[Twin, Workspace] | None:
    if space.convention.ended or turn.optional or (rule := heap_rule(space)) is None:
        return None

    def recognised() -> tuple[Twin, Workspace] | None:
        from grundy.planning.twin import twin_of

        twin = twin_of(rule, turn.whole.part(turn.whole.left / 4))
        return twin and (twin, Workspace(twin.game, space.convention, space.request))

    return kept(space, NAME, recognised)
