"""What a strategy keeps from one query about a game to the next."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, cast

from grundy.planning.queries import NOT_FOR_THIS, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.workspace import Workspace

NAME = "the same method as before"
LAW_IN_USE, SHARED_TABLE = "the law in use", "a table for many searches"
Kept = TypeVar("Kept")
Attempt = Callable[[Workspace, PositionQuery, Turn], Valued | GaveUp]


def kept(space: Workspace, key: object, make: Callable[[], Kept]) -> Kept:
    """What `make` gave the first time that this was asked of a workspace."""
    if key not in space.kept:
        space.kept[key] = make()
    return cast(Kept, space.kept[key])


class Service:
    """What a strategy has done in all the queries so far."""

    answers: int = 0
    work: float = 0


def service(space: Workspace, strategy: str) -> Service:
    return kept(space, (Service, strategy), Service)


def first_next_time(attempt: Attempt) -> Attempt:
    """Once a strategy has answered, a sum's other heaps need not each wait for a search."""

    @wraps(attempt)
    def noting(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
        if isinstance(found := attempt(space, query, turn), Valued) and not found.partial:
            kept(space, NAME, list[Attempt])[:] = [noting]
        return found

    return noting


def again(space: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    last = kept(space, NAME, list[Attempt])
    return last.pop()(space, query, turn) if last else NOT_FOR_THIS
