"""A strategy for many positions of one game, each cheap to search though together they are not."""

import math

from grundy.planning import by_table, costs
from grundy.planning.kept import SHARED_TABLE, service
from grundy.planning.queries import NOT_FOR_THIS, SEARCH, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.workspace import Workspace


def at_position(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """A table may cost as much as the searches have, since it spares those to come."""
    searches = service(space, SEARCH)
    earned = searches.work - service(space, SHARED_TABLE).work
    if searches.answers < costs.MANY_ANSWERS or earned < turn.allowance.work:
        return NOT_FOR_THIS
    if (goal := space.goal(query.position)) is None or space.request.upto is not None:
        return NOT_FOR_THIS
    table = space.table(query.of).table
    if table.size and table.forecast(goal) == math.inf:
        return NOT_FOR_THIS
    turn = turn._replace(allowance=turn.whole.part(earned))
    found = by_table.towards_position(space, query, turn)
    return found if isinstance(found, Valued) else NOT_FOR_THIS
