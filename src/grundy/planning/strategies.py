"""The strategies, in the order of their turns: the cheaper and the more certain first."""

from collections.abc import Callable
from typing import Any, NamedTuple

from grundy.planning import by_box, by_law, by_search, by_table, by_theorem
from grundy.planning.queries import Answer, BoxQuery, GaveUp, LawQuery, PositionQuery, Query, Turn
from grundy.planning.workspace import Workspace


class Strategy(NamedTuple):
    name: str
    serves: type[Query]
    # Takes a query of the kind that it serves.
    attempt: Callable[[Workspace, Any, Turn], Answer | GaveUp]


STRATEGIES = [
    Strategy("the game's own method", PositionQuery, by_theorem.own_method),
    Strategy("the table so far", PositionQuery, by_table.table_so_far),
    Strategy(by_search.NAME, PositionQuery, by_search.search),
    Strategy(by_table.NAME, PositionQuery, by_table.towards_position),
    Strategy("a search down to the table", PositionQuery, by_search.down_to_the_table),
    Strategy(by_law.NAME, PositionQuery, by_law.at_position),
    Strategy("a last search", PositionQuery, by_search.last_resort),
    Strategy("the game's theorem", LawQuery, by_theorem.stated_law),
    Strategy(by_table.NAME, LawQuery, by_table.towards_period),
    Strategy(by_law.NAME, LawQuery, by_law.of_table),
    Strategy("each position by itself", BoxQuery, by_box.apart),
    Strategy(by_table.NAME, BoxQuery, by_box.from_the_corner),
]
