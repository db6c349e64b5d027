"""As much of a misère table as can be had in a moment."""

import math
from contextlib import suppress

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, NO_POSITION, UNKNOWN, cell_for
from grundy.core.errors import Infeasible
from grundy.core.game import Game
from grundy.core.policy import SECOND
from grundy.engines.arrays import Array, as_outcomes
from grundy.planning.by_box import admitted
from grundy.planning.planner import Planner
from grundy.planning.queries import BoxQuery, PositionQuery, Request
from grundy.planning.sizes import Box
from grundy.planning.viewpoint import Viewpoint, viewpoint
from grundy.questions.pattern import Pattern, pattern, sequence_pattern

# The whole table, one of its cells, and all the cells that are then asked for one by one.
_WHOLE_WORK, _CELL_WORK, _CELLS_WORK = 1.5 * SECOND, 0.1 * SECOND, 0.4 * SECOND
# A first glance asks only cell by cell, with this share of that work.
_GLANCE = 0.4


def hurried(budget: Budget) -> Budget:
    """A budget under which a question ends in a second or so, whatever time is left."""
    quick = Budget(memory_limit=budget.memory_limit, threads=budget.threads)
    quick.policy = budget.policy._replace(
        table_work=_WHOLE_WORK, question_work=_WHOLE_WORK, search_work=_CELL_WORK
    )
    return quick


def reachable_outcomes(game: Game, box: Box, budget: Budget, glance: bool = False) -> Array:
    """The misère outcomes of a box, with UNKNOWN in the cells that were not reached."""
    view, quick = viewpoint(game, "outcomes", misere=True), hurried(budget)
    planner = view.planner(Request(quick, proved=True))
    if len(box) == game.coordinates and not glance:
        with suppress(Infeasible):
            query = BoxQuery(box, view.tabulated, _not_apart)
            return as_outcomes(planner.cells(query).cells[:], view.losing)
    share = _GLANCE if glance else 1
    work = share * _CELL_WORK
    quick.policy = quick.policy._replace(first_work=work / 2, question_work=work, search_work=work)
    cells = np.full([len(side) for side in box], UNKNOWN, np.int8)
    clock = Allowance(quick, math.inf, share * _CELLS_WORK / SECOND)
    failed: list[tuple[int, ...]] = []
    for index in sorted(np.ndindex(cells.shape), key=lambda index: math.prod(n + 1 for n in index)):
        budget.check()
        if not clock.left:
            break
        if not any(all(map(int.__ge__, index, low)) for low in failed):
            place = tuple(side[n] for side, n in zip(box, index, strict=True))
            try:
                cells[index] = _outcome(view, planner, place if len(place) > 1 else place[0])
            except Infeasible:
                failed.append(index)
    return cells


def reachable_pattern(game: Game, most: int, budget: Budget) -> Pattern:
    """The law of the misère outcomes with coordinates up to `most`, or of those within reach."""
    box = (range(most + 1),) * (game.coordinates or 1)
    cells = reachable_outcomes(game, box, budget)
    side = int(np.argwhere(cells == UNKNOWN).max(axis=1).min(initial=most + 1))
    if side > most:
        with suppress(Infeasible):
            return pattern(game, misere=True, upto=box, budget=hurried(budget))
    cells = cells[(slice(side),) * len(box)]
    if not cells.size:
        raise Infeasible(f"no misère table of {game.name} is within quick reach")
    return sequence_pattern(
        np.where(cells == D_CELL, NO_POSITION, cells), 0, "outcomes", None, budget
    )


def _not_apart(positions: object) -> Array:
    raise Infeasible("the cells are to be asked for in order of size")


def _outcome(view: Viewpoint, planner: Planner, place: int | tuple[int, ...]) -> int:
    if (position := admitted(view.game, place)) is None:
        return NO_POSITION
    found = planner.value(PositionQuery(position, view.tabulated, alone=True))
    return int(as_outcomes(np.array([cell_for(found.valuation.value(position))]), view.losing)[0])
