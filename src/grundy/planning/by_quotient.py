"""Strategies that use a misère quotient."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import islice

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.cells import N_CELL, NO_POSITION, P_CELL, cell_for
from grundy.core.errors import BadInput, Infeasible
from grundy.core.options import Split, State, unlabel
from grundy.core.period import Period
from grundy.core.policy import SECOND
from grundy.core.position import Component
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import size_of
from grundy.engines.misere.quotients.meter import Paused
from grundy.engines.misere.quotients.search import QuotientSearch, has_period_theorem
from grundy.planning import costs
from grundy.planning.by_theorem import proved_law
from grundy.planning.kept import kept
from grundy.planning.queries import (
    NOT_FOR_THIS,
    NOT_YET,
    BoxQuery,
    Cells,
    GaveUp,
    LawQuery,
    Laws,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.quotients.codes import ANY_HEAP, HeapCode, own_code, recognised_code
from grundy.planning.quotients.valuation import QuotientOutcomes
from grundy.planning.sums import Sums
from grundy.planning.workspace import Workspace

Needs = Mapping[Ruleset, Collection[State]]
# A rule is read, to see if it is a code, only for a heap from here on.
_RECOGNISED_FROM = 24
# A search of a sum of more components than this would hardly finish.
_SEARCHED_COMPONENTS = 64
# The rest of the memory limit is left to the search that takes turns with a quotient.
_MEMORY_SHARE = 0.25
_SPLITS_SOUGHT_AT, _OPTIONS_LOOKED_AT = range(2, 24), 64


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    if not isinstance(sums := space.game, Sums):
        return NOT_FOR_THIS
    components = sums.components_of(query.position)
    alone = len(components) == 1
    found = _one_heap(space, *components[0], turn) if alone else _sum(space, components, turn)
    return found if isinstance(found, GaveUp) else Valued(found, found.evidence)


def law(space: Workspace, query: LawQuery, turn: Turn) -> Laws | GaveUp:
    from grundy.laws.known import periodic_law

    if not isinstance(space.game, Sums):
        return NOT_FOR_THIS
    game, upto = space.game.game, space.request.upto
    code = _codes(space, {game: [ANY_HEAP]}, turn.whole).get(game)
    if code is None or not has_period_theorem(code.coded.code):
        return NOT_FOR_THIS
    at_once = code.coded.code.most_parts > 1 and not (upto and upto[0][-1] <= costs.SEARCHED_HEAP)
    found = covering(
        space, {game: [ANY_HEAP]}, _long_turn(space, turn) if at_once else turn.allowance
    )
    if isinstance(found, GaveUp):
        return found._replace(final=True)
    period, checked_to = found.verified.periods[game]
    stated = periodic_law(_outcomes(found, period), "values")
    stated.names = game.space.names or stated.names
    return proved_law(stated, found.evidence, checked_to, query)


def box(space: Workspace, query: BoxQuery, turn: Turn) -> Cells | GaveUp:
    import numpy as np

    from grundy.planning.by_box import unrolled

    if (
        not isinstance(space.game, Sums)
        or len(query.box) > 1
        or not _has_plain_heaps(space.game.game)
    ):
        return NOT_FOR_THIS
    game, heaps, growing = space.game.game, query.box[0], space.tables.get(query.of)
    splits = _splits(game)
    if growing and growing.table.checkpoint and not (splits and heaps[-1] > costs.SEARCHED_HEAP):
        return NOT_FOR_THIS
    needs: Needs = {game: heaps[-1:]}
    if not _codes(space, needs, turn.whole):
        if not splits or not costs.SEARCHED_HEAP < heaps[-1] < costs.MOST_LISTED_HEAPS:
            return NOT_FOR_THIS
        needs = {game: [*filter(game.space.exists, heaps)]}
    at_once = splits and heaps[-1] > costs.SEARCHED_HEAP
    found = covering(space, needs, _long_turn(space, turn) if at_once else turn.allowance)
    if isinstance(found, GaveUp):
        return found._replace(final=True)
    if (proved := found.verified.periods.get(game)) is not None:
        period = _outcomes(found, proved.period)
        return Cells(unrolled(period, heaps, space.budget))
    cells = [cell_for(found.value(n)) if game.space.exists(n) else NO_POSITION for n in heaps]
    return Cells(np.array(cells, np.int8))


def at_a_glance(
    space: Workspace, components: list[Component], turn: Turn
) -> QuotientOutcomes | None:
    """The quotient of heaps that are all in codes, if one ordinary turn finds it."""
    needs = _needs(components)
    if len(_codes(space, needs, turn.whole)) < len(needs):
        return None
    found = covering(space, needs, turn.whole.part(turn.allowance.work))
    return None if isinstance(found, GaveUp) else found


def covering(space: Workspace, needs: Needs, allowance: Allowance) -> QuotientOutcomes | GaveUp:
    """The quotient of some positions together. The work is kept for the next call."""
    assert isinstance(space.game, Sums)
    codes = _codes(space, needs, allowance)
    searches, key = _searches(space), (frozenset(needs), frozenset(codes))
    search, earlier = searches.get(key, (None, needs))
    if search is not None and _is_covered(search, needs):
        return QuotientOutcomes(space.game, space.budget, search.verified(), codes)
    # A component that these positions never lead to may be what holds the search up.
    if search is None or (
        search.is_behind and earlier != needs and not len(needs) == len(codes) == 1
    ):
        search = QuotientSearch({game: code.coded for game, code in codes.items()}, allowance)
        search.meter.memory_share = _MEMORY_SHARE
    searches[key] = search, needs
    try:
        search.cover(needs, allowance)
    except Paused:
        return GaveUp(_how_far(search), final=False, setting="time_limit")
    except Infeasible as error:
        return GaveUp(f"it has no quotient within reach, as {error}")
    except BadInput:
        return NOT_FOR_THIS  # a search that meets a cycle or a mistake knows what to say
    return QuotientOutcomes(space.game, space.budget, search.verified(), codes)


def _needs(components: list[Component]) -> Needs:
    needs: dict[Ruleset, dict[State, None]] = {}
    for game, part in components:
        needs.setdefault(game, {})[part] = None
    return needs


def _sum(space: Workspace, components: list[Component], turn: Turn) -> QuotientOutcomes | GaveUp:
    needs = _needs(components)
    codes = _codes(space, needs, turn.whole)
    heaps = [part for game, part in components if game in codes]
    if sum(heaps) <= costs.SEARCHED_SUM_TOKENS and len(components) <= _SEARCHED_COMPONENTS:
        searched = (frozenset(needs), frozenset(codes)) in _searches(space)
        waits = turn.first and len(codes) < len(needs) and not searched
        return NOT_YET if waits else covering(space, needs, turn.allowance)
    found = covering(space, needs, _long_turn(space, turn))
    if isinstance(found, GaveUp) and found.reason and max(heaps, default=0) > costs.HUGE_POSITION:
        raise Infeasible(
            f"this misère sum is out of reach: it is too large to search, and {found.reason}"
            + advice(". A larger {} goes further", *filter(None, [found.setting]))
        )
    return found._replace(final=True) if isinstance(found, GaveUp) else found


def _one_heap(
    space: Workspace, game: Ruleset, heap: State, turn: Turn
) -> QuotientOutcomes | GaveUp:
    """A lone component has a table too, which is slow only where moves split it."""
    if type(heap) is not int or not _has_plain_heaps(game):
        return NOT_FOR_THIS
    needs, splits = {game: [heap]}, kept(space, (_splits, game), lambda: _splits(game))
    in_a_code = bool(_codes(space, needs, turn.whole))
    if not splits and not in_a_code:
        return NOT_FOR_THIS
    at_once = (
        splits and heap > costs.SEARCHED_HEAP and (in_a_code or heap < costs.MOST_LISTED_HEAPS)
    )
    if turn.first and not in_a_code and not at_once:
        return NOT_YET
    found = covering(space, needs, _long_turn(space, turn) if at_once else turn.allowance)
    return (
        found._replace(final=True)
        if isinstance(found, GaveUp) and (at_once or not splits)
        else found
    )


def _long_turn(space: Workspace, turn: Turn) -> Allowance:
    """All the turns at once, where no search could finish and a conjecture must not come first."""
    budget = space.budget
    work = costs.QUOTIENT_SHARE * min(turn.whole.left, budget.policy.question_work)
    if budget.time_limit is not None and costs.QUOTIENT_SHARE * budget.time_limit * SECOND > work:
        work = costs.QUOTIENT_SHARE * budget.time_limit * SECOND
        return turn.unbounded.part(math.inf, work / SECOND)
    return turn.whole.part(work, costs.question_seconds(work))


def _codes(space: Workspace, needs: Needs, allowance: Allowance) -> dict[Ruleset, HeapCode]:
    known = kept(space, HeapCode, dict[Ruleset, HeapCode | None])
    for game, positions in needs.items():
        if game in known:
            continue
        if (code := own_code(game)) is not None or game.coordinates != 1:
            known[game] = code
        elif any(type(heap) is int and heap >= _RECOGNISED_FROM for heap in positions):
            work = space.budget.policy.optional_work
            known[game] = recognised_code(game, allowance.overdrawn(work).part(work))
    return {game: code for game in needs if (code := known.get(game)) is not None}


def _searches(space: Workspace) -> dict[object, tuple[QuotientSearch, Needs]]:
    """By its games, and those of them that have codes: a search, and what it was last asked."""
    return kept(space, QuotientSearch, dict[object, tuple[QuotientSearch, Needs]])


def _is_covered(search: QuotientSearch, needs: Needs) -> bool:
    verified = search.verified()
    return all(verified.element(game, p) is not None for game in needs for p in needs[game])


def _has_plain_heaps(game: Ruleset) -> bool:
    """A lone coin's options, unlike a heap's, hold only in normal play."""
    return game.coordinates == 1 and not game.space.joins


def _splits(game: Ruleset) -> bool:
    """Whether moves are seen to leave several heaps. It steers the planner, and proves nothing."""
    if (code := own_code(game)) is not None:
        return code.coded.code.most_parts > 1
    with suppress(BadInput):
        for heap in filter(game.space.exists, _SPLITS_SOUGHT_AT):
            for labelled in islice(game.options(heap), _OPTIONS_LOOKED_AT):
                if type(option := unlabel(labelled)[1]) is Split and size_of(option.parts) > 1:
                    return True
    return False


def _outcomes(found: QuotientOutcomes, period: Period) -> Period:
    losing = found.verified.quotient.losing
    cells = [P_CELL if losing[x] else N_CELL for x in period.values]
    return Period(cells, period.preperiod, period.length)


def _how_far(search: QuotientSearch) -> str:
    order, rows = search.quotient.order, list(search.components.rows)
    reach = f"{len(search.quotient.classes):,} positions"
    if len(rows) == 1 and not search.components.numbers:
        reach = f"the heaps below {search.heaps_verified(rows[0]):,}"
    return f"its quotient was found only for {reach}, where it has order {order:,}"
