"""The values or outcomes of every position in a box. Never conjectured."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, cell_for
from grundy.core.errors import BadInput, Infeasible, OutOfReach
from grundy.core.game import Game
from grundy.core.integers import brief, length
from grundy.core.period import Period
from grundy.core.values import Quantity, check_quantity
from grundy.questions.analyst import Analyst, Request
from grundy.questions.explorer import QUICK, Explorer, Folder, as_outcomes
from grundy.questions.misere import Misere
from grundy.questions.sizes import Box, Size, as_box, places_in, require_game

_CHUNK = 1 << 20


class Tabulation(NamedTuple):
    """`cells` covers `box`, or else the list `positions`. A negative cell has no value."""

    game: Game
    of: Quantity
    misere: bool
    cells: Any
    box: Box | None
    positions: Sequence[Any] | None = None
    period: Period | None = None

    @property
    def signed_type(self) -> Any:
        if self.cells.dtype.kind != "u":
            return self.cells.dtype
        largest = int(self.cells.max(initial=0))
        return next(t for t in (np.int16, np.int32, np.int64) if largest <= np.iinfo(t).max)


def table(
    game: Game,
    size: Size | None = None,
    *,
    of: Quantity = "values",
    misere: bool = False,
    checkpoint: Folder = None,
    budget: Budget | None = None,
) -> Any:
    """A signed NumPy array of the values of 0..size, with -1 where there is none.

    `size` may be a range, or a tuple with one for each coordinate; a move graph needs none.
    Outcomes, which misère play always gives, are 0 for P, 1 for N and 2 for D.
    """
    found = tabulate(game, size, of, misere, checkpoint, budget or Budget())
    cells = found.cells.astype(found.signed_type, copy=False)
    return np.maximum(cells, NO_POSITION, out=cells)


def viewpoint(game: Game, of: Quantity, misere: bool) -> tuple[Game, Quantity, int]:
    """The game to tabulate, what to tabulate of it, and the value that means P."""
    require_game(game)
    check_quantity(of)
    if not misere:
        return game, of, 0
    game.for_misere(())
    return (game, "values", 1) if game.tameness else (Misere(game), "outcomes", 0)


def tabulate(
    game: Game, size: Size | None, of: Quantity, misere: bool, checkpoint: Folder, budget: Budget
) -> Tabulation:
    source, needed, losing = viewpoint(game, of, misere)
    of = "outcomes" if misere else of
    box, period, positions = None, None, game.every_position()
    if positions is not None:
        if size is not None:
            raise BadInput(f"the table of {game.name} lists its vertices, so it takes no size")
        cells = _one_by_one(source, positions, needed, budget)
    elif game.coordinates is None and game.form not in ("whole row", "any"):
        raise BadInput(
            f"the positions of {game.name} are not numbers, so it has no table; "
            f"solve one position instead, such as {game.example}"
        )
    elif size is None:
        example = ",".join(["20"] * (game.coordinates or 3))
        raise BadInput(f"a table of {game.name} needs a size, such as {example}")
    else:
        box = as_box(size)
        count = math.prod(map(length, box))
        budget.require(count, f"a table of {brief(count)} values")
        cells, period = _box_cells(source, box, needed, checkpoint, budget)
    cells = cells if of == "values" else as_outcomes(cells, losing)
    return Tabulation(game, of, misere, cells, box, positions, period)


def short_period(game: Game, budget: Budget) -> Period | None:
    """The game's period, if it is known or can be proved in an instant."""
    law = game.law()
    if law is not None or not game.provable:
        return None if law is None else law.period
    explorer = Explorer(game, budget, "values", None)
    explorer.explore(QUICK // 8)
    return explorer.proof and explorer.proof.period


def _box_cells(
    game: Game, box: Box, of: Quantity, checkpoint: Folder, budget: Budget
) -> tuple[Any, Period | None]:
    def one_by_one() -> Any:
        count = math.prod(map(len, box))
        budget.require(100 * count, f"a table of {count:,} separate positions")
        positions = [_admitted(game, place) for place in places_in(box, game)]
        return _one_by_one(game, positions, of, budget).reshape([len(side) for side in box])

    if game.coordinates is None or (
        len(box) != game.coordinates and _admitted(game, (1,) * len(box)) is not None
    ):
        return one_by_one(), None
    explorer, goal = Explorer(game, budget, of, box), tuple(side.stop for side in box)
    if math.prod(goal) > max(1 << 20, 16 * math.prod(map(len, box))) and checkpoint is None:
        try:
            return one_by_one(), None
        except OutOfReach:
            budget.check()
    table = explorer.table
    if len(goal) == 1 and table.is_closed and goal[0] <= budget.memory_limit // 2:
        table.reserve(goal[0])
    try:
        with explorer.saving(checkpoint):
            explorer.reach(goal)
    except (BadInput, Infeasible):
        if not game.sparse or checkpoint is not None or not any(side.start for side in box):
            raise
        return one_by_one(), None  # the fault may lie below the box, in cells that it never needs
    if explorer.proof is not None and not table.holds(goal):
        return _unrolled(explorer.proof.period, box[0], budget), explorer.proof.period
    cells = explorer.sample("values")[tuple(slice(side.start, side.stop) for side in box)]
    return cells, explorer.proof and explorer.proof.period


def _admitted(game: Game, place: Any) -> Any:
    """A cell as a position, or None if it is not one."""
    coordinates = len(place) if type(place) is tuple else 1
    if coordinates == game.coordinates and not game.exists(place):
        return None
    try:
        return game.admit(place)
    except BadInput as error:
        if error.__cause__ is not None:
            raise
        return None


def _one_by_one(game: Game, positions: Sequence[Any], of: Quantity, budget: Budget) -> Any:
    analyst = Analyst(game, Request(budget, of, proved=True))
    if analyst.total is not None and positions is game.every_position():
        return np.array(list(map(cell_for, analyst.total.values(positions))), np.int32)
    cells = []
    for position in reversed(positions):
        if position is None:
            cells.append(NO_POSITION)
            continue
        if not len(cells) % 64:
            budget.report("tabulating", len(cells), len(positions))
        value = (method := analyst.method_for(position, alone=True)).value(position)
        if of == "values" and not method.knows_values and value != 0:
            raise Infeasible(
                f"the value of {game.name} at {game.show(position)} is out of reach; "
                "--of outcomes goes further"
            )
        cells.append(cell_for(value))
    return np.array(cells[::-1], np.int64 if max(cells, default=0) < 1 << 63 else object)


def _unrolled(period: Period, heaps: range, budget: Budget) -> Any:
    known = np.asarray(period.values[: period.end])
    largest = int(known.max()) + heaps.stop // period.length * period.saltus
    dtype = np.min_scalar_type(largest)
    budget.require(len(heaps) * dtype.itemsize, f"a table of {len(heaps):,} values")
    cells = np.empty(
        len(heaps), dtype if largest < 1 << 32 else object if largest >> 63 else np.int64
    )
    head = min(len(heaps), max(0, period.preperiod - heaps.start) + period.length)
    for start in range(0, head, _CHUNK):
        cells[start : min(head, start + _CHUNK)] = period.run(
            heaps[start : min(head, start + _CHUNK)]
        )
    done, repeating = head, period.length
    while done < len(heaps):
        count = min(repeating, len(heaps) - done)
        earlier = cells[done - repeating : done - repeating + count]
        np.add(earlier, repeating // period.length * period.saltus, out=cells[done : done + count])
        done += count
        repeating *= 1 if repeating > _CHUNK else 2
        budget.report("tabulating", done, len(heaps))
    return cells
