"""The facts that an explanation is made from."""

from itertools import islice
from typing import Any, NamedTuple

from grundy.core.errors import LimitMet, OutOfReach
from grundy.core.game import Game
from grundy.core.method import Method
from grundy.core.options import Parts, distinct, expand
from grundy.core.values import Value
from grundy.questions.solution import Solution

_MOST_OPTIONS = 12


class Working(NamedTuple):
    game: Game
    position: Any
    value: Value
    method: Method
    # What a winning move must make of this component.
    target: Value
    # Each option and its value, where they are few and no theorem says more.
    options: list[tuple[Parts, Value]] | None


def working(solution: Solution, component: int) -> Working:
    _, game, position, method, value = next(islice(solution._components(), component, None))
    options = None
    if not method.reason(position):
        try:
            steps = list(islice(distinct(expand(game.options(position))), _MOST_OPTIONS + 1))
            if len(steps) <= _MOST_OPTIONS and not any(step.wins for step in steps):
                options = [(step.parts, method.sum_value(step.parts)) for step in steps]
        except LimitMet:
            raise
        except OutOfReach:
            pass
    return Working(game, position, value, method, solution._verdict.rest(value), options)


def all_values(solution: Solution) -> list[Value]:
    return [value for group in solution._groups for value in group.values]


def is_whole_search(solution: Solution) -> bool:
    """Whether the sum was searched as one game, so that its components have no values."""
    return solution._verdict.literal
