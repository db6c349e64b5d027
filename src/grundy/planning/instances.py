"""A rule at small values of its parameters: its tables, and the laws of those."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from numbers import Integral

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.cells import NO_POSITION
from grundy.core.convention import Convention
from grundy.core.errors import BadInput, Infeasible
from grundy.core.policy import SECOND
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity
from grundy.engines.arrays import Array
from grundy.engines.offers import Program
from grundy.games.rule import Rule
from grundy.ir.lift import Lifted, Opaque
from grundy.ir.nodes import Constant, Input, walk
from grundy.laws.constants import Point
from grundy.laws.finders import find_laws
from grundy.laws.law import Law
from grundy.laws.sketches import SKETCHERS, Sketch
from grundy.planning.growth import GrowingTable
from grundy.planning.parameter_terms import ParameterTerms
from grundy.planning.queries import Request
from grundy.planning.sums import Sums

Sketcher = Callable[[Array, Quantity], Sketch | None]

_TABLE_WORK = SECOND
_CHEAP = SECOND / 20
_MOST_CELLS = 1 << 17
# Nominal work: making an instance, and a cell that is sketched or compared with a law.
_INSTANCE_WORK, _CELL_WORK, _FINDERS_WORK = 5e6, 300, 1e8


def integer_settings(rule: Rule) -> dict[str, int]:
    """The parameters that are integers, by default or as given."""
    settings = {name: parameter.default for name, parameter in rule.own.items()} | rule.keywords
    return {
        name: int(value)
        for name, value in settings.items()
        if isinstance(value, Integral) and not isinstance(value, bool)
    }


class Instances:
    """In misère play each instance is a `Sums`."""

    def __init__(
        self, rule: Rule, names: Sequence[str], convention: Convention, allowance: Allowance
    ) -> None:
        self.rule, self.convention, self.allowance = rule, convention, allowance
        self.inputs = tuple(map(Input, names))
        self.coordinates = rule.coordinates or 1
        # The options, and then any test of positions. There are none unless they serve all values.
        self.programs, others = (self._lifted((value,) * len(names)) for value in (2, 3))
        self.is_readable = bool(others) and [x.program for x in self.programs] == [
            x.program for x in others
        ]
        self.terms = ParameterTerms(self.programs, self.inputs)
        self._mistake: BadInput | None = None
        self._tables: dict[Point, GrowingTable | None] = {}
        self._sketches: dict[tuple[Point, Quantity, Sketcher], Sketch | None] = {}
        self._scales: dict[Point, int] = {}

    def _lifted(self, point: Point) -> list[Lifted]:
        program = self.game(point).offer(Program)
        try:
            return [program.options(), *filter(None, [program.validity()])] if program else []
        except Opaque:
            return []

    def require_a_table(self) -> None:
        """Raise the rule's own error, if it has failed at every value."""
        if self._mistake is not None and not any(self._tables.values()):
            raise self._mistake

    def game(self, point: Point) -> Ruleset:
        rule = self.rule.using(**{x.name: v for x, v in zip(self.inputs, point, strict=True)})
        return Sums(rule) if self.convention.ended else rule

    def extent(self, point: Point) -> int:
        """The side of a table that shows what the parameters do."""
        if point not in self._scales:
            self._scales[point] = self.terms.scale(point)
        scale = self._scales[point]
        if self.coordinates == 1:
            return 2 * scale + min(16 * scale, 4096) + 256
        return 7 * scale + 40 if self.coordinates == 2 else 3 * scale + 8

    def is_small(self, point: Point) -> bool:
        return bool(self.extent(point) ** self.coordinates <= _MOST_CELLS)

    def cells(self, point: Point, of: Quantity, extent: int) -> Array | None:
        """None where the rule fails at these values, or its table takes too long."""
        shape = (extent,) * self.coordinates
        if point not in self._tables:
            self._spend(_INSTANCE_WORK)
            game, request = self.game(point), Request(self.allowance.budget)
            self._tables[point] = GrowingTable(game, self.convention, request, "values", [])
        growing = self._tables[point]
        if growing is None or (of == "values" and not growing.table.knows_values):
            return None
        if not growing.table.holds(shape):
            try:
                growing.step(shape, self.allowance.part(_TABLE_WORK, 2), _TABLE_WORK / 10)
            except (BadInput, Infeasible) as error:
                self._mistake = self._mistake or (error if isinstance(error, BadInput) else None)
                del self._tables[point]
                self._spend(0)  # a table that the allowance cut short may be tried again
                self._tables[point] = None
                return None
        return growing.sample(of)[tuple(map(slice, shape))].astype(np.int64)

    def _spend(self, work: float) -> None:
        self.allowance.budget.check()
        if not self.allowance.left:
            raise Infeasible("its tables at small values of the parameters take too long")
        self.allowance.spend(work)

    @property
    def sketchers(self) -> list[Sketcher]:
        """The finders come last, since they cost most."""
        return [*SKETCHERS, self.found]

    def found(self, cells: Array, of: Quantity) -> Sketch | None:
        self._spend(_FINDERS_WORK)
        laws = find_laws(cells, of, self.allowance.budget)
        return Sketch(laws[0].kind, laws[0].statement.body) if laws else None

    def sketch(self, point: Point, of: Quantity, sketcher: Sketcher) -> Sketch | None:
        key = point, of, sketcher
        if key not in self._sketches:
            cells = self.cells(point, of, self.extent(point))
            found = None if cells is None else sketcher(cells, of)
            self._spend(0 if cells is None else _CELL_WORK * cells.size)
            if found is None and cells is not None and sketcher == self.found:
                longest = self._affordable(point, of, len(cells), self._longest)
                cells = self.cells(point, of, longest)
                found = None if cells is None else sketcher(cells, of)
            self._sketches[key] = found
        return self._sketches[key]

    @property
    def _longest(self) -> int:
        return int(_MOST_CELLS ** (1 / self.coordinates))

    def _affordable(self, point: Point, of: Quantity, extent: int, wanted: int) -> int:
        """The side, from `extent` towards `wanted`, that a table reaches with little work."""
        while extent < wanted and self.cells(point, of, extent) is not None:
            longer, growing = min(wanted, 2 * extent), self._tables[point]
            if growing is None or growing.table.forecast((longer,) * self.coordinates) > _CHEAP:
                break
            extent = longer
        return extent

    def follows(self, point: Point, law: Law | None, far: bool = False) -> bool:
        """Whether a law gives every cell of a table that is long enough to show its constants.

        Play may change only at a power of a parameter, which a table that goes `far` would show.
        """
        if law is None:
            return False
        largest = max((n.value for n in walk(law.statement) if isinstance(n, Constant)), default=0)
        extent = max(self.extent(point), min(2 * largest, self._longest))
        wanted = self._longest // 2 if far else 4096 * (self.coordinates == 1)
        extent = self._affordable(point, law.of, extent, wanted)
        if (cells := self.cells(point, law.of, extent)) is None:
            return False
        self._spend(_CELL_WORK * cells.size)
        places = product(*map(range, cells.shape))
        try:
            return all(
                cell == NO_POSITION or law(*place) == cell
                for place, cell in zip(places, cells.ravel().tolist(), strict=True)
            )
        except (ArithmeticError, LookupError, ValueError):
            return False
