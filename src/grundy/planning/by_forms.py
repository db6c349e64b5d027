"""Strategies that search misère sums as sums of canonical forms."""

from __future__ import annotations

import math
from collections import deque
from contextlib import suppress
from functools import cached_property, reduce
from typing import TYPE_CHECKING

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.cells import NO_POSITION, cell_for
from grundy.core.compiling import compiling
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import Evidence
from grundy.core.offers import Decomposition, Tame
from grundy.core.options import State, parts_of, unlabel
from grundy.core.ruleset import Ruleset
from grundy.core.stalling import patient_options
from grundy.core.unlisted import size_of
from grundy.core.valuation import Valuation
from grundy.core.values import POSITIVE, Value
from grundy.engines.misere.forms_pieces import NOTHING, Pieces
from grundy.engines.misere.forms_walk import Walk
from grundy.engines.misere.genus import WILD, misere_value
from grundy.planning import by_quotient, costs
from grundy.planning.by_box import positions_in
from grundy.planning.by_genus import is_beyond_a_walk, largest_table, nim_heaps
from grundy.planning.kept import kept
from grundy.planning.nim_heaps import NimHeaps
from grundy.planning.queries import (
    FITTED_LAW,
    NOT_FOR_THIS,
    NOT_YET,
    QUOTIENT,
    BoxQuery,
    Cells,
    GaveUp,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.sums import Sums
from grundy.planning.workspace import Workspace

if TYPE_CHECKING:
    from grundy.engines.misere.forms_search import SumSearch

SEARCHED = Evidence("computation", "search over canonical forms")
_SPLITS_SOUGHT_AMONG = 300


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    if not isinstance(sums := space.game, Sums) or turn.optional:
        return NOT_FOR_THIS
    components = sums.components_of(query.position)
    if is_beyond_a_walk(components):
        return NOT_FOR_THIS
    forms, cells = _forms(space, sums), largest_table(components)
    if turn.first:
        if len(components) == 1 and (cells >= costs.HUGE_POSITION or not _splits(*components[0])):
            return NOT_FOR_THIS
        if cells > costs.SMALL_WALK:
            return NOT_YET
        if not forms.walk.searches and (found := _without_the_kernel(space, query, turn)):
            return Valued(found, found.evidence)
    turns = costs.FORMS_FIRST_TURNS if turn.first and cells <= costs.FORMS_LONE_HEAP else 2
    work = turns * turn.allowance.work
    share = turn.whole.part(work, costs.attempt_seconds(work))
    # With no quotient or law to hope for, a search of the sums themselves could only be slower.
    hopes = turn.others & {QUOTIENT, FITTED_LAW}
    alone = turn.last or not hopes or (QUOTIENT not in hopes and cells <= costs.FORMS_LONE_HEAP)
    long = turn.unbounded.part(space.long_search, costs.question_seconds(space.long_search))
    # So it is for boards, however long their pieces take.
    in_pieces = all(game.offer(Decomposition) or game.offer(Tame) for game, _ in components)
    try:
        forms.allow(allowance := long if in_pieces and alone else share)
        root = forms.root(query.position)
    except BadInput:
        return NOT_FOR_THIS  # a search that meets a cycle or a mistake knows what to say
    except Infeasible as error:
        if allowance is long and not long.left:
            raise _out_of_reach(sums, query.position, error) from None
        return GaveUp(str(error), final=allowance.left > 0, setting="time_limit")
    try:
        forms.allow(long if alone else share)
        forms.loses(root)
    except Infeasible as error:
        if alone and FITTED_LAW not in hopes:
            raise _out_of_reach(sums, query.position, error) from None
        return GaveUp(str(error), final=alone, setting="time_limit")
    return Valued(forms, forms.heaps.evidence(SEARCHED, components))


def _without_the_kernel(space: Workspace, query: PositionQuery, turn: Turn) -> Valuation | None:
    """A small quotient, or a search of a small sum as it stands, ends before the kernel loads."""
    assert isinstance(space.game, Sums)
    if quotient := by_quotient.at_a_glance(space, space.game.components_of(query.position), turn):
        return quotient
    plain, work = space.pruning("outcomes"), costs.PLAIN_SUM_SHARE * turn.allowance.work
    plain.allow(turn.whole.part(work))
    with suppress(Infeasible):
        plain.value(query.position)
        return plain
    return None


def small_box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    """Before a long search for a quotient, which may well be infinite."""
    if not isinstance(space.game, Sums) or not len(query.box) == space.game.coordinates == 1:
        return NOT_FOR_THIS
    last = query.box[0][-1]
    if not costs.PLAIN_MISERE_TABLE < last <= costs.FORMS_LONE_HEAP:
        return NOT_FOR_THIS
    if by_quotient.at_a_glance(space, [(space.game.game, last)], turn):
        return NOT_FOR_THIS
    share = turn.whole.part(costs.FORMS_FIRST_TURNS * turn.allowance.work)
    with suppress(Infeasible):
        return box(space, query, turn._replace(unbounded=share))
    return NOT_FOR_THIS


def box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    """Where moves split, a table's cells are outcomes of sums."""
    import numpy as np

    sums, growing = space.game, space.tables.get(query.of)
    if not isinstance(sums, Sums) or len(query.box) != sums.coordinates:
        return NOT_FOR_THIS
    game, corner = sums.game, tuple(side[-1] for side in query.box)
    if (growing and growing.table.checkpoint) or sum(corner) <= costs.PLAIN_MISERE_TABLE:
        return NOT_FOR_THIS
    last = corner if corner[1:] else corner[0]
    if math.prod(corner) >= costs.HUGE_POSITION or not _splits(game, last):
        return NOT_FOR_THIS
    places, forms = positions_in(query.box, game, space.budget), _forms(space, sums)
    cells: list[int] = []
    try:
        for place in places:
            space.budget.report("tabulating", len(cells), len(places))
            forms.allow(turn.unbounded.part(space.long_search))
            cells.append(NO_POSITION if place is None else cell_for(forms.value(place)))
    except BadInput:
        return NOT_FOR_THIS
    except Infeasible as error:
        raise _out_of_reach(sums, places[len(cells)], error) from None
    return Cells(np.array(cells, np.int8).reshape(tuple(map(len, query.box))))


def _forms(space: Workspace, sums: Sums) -> FormSums:
    return kept(space, FormSums, lambda: FormSums(sums, nim_heaps(space)))


def _out_of_reach(sums: Sums, position: State, error: Infeasible) -> Infeasible:
    further = advice(". A larger {} goes further", "time_limit")
    return Infeasible(f"{sums.name} at {sums.show(position):.60} is out of reach: {error}{further}")


def _splits(game: Ruleset, position: State) -> bool:
    """Whether play nearby is seen to leave several parts. It only steers the planner."""
    if game.offer(Decomposition):
        return True
    nearby, left = deque([position]), _SPLITS_SOUGHT_AMONG
    with suppress(BadInput, Infeasible):
        while nearby and (left := left - 1) > 0:
            start = nearby.popleft()
            start = game.for_misere((start,))[0] if game.space.joins else start
            for labelled in patient_options(game, start, _SPLITS_SOUGHT_AMONG):
                option, left = unlabel(labelled)[1], left - 1
                parts = option[:1] if type(option) is range else parts_of(option)
                if size_of(parts) > 1 or left <= 0:
                    return size_of(parts) > 1
                nearby += parts
    return False


class FormSums(Valuation):
    """The outcomes of whole sums."""

    knows_values = False

    def __init__(self, sums: Sums, heaps: NimHeaps) -> None:
        super().__init__(sums, heaps.planners.request.budget, SEARCHED)
        self.sums, self.heaps = sums, heaps
        self.pieces = Pieces(lambda work: self.walk.allowance.spend(work))
        self.walk = Walk(self.budget, self.pieces.convention)

    @cached_property
    def search(self) -> SumSearch:
        with compiling():
            from grundy.engines.misere.forms_search import SumSearch

        return SumSearch(self.pieces, self.budget.policy.engines)

    def allow(self, allowance: Allowance) -> None:
        self.walk.allowance = allowance

    def root(self, position: State) -> int:
        """A sum of pieces with the same outcome."""
        heaps, pieces, components = self.heaps, self.pieces, self.sums.components_of(position)
        sizes = sorted(heaps.size(*part) for part in components if part[0].offer(Tame))
        others = [part for part in components if not part[0].offer(Tame)]
        others += [(heaps.nim, size) for size in sizes[:-1]]
        rest = reduce(pieces.plus, (heaps.walked(self.walk, *part) for part in others), NOTHING)
        # The misère value of the rest is a mex, and beside any larger Nim heap the sum is N.
        largest = min(max(sizes, default=0), pieces.option_count(rest) + 2)
        return pieces.plus(
            rest, heaps.walked(self.walk, heaps.nim, largest) if largest else NOTHING
        )

    def loses(self, root: int) -> bool:
        kind = self.pieces.kinds[root]
        return (
            self.search.loses(root, self.walk.allowance) if kind == WILD else not misere_value(kind)
        )

    def value(self, position: State) -> Value:
        return 0 if self.loses(self.root(position)) else POSITIVE
