"""Grow a game's table step by step, watching for a proof of its period."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import TYPE_CHECKING, Any

from grundy.core.budget import Budget
from grundy.core.cells import D_CELL, INFINITE_DRAW, NO_POSITION, Shape, cell_for
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.integers import counted
from grundy.core.policy import SECOND
from grundy.core.values import Quantity
from grundy.engines.tables.table import Proof, Table
from grundy.questions.sizes import Box, show_box

if TYPE_CHECKING:
    from grundy.laws.law import Law

# The work spent before laws are first sought, and in all unless --upto replaces it.
QUICK = SECOND // 4
FULL = 10 * SECOND
_OVERRUN = FULL // 2  # a forecast falls far short where the cost grows exponentially
_QUICK_CELLS = 1 << 20
_FULL_CELLS = 1 << 28
_FIRST_CELLS = 64
_SLOW_GROWTH_FROM = 1 << 24

Folder = str | PathLike[str] | None


def no_table(game: Game) -> BadInput:
    return BadInput(
        f"the positions of {game.name} are not a fixed number of integers, so it has no table "
        f"to find a law in; solve one position instead, such as {game.example}"
    )


def empty_table(game: Game, budget: Budget, of: Quantity) -> Table:
    if game.coordinates is None:
        raise no_table(game)
    table = (game.outcome_tabulator(budget) if of == "outcomes" else None) or game.tabulator(budget)
    if table is not None:
        return table
    from grundy.engines.tables.grid_table import GridTable

    grid = GridTable(game, budget)
    methods = [m for m in game.methods(budget) if m.knows_values or of == "outcomes"]

    def by_formula(position: Any) -> int:
        if not methods[0].covers(position):
            raise Infeasible(
                f"the values of {game.name} are out of reach from {game.show(position)}"
            )
        return cell_for(methods[0].value(position))

    if methods:
        grid.shortcut, grid.knows_values, grid.method = (
            by_formula,
            methods[0].knows_values,
            methods[0].name,
        )
    return grid


def as_outcomes(cells: Any, losing: int = 0) -> Any:
    """Cells of values as cells of outcomes, where the value `losing` is P."""
    import numpy as np

    outcomes = (
        (cells != losing).view(np.int8)
        if cells.dtype != object
        else (cells != losing).astype(np.int8)
    )
    if cells.dtype.kind != "u":
        outcomes[cells == INFINITE_DRAW] = D_CELL
        outcomes[cells == NO_POSITION] = NO_POSITION
    return outcomes


class Explorer:
    def __init__(self, game: Game, budget: Budget, of: Quantity, upto: Box | None) -> None:
        if upto is not None and game.coordinates is not None and game.coordinates != len(upto):
            raise BadInput(
                f"{game.name} has {counted(game.coordinates, 'coordinate')}, "
                f"but the size {show_box(upto)} has {len(upto)}; write it like "
                f"{','.join(['20'] * game.coordinates)}"
            )
        self.game, self.budget = game, budget
        self.table = empty_table(game, budget, of)
        self.limit = None if upto is None else tuple(side.stop for side in upto)
        self.proof: Proof | None = None
        self.stuck = False
        self._laws: dict[tuple[Shape, Quantity, int], list[Law]] = {}

    @contextmanager
    def saving(self, folder: Folder) -> Iterator[None]:
        if folder is None:
            yield
            return
        from pathlib import Path

        from grundy.engines.tables.checkpoint import Checkpoint

        of = "values" if self.table.knows_values else "outcomes"
        name = f"the {of} of {self.game.name}"
        checkpoint = Checkpoint(Path(folder), name, f"{of} {self.game.fingerprint()}")
        self.table.save_to(checkpoint)
        try:
            yield
        finally:
            checkpoint.close()

    def next_shape(self, goal: Shape | None, factor: float) -> Shape:
        shape = self.table.shape
        first = max(4, round(_FIRST_CELLS ** (1 / len(shape))))
        grown = [max(first, math.ceil(extent * factor ** (1 / len(shape)))) for extent in shape]
        if goal is None and len(shape) > 1 and self.table.size > 4096:
            from grundy.laws.states import settled_extent

            # A coordinate that has stopped mattering need not grow.
            settled = [settled_extent(self.table.array(), axis) for axis in range(len(shape))]
            if not all(settled):
                grown = [
                    old if done else new
                    for old, new, done in zip(shape, grown, settled, strict=True)
                ]
        if goal is None:
            return tuple(grown)
        return tuple(map(max, shape, map(min, grown, goal)))

    def step(self, goal: Shape | None, allowance: float, most_cells: float) -> bool:
        """Grow once, towards `goal` if there is one. False if that would exceed the allowance."""
        table = self.table
        if self.proof is not None or self.stuck or (goal is not None and table.holds(goal)):
            return False
        factors = (2.0, 1.25) if table.size < _SLOW_GROWTH_FROM else (1.25,)
        for shape in (self.next_shape(goal, factor) for factor in factors):
            affordable = allowance == math.inf or table.work + table.forecast(shape) <= allowance
            if not table.size or (affordable and math.prod(shape) <= most_cells):
                table.ceiling = allowance + _OVERRUN
                table.grow(shape)
                if table.knows_values:
                    self.proof = self.game.prove(table)
                return True
        return False

    def can_reach(self, goal: Shape, allowance: float) -> bool:
        work = self.table.work + self.table.forecast(goal)
        return work <= allowance and math.prod(goal) <= _FULL_CELLS

    def reach(self, goal: Shape) -> None:
        """Grow until the table holds `goal` or the period is proved, whatever that takes."""
        self.table.metered, self.table.ceiling = False, math.inf
        self.table.wanted = math.prod(goal) if math.prod(goal) < 1 << 40 else 0
        if len(goal) > 1:
            self.table.grow(goal)
        while self.step(goal, math.inf, math.inf):
            pass

    def explore(self, allowance: float, goal: Shape | None = None) -> None:
        """Grow within an allowance, or to the user's limit, which replaces the full one."""
        cells = _QUICK_CELLS if allowance <= QUICK else _FULL_CELLS
        if self.limit is not None:
            goal = self.limit if goal is None else tuple(map(min, goal, self.limit))
            if allowance > QUICK:
                self.reach(goal)
                return
        try:
            while self.step(goal, allowance, cells):
                pass
        except Infeasible:
            self.stuck = True
            if not self.table.size:
                raise

    def sample(self, of: Quantity, losing: int = 0) -> Any:
        """The table so far, as values or as outcomes."""
        cells = self.table.array()
        if self.game.first and cells.dtype.kind == "u":
            cells = cells.astype("i")
            cells[: self.game.first] = NO_POSITION
        return cells if of == "values" else as_outcomes(cells, losing)

    def laws(self, of: Quantity, losing: int = 0) -> list[Law]:
        from grundy.laws.finders import find_laws

        key = self.table.shape, of, losing
        if key not in self._laws:
            usable = self.table.size and (self.table.knows_values or of == "outcomes")
            self._laws[key] = find_laws(self.sample(of, losing), of, self.budget) if usable else []
        return self._laws[key]
