"""Strategies that give every cell of a box."""

import math
from contextlib import suppress
from functools import partial
from itertools import islice

from grundy.core.budget import Budget
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import brief, length
from grundy.core.options import State, unlabel
from grundy.core.period import Period
from grundy.core.ruleset import Ruleset
from grundy.engines.arrays import Array
from grundy.engines.offers import Program
from grundy.planning import costs
from grundy.planning.queries import NOT_FOR_THIS, BoxQuery, Cells, GaveUp, Turn
from grundy.planning.sizes import Box, places_in
from grundy.planning.workspace import Workspace

_CHUNK = 1 << 20
_SMALL_BOX, _SAMPLED_OPTIONS = 4096, 256


def apart(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    """Each position by itself, where no table from the corner would be of use to the box."""
    game, box = space.game, query.box
    if game.coordinates is None or (
        len(box) != game.coordinates and admitted(game, (1,) * len(box)) is not None
    ):
        return _one_by_one(space, query)
    below, within = math.prod(side.stop for side in box), math.prod(map(len, box))
    near = below <= max(costs.FIRST_ROUND_CELLS, 16 * within) and not _is_left_far(game, box)
    if near or space.table(query.of).table.checkpoint:
        return NOT_FOR_THIS
    try:
        return _one_by_one(space, query)
    except Infeasible as error:
        return GaveUp(str(error))


def _is_left_far(game: Ruleset, box: Box) -> bool:
    """Whether a rule's moves lead from a small box to where no table reaches, as with bit masks."""
    if len(box) < 2 or game.offer(Program) is None or math.prod(map(len, box)) > _SMALL_BOX:
        return False
    widest = corner = tuple(side.stop - 1 for side in box)
    with suppress(BadInput, Infeasible):
        if admitted(game, corner) is not None:
            for _, option in map(unlabel, islice(game.options(corner), _SAMPLED_OPTIONS)):
                if type(option) is tuple and len(option) == len(box):
                    widest = tuple(map(max, widest, option))
    return math.prod(side + 1 for side in widest) > costs.MOST_CELLS


def from_the_corner(space: Workspace, query: BoxQuery, turn: Turn) -> Cells:
    growing, box = space.table(query.of), query.box
    goal = tuple(side.stop for side in box)
    try:
        growing.reach(goal, turn.unbounded, space.long_search)
    except (BadInput, Infeasible):
        if not space.game.space.sparse or growing.table.checkpoint or not any(s.start for s in box):
            raise
        # The fault may lie below the box, in cells that it never needs.
        return _one_by_one(space, query)
    period = growing.proof and growing.proof.period
    if not growing.table.holds(goal) and (period is not None or growing.stream is not None):
        from grundy.engines.tables.lazy_cells import LazyCells

        if growing.stream is not None:
            return Cells(LazyCells(growing.stream.read, box[0]), period)
        assert period is not None
        return Cells(LazyCells(partial(unrolled, period, budget=space.budget), box[0]), period)
    return Cells(growing.sample("values")[tuple(slice(s.start, s.stop) for s in box)], period)


def _one_by_one(space: Workspace, query: BoxQuery) -> Cells:
    positions = positions_in(query.box, space.game, space.budget)
    return Cells(query.cells_of(positions).reshape([len(side) for side in query.box]))


def positions_in(box: Box, game: Ruleset, budget: Budget) -> list[State]:
    """Each cell as a position, or None if it is not one."""
    count = math.prod(map(length, box))
    budget.require(100 * count, f"a table of {brief(count)} separate positions")
    return [admitted(game, place) for place in places_in(box, game)]


def admitted(game: Ruleset, place: State) -> State:
    """A cell as a position, or None if it is not one."""
    coordinates = len(place) if type(place) is tuple else 1
    if coordinates == game.coordinates and not game.space.exists(place):
        return None
    try:
        return game.admit(place)
    except BadInput as error:
        if error.__cause__ is not None:
            raise
        return None


def unrolled(period: Period, heaps: range, budget: Budget) -> Array:
    import numpy as np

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
