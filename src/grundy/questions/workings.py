"""The facts that an explanation is made from."""

from itertools import islice
from typing import Any, NamedTuple

from grundy.core.budget import Budget
from grundy.core.errors import Infeasible, OutOfReach
from grundy.core.game import Game
from grundy.core.method import Method
from grundy.core.options import Parts, distinct, expand
from grundy.core.position import Move
from grundy.core.values import Value
from grundy.questions.solution import Solution
from grundy.questions.solve import Solver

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
    # How the game's theorem tells who wins, where the value had to come from elsewhere.
    shortcut: str


def working(solution: Solution, component: int) -> Working:
    _, game, position, method, value = next(islice(solution._components(), component, None))
    options, shortcut = None, ""
    if not method.reason(position):
        try:
            if not game.formula_is_total and game.formula(position, method.budget) is not None:
                shortcut = game.reason(position)
            steps = list(islice(distinct(expand(game.options(position))), _MOST_OPTIONS + 1))
            if len(steps) <= _MOST_OPTIONS and not any(step.wins for step in steps):
                options = [(step.parts, method.sum_value(step.parts)) for step in steps]
        except Infeasible:
            pass
    return Working(game, position, value, method, solution._verdict.rest(value), options, shortcut)


def replies(solution: Solution) -> list[tuple[Move, Move]]:
    """Each move of a P-position with the move that beats it, if they are few and quickly found."""
    moves = list(islice(solution.position.moves(), _MOST_OPTIONS + 1))
    if solution.outcome != "P" or len(moves) > _MOST_OPTIONS:
        return []
    solver = Solver(misere=solution.misere, of="outcomes", budget=Budget(time_limit=2))
    try:
        answers = [next(solver.solve(move.after).winning_moves(), None) for move in moves]
    except OutOfReach:
        return []
    return [(move, reply) for move, reply in zip(moves, answers, strict=True) if reply]


def all_values(solution: Solution) -> list[Value]:
    return [value for group in solution._groups for value in group.values]


def is_whole_search(solution: Solution) -> bool:
    """Whether the sum was searched as one game, so that its components have no values."""
    return solution._verdict.literal
