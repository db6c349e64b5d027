"""The values or outcomes of every position in a box. Never conjectured."""

import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from grundy.core.advice import advice, never_advising
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, cell_for
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import brief, length
from grundy.core.options import State
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.core.values import Measure
from grundy.engines.arrays import Array, as_outcomes
from grundy.engines.codes.offers import Streamer
from grundy.engines.offers import PeriodTheorem
from grundy.engines.tables.lazy_cells import LazyCells
from grundy.planning.planner import Planner
from grundy.planning.queries import BoxQuery, Folder, LawQuery, PositionQuery, Request
from grundy.planning.sizes import Box, Size, as_box, require_game
from grundy.planning.viewpoint import Viewpoint, viewpoint

_MOST_STREAMED = 1 << 42


class Tabulation(NamedTuple):
    """`cells` covers `box`, or else the list `positions`. A negative cell has no value."""

    game: Game
    of: Measure
    misere: bool
    cells: Array
    box: Box | None
    positions: Sequence[State] | None = None
    period: Period | None = None

    @property
    def signed_type(self) -> np.dtype[np.generic]:
        if self.cells.dtype.kind != "u":
            return self.cells.dtype
        largest = int(self.cells.max(initial=0))
        return next(
            np.dtype(t) for t in (np.int16, np.int32, np.int64) if largest <= np.iinfo(t).max
        )


@never_advising("upto", "proved")
def table(
    game: Game,
    size: Size | None = None,
    *,
    of: Measure = "values",
    misere: bool = False,
    checkpoint: Folder = None,
    budget: Budget | None = None,
) -> Array:
    """A signed NumPy array of the values of 0..size, with -1 where there is none.

    `size` may be a range, or a tuple with one for each coordinate; a move graph needs none.
    Outcomes, which misère play gives in place of values, are 0 for P, 1 for N and 2 for D.
    `of` may also be "remoteness", "suspense", or "genus", whose cells are text or None.
    """
    found = tabulate(game, size, of, misere, checkpoint, budget or Budget())
    if of == "genus":
        return found.cells
    cells = found.cells.astype(found.signed_type, copy=False)
    if found.cells.dtype.kind != "u":
        np.maximum(cells, NO_POSITION, out=cells)
    return cells


def tabulate(
    game: Game,
    size: Size | None,
    of: Measure,
    misere: bool,
    checkpoint: Folder,
    budget: Budget,
    *,
    for_a_file: bool = False,
) -> Tabulation:
    if of == "genus":
        return _of_genera(game, size, checkpoint, budget)
    view = viewpoint(game, of, misere)
    return table_from(view, game, size, misere, checkpoint, budget, for_a_file=for_a_file)


def _box_of(game: Game, size: Size | None) -> Box | None:
    """None for a game that lists its positions."""
    if game.space.listed is not None:
        if size is not None:
            raise BadInput(f"the table of {game.name} lists its vertices, so it takes no size")
        return None
    if game.coordinates is None and not game.space.rows:
        raise BadInput(
            f"the positions of {game.name} are not numbers, so it has no table; "
            f"solve one position instead, such as {game.presentation.example}"
        )
    if size is None:
        example = ",".join(["20"] * (game.coordinates or 3))
        raise BadInput(f"a table of {game.name} needs a size, such as {example}")
    return as_box(size)


def _of_genera(game: Game, size: Size | None, checkpoint: Folder, budget: Budget) -> Tabulation:
    """The cells are text, and None where there is no position."""
    from grundy.planning.by_box import positions_in
    from grundy.questions.genus import genera

    require_game(game)
    if checkpoint is not None:
        raise BadInput("a table of genera takes no checkpoint")
    box, listed = _box_of(game, size), game.space.listed
    if box is not None and not game.space.rows and len(box) != game.coordinates:
        raise BadInput(f"the size needs as many numbers as a position of {game.name} has")
    positions = listed or () if box is None else positions_in(box, game, budget)
    cells = np.array(genera(game, positions, budget), object)
    return Tabulation(
        game, "genus", True, cells.reshape(tuple(map(len, box or [cells]))), box, listed
    )


def table_from(
    view: Viewpoint,
    game: Game,
    size: Size | None,
    misere: bool,
    checkpoint: Folder,
    budget: Budget,
    *,
    for_a_file: bool = False,
) -> Tabulation:
    """With `for_a_file`, cells that the memory limit can't hold are made as they are read."""
    box, period, positions = _box_of(game, size), None, game.space.listed
    if box is None:
        cells = _one_by_one(view, budget, () if positions is None else positions)
    else:
        count = math.prod(map(length, box))
        may_stream = any(map(view.game.offer, (Streamer, PeriodTheorem))) and len(box) == 1
        lazy = for_a_file and may_stream and budget.memory_limit // 4 < count < _MOST_STREAMED
        if not lazy:
            budget.require(count, f"a table of {brief(count)} values")
        planner = view.planner(Request(budget, proved=True, upto=box))
        with planner.saving(view.tabulated, checkpoint if len(box) == game.coordinates else None):
            query = BoxQuery(box, view.tabulated, partial(_one_by_one, view, budget))
            found, period = planner.cells(query)
        if isinstance(found, LazyCells) and lazy:
            if view.of != "values":
                found = found.mapped(partial(as_outcomes, losing=view.losing))
            # The writers ask no more of an array than it has.
            return Tabulation(game, view.measure, misere, cast(Array, found), box, None, period)
        cells = found[:]
    cells = cells if view.of == "values" else as_outcomes(cells, view.losing)
    return Tabulation(game, view.measure, misere, cells, box, positions, period)


def short_period(game: Ruleset, budget: Budget) -> Period | None:
    """The game's period, if it is known or can be proved in an instant."""
    if game.coordinates != 1:
        return None
    planner = Planner(game, Request(budget, proved=True))
    found = planner.laws(LawQuery("values"), budget.policy.first_work / 8)
    return found and found.laws[0].period


def _one_by_one(view: Viewpoint, budget: Budget, positions: Sequence[State]) -> Array:
    game, of, planner = view.game, view.tabulated, view.planner(Request(budget, proved=True))
    if positions is game.space.listed and (total := planner.workspace.total) is not None:
        return np.array(list(map(cell_for, total.values(positions))), np.int32)
    cells = []
    for position in reversed(positions):
        if position is None:
            cells.append(NO_POSITION)
            continue
        budget.report("tabulating", len(cells), len(positions))
        found = planner.value(PositionQuery(position, of, alone=True))
        if found.partial:
            raise Infeasible(
                f"the value of {game.name} at {game.presentation.show(position)} is out of reach"
                + advice("; {} goes further", "of")
            )
        cells.append(cell_for(found.valuation.value(position)))
    return np.array(cells[::-1], np.int64 if max(cells, default=0) < 1 << 63 else object)
