"""Strategies that find who wins without the values, at a bit for each cell or with no table."""

from __future__ import annotations

from contextlib import suppress
from math import prod
from typing import TYPE_CHECKING

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.compiling import compiling
from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence
from grundy.core.integers import brief
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.arrays import Array
from grundy.engines.offers import Program
from grundy.planning.kept import first_next_time, kept
from grundy.planning.queries import (
    NOT_FOR_THIS,
    NOT_YET,
    BoxQuery,
    Cells,
    GaveUp,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.engines.rules.outcomes.rows import OutcomeSweep

# What a cell of values costs at the least, where its moves have shapes.
_VALUE_WORK = 50
_MOST_CELLS = 1 << 50


def sweep_for(space: Workspace, shape: Shape) -> OutcomeSweep | None:
    """A sweep of the rule's outcomes, if it has one and a table of values would be slower."""
    program, cells = space.game.offer(Program), prod(shape)
    if program is None or not 1 < len(shape) == program.coordinates:
        return None
    few = cells * _VALUE_WORK <= space.budget.policy.engines.compiled_table_work
    if few or cells > _MOST_CELLS or space.convention.form is not None:
        return None
    return kept(space, sweep_for, lambda: _sweep(program, space))


def _sweep(program: Program, space: Workspace) -> OutcomeSweep | None:
    from grundy.engines.rules.outcomes.cone_sweep import ConeSweep
    from grundy.engines.rules.outcomes.cones import cones_of
    from grundy.ir.families import Opaque, moves_of

    misere = bool(space.convention.ended)
    try:
        rule, valid = program.options(), program.validity()
    except Opaque:
        return None
    if space.game.space.has_gaps and valid is None:
        return None
    with suppress(Opaque):
        cones = cones_of(moves_of(rule)) if valid is None else None
        if cones is not None and all(map(ConeSweep.suits, cones)):
            return ConeSweep(cones, misere)
    with compiling():
        from grundy.engines.rules.outcomes.bit_sweep import BitSweep

        return BitSweep(rule, valid, misere) if BitSweep.suits(rule) else None


def box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    shape = tuple(side.stop for side in query.box)
    if query.of != "outcomes" or (sweep := sweep_for(space, shape)) is None:
        return NOT_FOR_THIS
    if space.table(query.of).table.checkpoint:
        return NOT_FOR_THIS
    import numpy as np

    sides = tuple(map(len, query.box))
    space.budget.require(2 * prod(sides), f"a table of {brief(prod(sides))} outcomes")
    cells, done = np.empty((prod(sides[:-1]), sides[-1]), np.int8), 0
    try:
        for rows in sweep.rows(shape, space.budget):
            found = rows.cells(rows.heads(shape, query.box)[0], query.box[-1])
            cells[done : done + len(found)] = found
            done += len(found)
    except Infeasible as error:
        return GaveUp(str(error))
    return Cells(cells.reshape(sides))


@first_next_time
def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    shape, values = space.goal(query.position), query.of == "values"
    if shape is None or turn.optional or (values and not query.alone) or space.request.upto:
        return NOT_FOR_THIS
    last = kept(space, _Bits, list[_Bits])
    if not (last and last[0].covers(query.position)):
        if (sweep := sweep_for(space, shape)) is None:
            return NOT_FOR_THIS
        work, memory = sweep.work(shape), prod(shape[:-1]) * (shape[-1] + 63) / 8
        memory *= 2 + sweep.has_gaps
        if work > turn.whole.left / 2 or memory > space.budget.memory_limit:
            return NOT_FOR_THIS
        # Values are asked for first, while a table of them may yet be within reach.
        if work > turn.allowance.left or (
            values and not turn.last and _may_reach(space, shape, turn)
        ):
            return NOT_YET
        turn.allowance.spend(work)
        try:
            last[:] = [_Bits(space.game, space.budget, sweep, shape)]
        except Infeasible as error:
            return GaveUp(str(error))
    bits = last[0]
    return Valued(bits, bits.evidence, partial=values and bits.value(query.position) != 0)


def _may_reach(space: Workspace, shape: Shape, turn: Turn) -> bool:
    growing = space.tables.get("values")
    return turn.first or (growing is not None and growing.can_reach(shape, turn.whole.left))


class _Bits(Valuation):
    knows_values = False

    def __init__(self, game: Ruleset, budget: Budget, sweep: OutcomeSweep, shape: Shape) -> None:
        import numpy as np

        from grundy.engines.rules.outcomes.rows import words_for

        super().__init__(game, budget, Evidence("computation", "table of outcomes"))
        self.shape, losing = shape, np.empty((prod(shape[:-1]), words_for(shape)), np.int64)
        for rows in sweep.rows(shape, budget):
            losing[rows.first : rows.first + len(rows.losing)] = rows.losing
        self.losing: Array = losing.reshape(*shape[:-1], -1)

    def covers(self, position: State) -> bool:
        needed = self.game.space.shape_holding(position)
        return needed is not None and all(map(int.__le__, needed, self.shape))

    def value(self, position: State) -> Value:
        *head, last = position
        return 0 if self.losing.item(*head, last >> 6) >> (last & 63) & 1 else POSITIVE
