"""Plan for the largest components of a sum, and share what is found with the smaller ones."""

from collections.abc import Sequence
from contextlib import suppress

from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import WIN, State, parts_of, unlabel
from grundy.core.valuation import Shortcuts, Valuation
from grundy.core.values import Quantity, least_missing
from grundy.planning.planner import Planner
from grundy.planning.queries import PositionQuery, Valued

# So many components are each planned for, before a conjecture is shared.
_PLANNED_ALONE = 16
_FEW_OPTIONS = 32
_MOST_SOURCES = 8


def plan_all(planner: Planner, positions: Sequence[State], of: Quantity) -> dict[State, Valued]:
    """A valuation of each position; or of none, once the workspace has one for the whole game."""
    space, found = planner.workspace, dict[State, Valued]()
    kinds = set(map(type, positions))
    tabular = kinds == {int} or (kinds == {tuple} and all(map(space.goal, positions[:1])))
    try:
        # The largest goes first, so that the table is sized once.
        top = max(positions) if tabular else positions[0]
    except TypeError:
        tabular, top = False, positions[0]
    had_total = space.total is not None
    first = planner.value(PositionQuery(top, of, False))
    if space.total is not None and not had_total:
        return {}
    order = sorted(set(positions), reverse=True) if kinds == {int} else dict.fromkeys(positions)
    sources = [_Source(top, first)]
    found[top] = first
    if first.valuation.holds_below and kinds == {tuple} and len(order) > _PLANNED_ALONE:
        sources += _at_the_corner(planner, [*order], of)
    for number, position in enumerate(order):
        if not number % 64:
            space.budget.check()
        if position in found:
            continue
        for source in sources:
            if valued := source.shared_with(position, number >= _PLANNED_ALONE):
                break
        else:
            valued = planner.value(PositionQuery(position, of, False))
            if space.total is not None and not had_total:
                return {}
            if all(valued.valuation is not source.valued.valuation for source in sources):
                sources[_MOST_SOURCES - 1 :] = [_Source(position, valued)]
        found[position] = valued
    return found


class _Source:
    """What was found for one position."""

    def __init__(self, position: State, valued: Valued) -> None:
        self.position, self.valued = position, valued
        self.shape = valued.valuation.game.space.shape_holding(position)
        untested = (*valued.evidence.untested, "the sum's smaller components themselves")
        self.unchecked = valued._replace(evidence=valued.evidence._replace(untested=untested))
        self.shortcuts = valued.valuation.game.offer(Shortcuts)

    def shared_with(self, position: State, conjectures: bool) -> Valued | None:
        """A conjecture was tested on the way here, and is checked again at the other position."""
        valuation = self.valued.valuation
        if valuation.has_computed(position):
            return self.valued
        if not valuation.holds_below or self.shape is None:
            return None
        shape = valuation.game.space.shape_holding(position)
        if shape is None or any(map(int.__gt__, shape, self.shape)):
            return None
        if not valuation.covers(position):
            return None
        if self.valued.evidence.basis != "fitted law":
            return self.valued
        if not conjectures:
            return None
        holds = self.is_mex(position, valuation)
        return self.unchecked if holds is None else self.valued if holds else None

    def is_mex(self, position: State, valuation: Valuation) -> bool | None:
        """Whether the law's value is the mex of its options' values, or None if they are many."""
        options = self.shortcuts and self.shortcuts.short_list(position, valuation)
        bare = [unlabel(option)[1] for option in options or ()]
        if options is None or len(bare) > _FEW_OPTIONS or range in map(type, bare):
            self.shortcuts = self.shortcuts if options is not None else None
            return None
        try:
            values = (valuation.sum_value(parts_of(option)) for option in bare)
            mex = least_missing({value for value in values if isinstance(value, int)})
        except Infeasible:
            return False
        return WIN not in bare and valuation.value(position) == mex


def _at_the_corner(planner: Planner, cells: list[State], of: Quantity) -> list[_Source]:
    """In several coordinates no component need be the largest, so try a position above them all."""
    space = planner.workspace
    if all(map(space.game.space.shape_holding, cells)):
        corner = tuple(map(max, zip(*cells, strict=True)))
        with suppress(BadInput, Infeasible):
            if space.game.space.exists(corner):
                return [_Source(corner, planner.value(PositionQuery(corner, of, False)))]
    return []
