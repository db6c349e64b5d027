"""Grow a game's table step by step, watching for a proof of its period."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING

from grundy.core.allowance import Allowance
from grundy.core.cells import NO_POSITION, Shape, cell_for
from grundy.core.convention import Convention
from grundy.core.errors import BadInput, Infeasible
from grundy.core.integers import counted
from grundy.core.offers import StoredAs
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import Quantity
from grundy.engines.arrays import Array, as_outcomes
from grundy.engines.codes.offers import Streamer
from grundy.engines.offers import OutcomeTabulator, PeriodTheorem, Tabulator
from grundy.engines.tables.table import Proof, Table
from grundy.planning import costs, streaming
from grundy.planning.queries import Folder, Request
from grundy.planning.sizes import no_table, show_box

if TYPE_CHECKING:
    from grundy.engines.codes.stream import Stream
    from grundy.engines.grids.grid_table import GridTable
    from grundy.laws.law import Law

_FIRST_CELLS = 64
_SLOW_GROWTH_FROM = 1 << 24


class GrowingTable:
    """The table of one quantity, with the period that it proves and the laws that fit it."""

    def __init__(
        self,
        game: Ruleset,
        convention: Convention,
        request: Request,
        of: Quantity,
        direct: Sequence[Valuation],
    ) -> None:
        budget, _, upto = request
        if game.coordinates is None:
            raise no_table(game)
        if upto is not None and game.coordinates != len(upto):
            raise BadInput(
                f"{game.name} has {counted(game.coordinates, 'coordinate')}, "
                f"but the size {show_box(upto)} has {len(upto)}; write it like "
                f"{','.join(['20'] * game.coordinates)}"
            )
        self.game, self.convention, self.budget = game, convention, budget
        self.grid: GridTable | None = None
        maker = (game.offer(OutcomeTabulator) if of == "outcomes" else None) or game.offer(
            Tabulator
        )
        self.table = maker.table(budget) if maker else self.empty_grid(of, direct)
        self.theorem = game.offer(PeriodTheorem) if self.table.knows_values else None
        self.limit = None if upto is None else tuple(side.stop for side in upto)
        self.proof: Proof | None = None
        # What goes on from the table, where the memory limit can't hold all that is asked for.
        self.stream: Stream | None = None
        # A step cost far more than was forecast, so the table grows no further.
        self.stuck = False
        # The extents that a strip keeps, and the strip that holds the position last asked about.
        self.narrow: dict[int, int] = {}
        self.strip: GrowingTable | None = None
        # The shape that takes in the last counterexample.
        self.needed: Shape | None = None
        self._strips: list[GrowingTable] = []
        self._another = partial(GrowingTable, game, convention, request, of, direct)
        self._resting: tuple[Shape, set[int]] = (), set()
        self._partial_fits: dict[tuple[Quantity, int, Shape], list[Law]] = {}
        self._fits: dict[tuple[Quantity, int], tuple[Shape, int, list[Law]]] = {}

    def empty_grid(self, of: Quantity, direct: Sequence[Valuation]) -> Table:
        from grundy.engines.grids.grid_table import GridTable
        from grundy.engines.offers import Program

        self.grid = grid = GridTable(self.game, self.budget, self.convention)
        usable = [valuation for valuation in direct if valuation.knows_values or of == "outcomes"]
        if usable and self.game.offer(Program) is None:
            grid.shortcut = partial(_cell_by, usable[0])
            grid.knows_values, grid.method = usable[0].knows_values, usable[0].evidence.source
        return grid

    @contextmanager
    def saving(self, folder: Folder) -> Iterator[None]:
        if folder is None:
            yield
            return
        from pathlib import Path

        from grundy.engines.grids.recompute import recompute
        from grundy.engines.tables.checkpoint import Checkpoint

        game, of = self.game, "values" if self.table.knows_values else "outcomes"
        identity, first = game.offer(StoredAs) or StoredAs(lambda: game.name)
        checkpoint = Checkpoint(
            Path(folder),
            f"the {of} of {game.name}",
            f"{of} {identity()}",
            first and f"{of} {first()}",
            partial(recompute, game, self.convention, self.budget),
        )
        with closing(checkpoint):
            self.table.save_to(checkpoint)
            try:
                yield
            finally:
                self.table.save_to(None)

    def strip_holding(self, shape: Shape) -> GrowingTable | None:
        """A table that is as narrow as a position's small coordinates allow, if it has some."""
        narrow = {axis: size for axis, size in enumerate(shape) if size <= costs.WIDEST_STRIP}
        for strip in self._strips:
            if all(shape[axis] <= size for axis, size in strip.narrow.items()):
                return strip
        if self.grid is None or len(narrow) == len(shape) or narrow.keys() <= self.resting:
            return None
        if math.prod(narrow.values()) > costs.MOST_STRIP_STATES:
            return None
        strip = self._another()
        strip.narrow = narrow
        self._strips.append(strip)
        return strip

    def refuted_at(self, position: tuple[int, ...]) -> None:
        """Grow next so that the finders fit their laws to a position, if that is within reach."""
        if self.strip is not None:
            self.strip.refuted_at(position)
        room = 4 ** (1 / len(position))
        shape = tuple(
            self.narrow.get(axis) or max(size, math.ceil(room * min(n + 1, costs.MOST_CELLS)))
            for axis, (size, n) in enumerate(zip(self.table.shape, position, strict=True))
        )
        if not self.table.holds(shape) and self.can_reach(shape, self.work_left / 4):
            self.needed = shape

    @property
    def resting(self) -> set[int]:
        """The axes that the search for a law need not lengthen."""
        shape, resting = self._resting
        if shape != self.table.shape and len(self.table.shape) > 1 and self.table.size:
            from grundy.planning.shapes import resting_axes

            resting = resting_axes(self.game, self.table.array())
            self._resting = self.table.shape, resting
        return resting

    def next_shape(self, goal: Shape | None, factor: float) -> Shape:
        shape = self.table.shape
        if goal is None and self.needed and not self.table.holds(self.needed):
            goal = self.needed
        axes = {axis for axis in range(len(shape)) if goal is None or shape[axis] < goal[axis]}
        if goal is None:
            axes -= self.resting | self.narrow.keys()
        first = max(4, round(_FIRST_CELLS ** (1 / len(shape))))
        grown = (
            self.narrow.get(axis)
            or (max(first, math.ceil(size * factor ** (1 / len(axes)))) if axis in axes else size)
            for axis, size in enumerate(shape)
        )
        return tuple(grown if goal is None else map(max, shape, map(min, grown, goal)))

    def next_step(self, goal: Shape | None, work: float, most_cells: float) -> Shape | None:
        """The next shape, towards `goal` if there is one, that so much more work would reach."""
        table = self.table
        if self.proof or self.stuck or self.stream or (goal is not None and table.holds(goal)):
            return None
        factors = (2.0, 1.25) if table.size < _SLOW_GROWTH_FROM else (1.25,)
        for shape in (self.next_shape(goal, factor) for factor in factors):
            affordable = work == math.inf or table.forecast(shape) <= work
            if shape == table.shape:
                return None
            if not table.size or (affordable and math.prod(shape) <= most_cells):
                return shape
        return None

    def step(self, shape: Shape, allowance: Allowance, cell_work: float) -> None:
        before = self.table.work
        if self.grid is not None:
            self.grid.allowance, self.grid.cell_work = allowance, cell_work
        self.table.grow(shape)
        if self.grid is None:
            allowance.spend(max(0, self.table.work - before))
        if self.theorem is not None:
            self.proof = self.theorem.prove(self.table)

    @property
    def work_left(self) -> float:
        return self.budget.policy.table_work - self.table.work

    def can_reach(self, goal: Shape, work: float) -> bool:
        affordable = self.table.forecast(goal) <= min(work, self.work_left)
        return affordable and not self.stuck and math.prod(goal) <= costs.MOST_CELLS

    def reach(self, goal: Shape, allowance: Allowance, cell_work: float) -> None:
        """Grow until the table holds `goal` or the period is proved, whatever is forecast."""
        self.table.metered = False
        if self.proof is None and (streamer := self.streamer_for(goal)):

            def grow(size: int) -> bool:
                self.reach_whole((size,), allowance, cell_work)
                return self.proof is not None

            self.stream = streaming.stream_to(goal[0], streamer, self.table, grow, self.stream)
        if self.stream is None:
            self.reach_whole(goal, allowance, cell_work)
        else:
            self.proof = self.stream.proof

    def streamer_for(self, goal: Shape) -> Streamer | None:
        """The game's way of streaming, if the memory limit calls for it."""
        needed = self.stream is not None or streaming.is_called_for(self.table, goal[0])
        return self.game.offer(Streamer) if needed and self.table.knows_values else None

    @property
    def extent(self) -> Shape:
        """How far the values are known, held or not."""
        return self.table.shape if self.stream is None else (self.stream.size,)

    def reach_whole(self, goal: Shape, allowance: Allowance, cell_work: float) -> None:
        self.table.wanted = math.prod(goal) if math.prod(goal) < 1 << 40 else 0
        if len(goal) > 1:
            self.step(goal, allowance, cell_work)
        while shape := self.next_step(goal, math.inf, math.inf):
            self.step(shape, allowance, cell_work)

    def grow(
        self,
        goal: Shape | None,
        allowance: Allowance,
        cell_work: float,
        most_cells: int,
        most_work: float = math.inf,
    ) -> None:
        """Grow as far as an allowance is forecast to reach."""
        overrun = costs.TABLE_OVERRUN * self.budget.policy.table_work
        try:
            while shape := self.next_step(
                goal, min(allowance.left, self.work_left, most_work - allowance.spent), most_cells
            ):
                self.step(shape, allowance.overdrawn(overrun), cell_work)
        except Infeasible:
            self.stuck = True
            if not self.table.size:
                raise

    def sample(self, of: Quantity, losing: int = 0) -> Array:
        """The table so far, as values or as outcomes."""
        cells, first = self.table.array(), self.game.space.first
        if first and cells.dtype.kind == "u":
            cells = cells.astype("i")
            cells[:first] = NO_POSITION
        return cells if of == "values" else as_outcomes(cells, losing)

    def laws(self, of: Quantity, losing: int, allowance: Allowance, last: bool) -> list[Law]:
        """The laws that fit. Until the `last` call, a table that grew little is not refitted.

        Only then is a law given that holds in part, since a larger table may show a whole one.
        """
        from grundy.laws.finders import find_laws_in_part

        table = self.table
        if not table.size or (of == "values" and not table.knows_values):
            return []
        if of == "outcomes" and self.convention.form is not None:
            return []  # a compound's numbers do not tell P by being 0
        of_strip = self.strip.fit(of, losing, allowance, last) if self.strip else []
        if (laws := of_strip[:2] + self.fit(of, losing, allowance, last)) or not last:
            return laws
        if (key := (of, losing, table.shape)) not in self._partial_fits:
            sample, names = self.sample(of, losing), self.game.space.names
            self._partial_fits[key] = find_laws_in_part(sample, of, self.budget, names)
        return self._partial_fits[key]

    def fit(self, of: Quantity, losing: int, allowance: Allowance, afresh: bool) -> list[Law]:
        """The laws of this table alone. Unless `afresh`, it must have grown enough to try again."""
        from grundy.laws.finders import find_laws, in_strip

        table = self.table
        shape, work, old = self._fits.get((of, losing), ((0,), 0, []))
        if shape == table.shape or not table.size or (of == "values" and not table.knows_values):
            return old
        growth = costs.REFIT_GROWTH
        due = table.size >= growth * math.prod(shape) or table.work >= growth * work
        if not (afresh or due or old or table.shape == self.needed):
            return []
        names = self.game.space.names
        laws = find_laws(self.sample(of, losing), of, self.budget, names, in_part=False)
        allowance.spend(costs.fitting(table.shape))
        if self.narrow:
            laws = [in_strip(law, self.narrow, table.shape) for law in laws]
        # A law that is found again stays the same object, with all that has been learnt about it.
        known = {law.statement: law for law in old if not law.hidden_entries}
        for place, law in enumerate(laws):
            if known and (same := known.get(law.statement)):
                same.checked_shape, laws[place] = law.checked_shape, same
        self._fits[of, losing] = table.shape, table.work, laws
        return laws


def _cell_by(valuation: Valuation, position: State) -> int:
    game = valuation.game
    if not valuation.covers(position):
        shown = game.presentation.show(position)
        raise Infeasible(f"the values of {game.name} are out of reach from {shown}")
    return cell_for(valuation.value(position))
