"""The facts that an explanation is made from."""

from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.core.options import Parts, State, distinct, expand
from grundy.core.position import Move
from grundy.core.ruleset import Ruleset
from grundy.core.values import Value
from grundy.questions.analysis import Analysis
from grundy.questions.solution import Solution

_MOST_OPTIONS = 12


class Working(NamedTuple):
    game: Ruleset
    position: State
    value: Value
    knows_values: bool
    # Where the value came from, and in a sentence how, unless it is the plain mex.
    source: str
    reason: str
    # What a winning move must make of this component.
    target: Value
    # Each option and its value, where they are few and no theorem says more.
    options: list[tuple[Parts, Value]] | None
    # A theorem that tells who wins, and how, where the value had to come from elsewhere.
    shortcut: str
    # The sentences of the machine's proof of the law, if there is one.
    argument: list[str]


def working(solution: Solution, component: int) -> Working:
    return solution._consult(partial(_working, solution, component))


def _working(solution: Solution, component: int, analysis: Analysis) -> Working:
    _, game, position, valuation, value = next(islice(analysis.parts(), component, None))
    reason, options, shortcut = valuation.reason(position), None, ""
    if not reason and not analysis.verdict.whole:
        with suppress(Infeasible):
            for other in solution._planners.of(game).workspace.direct:
                if other.evidence.basis == "theorem" and other.covers(position):
                    shortcut = f"{other.evidence.source}: {other.reason(position)}"
            steps = list(islice(distinct(expand(game.options(position))), _MOST_OPTIONS + 1))
            if len(steps) <= _MOST_OPTIONS and not any(step.wins for step in steps):
                options = [(step.parts, valuation.sum_value(step.parts)) for step in steps]
    return Working(
        game, position, value, valuation.knows_values, valuation.evidence.source, reason,
        analysis.verdict.rest(value), options, shortcut, valuation.argument(),
    )  # fmt: skip


def replies(solution: Solution) -> list[tuple[Move, Move]]:
    """Each move of a P-position with the move that beats it, if they are few and within reach."""
    moves = list(islice(solution.position.moves(), _MOST_OPTIONS + 1))
    if solution.outcome != "P" or len(moves) > _MOST_OPTIONS:
        return []
    found = []
    with suppress(Infeasible):
        for move in moves:
            after = Solution(move.after, solution.misere, solution._planners, solution._analyse)
            found += [(move, reply) for reply in islice(after.winning_moves(), 1)]
    return found


def all_values(solution: Solution) -> list[Value]:
    return [value for group in solution._analysis.groups for value in group.values]


def is_whole_search(solution: Solution) -> bool:
    """Whether the sum was searched as one game, so that its components have no values."""
    return solution._analysis.verdict.whole


def has_cycles(solution: Solution) -> bool:
    return solution._consult(lambda analysis: analysis.has_cycles)
