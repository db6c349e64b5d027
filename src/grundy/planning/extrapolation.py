"""A law of small values of a rule's parameters, with the given values put in."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from itertools import product

from grundy.core.allowance import Allowance
from grundy.core.cells import NO_POSITION, Shape
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.options import State
from grundy.core.values import Quantity
from grundy.games.rule import Rule
from grundy.laws.constants import Point
from grundy.laws.law import Law
from grundy.laws.valuation import LawValuation
from grundy.planning.growth import GrowingTable
from grundy.planning.instances import Instances, integer_settings
from grundy.planning.law_trial import Finding, LawTrial
from grundy.planning.parameter_fit import MOST_PARAMETERS, Fitted, Fitter
from grundy.planning.proving import LawProofs
from grundy.planning.sums import Sums
from grundy.planning.workspace import Workspace

# Parameters above the first are varied, and failing that those above the second.
_LARGE, _SMALL = 16, 2
_MOST_COMPARED = 4096
_FAR = (1 << 63) - 1


def families(space: Workspace, allowance: Allowance) -> dict[Instances, Point]:
    """The ways to vary the game's parameters, each with the values that give the game itself."""
    rule = space.game.game if isinstance(space.game, Sums) else space.game
    if not isinstance(rule, Rule):
        return {}
    settings, found = integer_settings(rule), {}
    choices = [tuple(x for x in settings if settings[x] > least) for least in (_LARGE, _SMALL)]
    for names in dict.fromkeys(choices):
        if 0 < len(names) <= MOST_PARAMETERS:
            instances = Instances(rule, names, space.convention, allowance)
            point = tuple(settings[name] for name in names)
            if instances.is_readable and instances.terms.scale(point) > _LARGE:
                found[instances] = point
    return found


def extrapolate(
    space: Workspace, choices: dict[Instances, Point], of: Quantity, allowance: Allowance
) -> Extrapolation | None:
    with suppress(Infeasible):
        for instances, point in choices.items():
            instances.allowance = allowance
            if fitted := Fitter(instances, of).around(point):
                return Extrapolation(space, instances, fitted, point)
    return None


class Extrapolation(LawProofs):
    """The workspace's game is the instance at `point`."""

    def __init__(
        self, space: Workspace, instances: Instances, fitted: Fitted, point: Point
    ) -> None:
        law = fitted.law.instance(point)
        assert law is not None
        super().__init__(space.game, law, space.convention.ended)
        self.space, self.instances, self.fitted, self.point = space, instances, fitted, point
        self.source = f"{law.kind} law of the {law.of}, from {fitted.tested}"
        self.valuation = LawValuation(
            space.game, space.budget, law, Evidence("fitted law", self.source)
        )

    @property
    def can_be_tabulated(self) -> bool:
        """Whether a table of the game itself may show what its parameters do."""
        return self.instances.is_small(self.point)

    @cached_property
    def shape(self) -> Shape:
        """The corner of the game's own table that the law is compared with."""
        count = self.instances.coordinates
        side = int(_MOST_COMPARED ** (1 / count))
        shapes = (growing.table.shape for growing in self._tables)
        return max((tuple(min(n, side) for n in s) for s in shapes), default=(1,) * count)

    @property
    def _tables(self) -> list[GrowingTable]:
        tables = self.space.tables.values()
        exact = self.law.of == "values"
        return [t for t in tables if t.table.size and (t.table.knows_values or not exact)]

    @cached_property
    def _doubt(self) -> str | None:
        if doubt := self.fitted.doubt(self.instances, [self.point]):
            return doubt
        for cells in (growing.sample(self.law.of) for growing in self._tables):
            for place in product(*map(range, map(min, self.shape, cells.shape))):
                if cells[place] not in (NO_POSITION, self.law(*place)):
                    return "it fails at the given ones"
        return None

    @cached_property
    def _trial(self) -> LawTrial:
        return LawTrial(self.valuation, self.shape, self.space.convention)

    def examine(self, position: State) -> Finding:
        """Whether the law may stand as a conjecture at a position."""
        return Finding(self._doubt) if self._doubt else self._trial.examine(position)

    def examine_far_out(self) -> Finding:
        return Finding(self._doubt) if self._doubt else far_out(self._trial, self.law)


def far_out(trial: LawTrial, law: Law) -> Finding:
    count = len(law.names)
    far = [_FAR - _FAR // 3 * (count - 1 - axis) // count for axis in range(count)]
    position = tuple(far) if count > 1 else far[0]
    with suppress(BadInput, Infeasible):  # a rule need not work that far out
        if trial.game.space.exists(position):
            return trial.examine(position)
    return Finding(None)
