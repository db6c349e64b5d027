"""Strategies for games in which play can climb for ever, or go too deep for a plain search."""

from __future__ import annotations

import math
from itertools import islice
from typing import TYPE_CHECKING

from grundy.core.cells import N_CELL, NO_POSITION, P_CELL
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import State, expand
from grundy.core.stalling import patient_options
from grundy.planning import costs
from grundy.planning.kept import first_next_time, kept
from grundy.planning.queries import (
    NOT_FOR_THIS,
    BoxQuery,
    Cells,
    GaveUp,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.sizes import places_in
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.engines.searches.well_founded import WellFounded

NAME = "a bounded search"
_CLIMB = 100
# No search could follow a climb of this many times as long.
_HOPELESS = 10**6
_PROBED_OPTIONS = 20
_PATIENCE = 10_000
_MOST_CELLS = 1 << 20


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    if turn.optional or not _climbs(space, query.position):
        return NOT_FOR_THIS
    search = _search(space, turn, space.budget.policy.optional_work)
    try:
        is_zero = search.value(query.position) == 0
    except (BadInput, Infeasible) as error:
        return GaveUp(str(error))
    return Valued(search, search.evidence, partial=query.of == "values" and not is_zero)


@first_next_time
def shallow(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """Play may go too deep to search, and yet one side may force the end in a few moves."""
    if query.of != "outcomes" or space.convention.form or space.goal(query.position) is None:
        return NOT_FOR_THIS
    if space.law_in_use is not None:
        return NOT_FOR_THIS  # it would go on to displace the law, which is quicker
    search = _search(space, turn, turn.allowance.work)
    try:
        # This search lists all of a position's options, which a rule may never finish doing.
        list(islice(patient_options(space.game, query.position, _PATIENCE), _PATIENCE))
        search.value(query.position)
    except (BadInput, Infeasible):
        return NOT_FOR_THIS
    return Valued(search, search.evidence)


def box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    game, sides = space.game, [len(side) for side in query.box]
    if (
        query.of != "outcomes"
        or len(sides) != game.coordinates
        or not 0 < math.prod(sides) <= _MOST_CELLS
    ):
        return NOT_FOR_THIS
    corner = tuple(side[-1] for side in query.box)
    if not _climbs(space, corner if corner[1:] else corner[0]):
        return NOT_FOR_THIS
    import numpy as np

    search = _search(space, turn, space.budget.policy.question_work)
    try:
        cells = [
            (N_CELL if search.value(place) else P_CELL) if game.space.exists(place) else NO_POSITION
            for place in places_in(query.box, game)
        ]
    except (BadInput, Infeasible) as error:
        return GaveUp(str(error))
    return Cells(np.array(cells, np.int8).reshape(sides))


def _search(space: Workspace, turn: Turn, work: float) -> WellFounded:
    from grundy.engines.searches.well_founded import WellFounded

    search = kept(space, NAME, lambda: WellFounded(space.game, space.budget, space.convention))
    search.allow(turn.whole.part(work, costs.question_seconds(work)))
    return search


def _climbs(space: Workspace, position: State) -> bool:
    """Whether play seems able to go up for ever. This chooses a method, and proves nothing."""
    layout = space.game.space
    if not layout.may_cycle or layout.shape_holding(position) is None:
        return False
    try:
        top = position if layout.exists(position) else None
        for _ in range(_CLIMB):
            if top is None or (top := _higher(space, top)) is None:
                return False
        pairs = zip(_numbers(position), _numbers(top), strict=True)
        far = tuple(end + max(0, end - start) * _HOPELESS for start, end in pairs)
        place = far if far[1:] else far[0]
        return layout.exists(place) and _higher(space, place) is not None
    except (BadInput, Infeasible):
        return False


def _higher(space: Workspace, position: State) -> State:
    """One of the first few options that has a larger sum, or None."""
    steps = expand(patient_options(space.game, position, 50 * _PROBED_OPTIONS))
    lone = (step.parts[0] for step in islice(steps, _PROBED_OPTIONS) if len(step.parts) == 1)
    placed = (option for option in lone if space.game.space.shape_holding(option) is not None)
    return next((p for p in placed if sum(_numbers(p)) > sum(_numbers(position))), None)


def _numbers(position: State) -> tuple[int, ...]:
    return position if type(position) is tuple else (position,)
