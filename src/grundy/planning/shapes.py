"""Which coordinates of a table need not grow."""

import random
from contextlib import suppress
from itertools import islice

from grundy.core.cells import Shape
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import expand
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.engines.arrays import Array
from grundy.engines.offers import Program
from grundy.laws.axes import EQUAL_SLICES, bounded_extent, settled_extent

_LONGEST_STATE = 40
_PROBES = 6
_OPTIONS_PROBED = 200
# A smaller table may seem to have settled by chance.
_LEAST_SETTLED_CELLS = 4096


def resting_axes(game: Ruleset, cells: Array) -> set[int]:
    """Those along which the positions have ended, or the cells have stopped changing.

    It is every axis only where the game has no more positions.
    """
    ended = {axis for axis in range(cells.ndim) if bounded_extent(cells, axis)}
    resting = ended | {
        axis
        for axis, size in enumerate(cells.shape)
        if axis not in ended
        and (extent := settled_extent(cells, axis)) + EQUAL_SLICES - 1 <= size
        and (
            (4 * extent <= size and cells.size > _LEAST_SETTLED_CELLS)
            or (size <= _LONGEST_STATE and _kept_small(game, cells.shape, axis))
            or (size > _LONGEST_STATE and _reset_within(game, axis, size - EQUAL_SLICES))
        )
    }
    return resting if len(resting) < cells.ndim else ended


def _reset_within(game: Ruleset, axis: int, extent: int) -> bool:
    """Whether the rule's families show that every move leads to the first slices of an axis."""
    from grundy.engines.rules.bounded import bounds_of

    program = game.offer(Program)
    bound = program and bounds_of(program).get(axis)
    return bound is not None and bound.resets and bound.extent <= extent


def _kept_small(game: Ruleset, shape: Shape, axis: int) -> bool:
    """Whether the moves from the last slice along an axis all seem to lead well back from it."""
    chance, moved = random.Random(0), False
    for _ in range(_PROBES):
        place = [chance.randrange(size // 2, size) for size in shape]
        place[axis] = shape[axis] - 1
        with suppress(BadInput, Infeasible):
            if game.space.exists(position := tuple(place)):
                options = patient_options(game, position, _OPTIONS_PROBED)
                for step in islice(expand(options), _OPTIONS_PROBED):
                    moved = True
                    if any(
                        type(part) is not tuple or part[axis] + EQUAL_SLICES >= shape[axis]
                        for part in step.parts
                    ):
                        return False
    return moved
