"""The strategy for misère sums of tame components, which play as misère Nim does."""

import math
from collections.abc import Iterator
from functools import reduce

from grundy.core.allowance import Allowance
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.moves import count_moves_to, moves_to
from grundy.core.offers import Tame
from grundy.core.options import Parts, State, Step
from grundy.core.position import Component
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.misere.forms_walk import Walk
from grundy.engines.misere.genus import KINDS, WildMet, kind_of_sum, misere_value
from grundy.planning import costs
from grundy.planning.kept import kept
from grundy.planning.nim_heaps import NimHeaps
from grundy.planning.queries import NOT_FOR_THIS, NOT_YET, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.sums import Sums
from grundy.planning.workspace import Workspace

RULE = Evidence("theorem", "the genus rule for tame games")


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A lone component gains nothing by it that the search over canonical forms does not."""
    sums = space.game
    if not isinstance(sums, Sums) or len(components := sums.components_of(query.position)) < 2:
        return NOT_FOR_THIS
    if is_beyond_a_walk(components):
        return NOT_FOR_THIS
    if turn.first and largest_table(components) > costs.SMALL_WALK:
        return NOT_YET
    tame = kept(space, TameSums, lambda: TameSums(sums, nim_heaps(space)))
    tame.allow(turn.allowance)
    try:
        tame.value(query.position)
    except (WildMet, BadInput):
        return NOT_FOR_THIS  # a search that meets a cycle or a mistake knows what to say
    except Infeasible:
        return NOT_YET if turn.allowance.left <= 0 else NOT_FOR_THIS
    return Valued(tame, tame.heaps.evidence(RULE, components))


def nim_heaps(space: Workspace) -> NimHeaps:
    return kept(space, NimHeaps, lambda: NimHeaps(space.request))


def largest_table(components: list[Component]) -> int:
    """The cells below the largest of the components that no theorem speaks for."""
    shapes = (game.space.shape_holding(part) for game, part in components if not game.offer(Tame))
    return max((math.prod(shape) for shape in shapes if shape), default=0)


def is_beyond_a_walk(components: list[Component]) -> bool:
    dense = [component for component in components if not component[0].space.sparse]
    return largest_table(dense) >= costs.HUGE_POSITION


class TameSums(Valuation):
    """The outcomes of sums of tame components."""

    knows_values = False

    def __init__(self, sums: Sums, heaps: NimHeaps) -> None:
        super().__init__(sums, heaps.planners.request.budget, RULE)
        self.sums, self.heaps, self.kinds = sums, heaps, Walk(self.budget, KINDS)

    def allow(self, allowance: Allowance) -> None:
        self.kinds.allowance = allowance

    def kind(self, game: Ruleset, position: State) -> int:
        self.budget.check()
        return self.heaps.kind(self.kinds, game, position)

    def value(self, position: State) -> Value:
        kinds = (self.kind(*part) for part in self.sums.components_of(position))
        return POSITIVE if misere_value(reduce(kind_of_sum, kinds, 0)) else 0


class Kinds(Valuation):
    """The value of a component is its kind, and the target of a move is the kind of the rest."""

    def __init__(self, game: Ruleset, whole: TameSums) -> None:
        super().__init__(game, whole.budget, whole.evidence)
        self.whole = whole

    def allow(self, allowance: Allowance) -> None:
        self.whole.allow(allowance)

    def value(self, position: State) -> int:
        return self.whole.kind(self.game, position)

    def leaves(self, parts: Parts, target: int) -> bool:
        return not misere_value(reduce(kind_of_sum, map(self.value, parts), target))

    def as_nim_heap(self, position: State) -> Valuation | None:
        """Normal-play values, where they serve: a move must leave the rest's misère value."""
        return self.whole.heaps.valuation(self.game, position) if self.game.offer(Tame) else None

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        if (values := self.as_nim_heap(position)) is None:
            return moves_to(self.game.options(position), target, self)
        values.allow(self.whole.kinds.allowance)
        return values.moves_to(position, misere_value(target))

    def count_moves_to(self, position: State, target: int) -> int | None:
        if (values := self.as_nim_heap(position)) is None:
            return count_moves_to(self.game.options(position), target, self)
        values.allow(self.whole.kinds.allowance)
        return values.count_moves_to(position, misere_value(target))
