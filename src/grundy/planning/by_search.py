"""Strategies that search the options."""

import math
from itertools import islice

from grundy.core.allowance import Allowance
from grundy.core.errors import BadInput, Infeasible
from grundy.core.offers import SearchLimit
from grundy.core.stalling import patient_options
from grundy.core.valuation import Valuation
from grundy.planning import by_table, costs
from grundy.planning.queries import (
    FITTED_LAW,
    NOT_FOR_THIS,
    NOT_YET,
    QUOTIENT,
    SEARCH,
    TABLE,
    GaveUp,
    PositionQuery,
    Turn,
    Valued,
)
from grundy.planning.workspace import Workspace


def search(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A search beside the table, since few positions may be reachable."""
    if not _applies(space, query, turn):
        return NOT_FOR_THIS
    if space.goal(query.position) is None:
        return _attempt(space, query, turn.whole, pruned=False) if turn.optional else NOT_FOR_THIS
    if turn.first and _stalls(space, query):
        return GaveUp("the rule is slow to give even its first options there")
    if not turn.first and (turn.optional or _is_deep(space, query)):
        return NOT_FOR_THIS
    if not turn.first and by_table.may_yet_answer(space, query, turn):
        return NOT_YET
    # Once it has had a few turns, it leaves most of the work to the table.
    work = turn.allowance.work if turn.first else turn.allowance.work / 4
    allowance = turn.allowance.part(work, costs.attempt_seconds(work))
    found = _attempt(space, query, allowance, pruned=query.of == "outcomes")
    return found if isinstance(found, Valued) else found._replace(final=False)


def down_to_the_table(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """The first table may spare a search its last steps, though not a long descent."""
    if SEARCH not in turn.others or _is_deep(space, query) or turn.optional:
        return NOT_FOR_THIS
    work = 2 * turn.allowance.work
    allowance = turn.whole.part(work, costs.attempt_seconds(work))
    return _attempt(space, query, allowance, pruned=query.of == "outcomes")


def last_resort(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """Once all else has failed: what is left of the budget, or a long search if it may well end."""
    if turn.optional or not _applies(space, query, turn):
        return NOT_FOR_THIS
    if turn.others & {TABLE, FITTED_LAW} and not turn.last:
        return NOT_YET
    if QUOTIENT in turn.others and not turn.last:
        found = _attempt(space, query, turn.allowance, pruned=True)
        return found if isinstance(found, Valued) else found._replace(final=False)
    goal, work = space.goal(query.position), space.long_search
    allowance = turn.unbounded.part(work, costs.question_seconds(work))
    if goal is not None and work < math.inf:
        hopeless = math.prod(goal) >= costs.HUGE_POSITION or not space.table(query.of).stuck
        allowance = turn.whole if hopeless else allowance
    if goal is not None or query.of == "outcomes":
        return _attempt(space, query, allowance, pruned=query.of == "outcomes")
    # Pruning pays where only the outcome is asked for, or where a long search has splits.
    plain = allowance.part(space.budget.policy.plain_search_work)
    found = _attempt(space, query, plain, pruned=False)
    if isinstance(found, Valued):
        return found
    return _attempt(space, query, allowance, pruned=space.search.splits_seen)


def _applies(space: Workspace, query: PositionQuery, turn: Turn) -> bool:
    game, goal, upto = space.game, space.goal(query.position), space.request.upto
    if turn.optional:
        limit = game.offer(SearchLimit)
        return limit is not None and limit.is_small(query.position)
    if goal is None:
        return True
    return game.space.sparse and all(
        e <= side.stop for e, side in zip(goal, upto or (), strict=False)
    )


def _is_deep(space: Workspace, query: PositionQuery) -> bool:
    search = space.pruning("outcomes").search if query.of == "outcomes" else space.search
    return search.depth >= costs.HOPELESS_DEPTH


def _stalls(space: Workspace, query: PositionQuery) -> bool:
    if math.prod(space.goal(query.position) or ()) < costs.HUGE_POSITION:
        return False
    try:
        options = patient_options(space.game, query.position, 20 * costs.PROBED_OPTIONS)
        list(islice(options, costs.PROBED_OPTIONS))
    except Infeasible:
        return True
    except BadInput:
        pass  # a search that gets that far will say so
    return False


def _attempt(
    space: Workspace, query: PositionQuery, allowance: Allowance, pruned: bool
) -> Valued | GaveUp:
    pruned &= space.convention.form is None
    valuation: Valuation = space.pruning(query.of) if pruned else space.search
    search = space.pruning(query.of).search if pruned else space.search
    growing = space.tables.get(query.of)
    if growing is not None and growing.table.knows_values:
        # As leaves, the cells of a table would hide its cycles.
        search.table = None if growing.grid and growing.grid.search.loopy else growing.table
    if pruned and query.of == "values" and not (space.search.loopy or search.memo):
        search.memo, search.splits_seen = dict(space.search.memo), True
    valuation.allow(allowance)
    try:
        valuation.value(query.position)
    except Infeasible as error:
        return GaveUp(str(error), setting="time_limit")
    return Valued(valuation, valuation.evidence)
