"""Strategies that search the options."""

import math
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING

from grundy.core.allowance import Allowance
from grundy.core.errors import BadInput, Infeasible, OutOfReach
from grundy.core.offers import SearchLimit
from grundy.core.stalling import patient_options
from grundy.core.valuation import Valuation
from grundy.planning import by_table, costs
from grundy.planning.compiled_search import SHORT_PLAY
from grundy.planning.queries import (
    FITTED_LAW,
    FORMS,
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

if TYPE_CHECKING:
    from grundy.engines.searches.search import Search

_COMPILED_SHARES = 4


class _Compiled(OutOfReach):
    """Stops a search in Python, which starts again with native code."""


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


def compiled(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A search that was worth compiling has the larger share of each round."""
    if turn.optional or space.goal(query.position) is None or not _goes_well(space, query):
        return NOT_FOR_THIS
    work = _COMPILED_SHARES * turn.allowance.work
    if not turn.first:
        work = min(work, turn.whole.left / 3)
    allowance = turn.whole.part(work, costs.attempt_seconds(work))
    found = _attempt(space, query, allowance, pruned=query.of == "outcomes")
    return found if isinstance(found, Valued) else found._replace(final=False)


def down_to_the_table(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """The first table may spare a search its last steps, though not a long descent."""
    if SEARCH not in turn.others or _is_deep(space, query) or turn.optional:
        return NOT_FOR_THIS
    if _is_dense(space, query):
        return NOT_FOR_THIS
    work = 2 * turn.allowance.work
    if by_table.is_near(space, query, turn, work):
        return NOT_FOR_THIS
    allowance = turn.whole.part(work, costs.attempt_seconds(work))
    return _attempt(space, query, allowance, pruned=query.of == "outcomes")


def last_resort(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """Once all else has failed: what is left of the budget, or a long search if it may well end."""
    if turn.optional or not _applies(space, query, turn):
        return NOT_FOR_THIS
    if turn.others & {TABLE, FITTED_LAW} and not turn.last:
        return NOT_YET
    if turn.others & {QUOTIENT, FORMS} and not turn.last:
        found = _attempt(space, query, turn.allowance, pruned=True)
        return found if isinstance(found, Valued) else found._replace(final=False)
    goal, work = space.goal(query.position), space.long_search
    allowance = turn.unbounded.part(work, costs.question_seconds(work))
    if goal is not None and work < math.inf:
        hopeless = math.prod(goal) >= costs.HUGE_POSITION or not space.table(query.of).stuck
        allowance = turn.whole if hopeless and not _goes_well(space, query) else allowance
    if goal is not None or query.of == "outcomes":
        return _attempt(space, query, allowance, pruned=query.of == "outcomes", shares=False)
    # Pruning pays where only the outcome is asked for, or where a long search has splits.
    share = space.budget.policy.plain_search_work
    found = _attempt(space, query, allowance.part(share), pruned=False)
    if isinstance(found, Valued):
        return found
    # Native code gets far enough for large values, where pruning loses. So the two take turns.
    plain = space.search
    while (
        plain.splits_seen and plain.native and not plain.native.retired and allowance.left > share
    ):
        for prunes in True, False:
            found = _attempt(space, query, allowance.part(share), pruned=prunes)
            if isinstance(found, Valued):
                return found
        share *= 2
    return _attempt(space, query, allowance, pruned=plain.splits_seen)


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


def _search_for(space: Workspace, query: PositionQuery) -> "Search":
    return space.pruning("outcomes").search if query.of == "outcomes" else space.search


def _is_deep(space: Workspace, query: PositionQuery) -> bool:
    search = _search_for(space, query)
    return max(search.depth, search.native.depth if search.native else 0) >= costs.HOPELESS_DEPTH


def _is_dense(space: Workspace, query: PositionQuery) -> bool:
    """Whether the search has only been filling a box, a costly cell at a time, as a table does."""
    search = _search_for(space, query)
    count = len(search.memo)
    if count < costs.DENSE_CELLS or search.options_seen < count * costs.DENSE_OPTIONS:
        return False
    shapes = [shape for key in search.memo if (shape := space.goal(key)) is not None]
    return len(shapes) == count and math.prod(map(max, zip(*shapes, strict=True))) <= 2 * count


def _goes_well(space: Workspace, query: PositionQuery) -> bool:
    """Whether native code is at work on a game of short play."""
    search = _search_for(space, query)
    at_work = search.native is not None and not search.native.retired
    return at_work and search.depth_reached <= SHORT_PLAY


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
    space: Workspace, query: PositionQuery, allowance: Allowance, pruned: bool, shares: bool = True
) -> Valued | GaveUp:
    """`shares` says that a table may need the memory afterwards."""
    pruned &= space.convention.form is None
    valuation: Valuation = space.pruning(query.of) if pruned else space.search
    search = space.pruning(query.of).search if pruned else space.search
    growing = space.tables.get(query.of)
    if growing is not None and growing.table.knows_values:
        # As leaves, the cells of a table would hide its cycles.
        search.table = None if growing.grid and growing.grid.search.loopy else growing.table
    if pruned and query.of == "values" and not (space.search.loopy or search.memo):
        search.memo, search.splits_seen = dict(space.search.memo), True
    compiler, began = space.compilation, space.budget.processor_seconds()

    def watch() -> None:
        if compiler.is_due(search, space.budget.processor_seconds() - began):
            search.watcher = None
            if compiler.beats_a_table(search, query.position, space.goal(query.position)):
                search.native = compiler.native(search, query.position, pruned=pruned)
            if search.native is not None:
                raise _Compiled

    valuation.allow(allowance)
    if search.native is not None and search.native.made_way and not shares:
        search.native = None  # another may now take all the memory
    search.watcher = None if compiler.refused or search.native or search.loopy else watch
    try:
        while True:
            if search.native is not None:
                search.native.beside = sum(
                    n.memory for n in compiler.natives if n is not search.native
                )
                search.native.is_frugal = shares and space.goal(query.position) is not None
            with suppress(_Compiled):
                valuation.value(query.position)
                return Valued(valuation, valuation.evidence)
    except Infeasible as error:
        return GaveUp(str(error), setting="time_limit")
    finally:
        search.watcher = None
        compiler.seconds += space.budget.processor_seconds() - began
