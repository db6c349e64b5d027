"""The facts that an explanation is made from."""

from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from grundy.core.errors import Infeasible
from grundy.core.integers import brief
from grundy.core.options import Parts, State, distinct, expand
from grundy.core.position import Move
from grundy.core.ruleset import Ruleset
from grundy.core.unlisted import RUNS, Copies, few_copies
from grundy.core.values import Value, sum_of
from grundy.questions.analysis import Analysis, Part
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
    return solution._consult(lambda found: _working(solution, found.part(component), found))


def first_workings(solution: Solution, count: int) -> list[Working]:
    """Those of the first few terms of the sum, where a run of components is one term."""
    return solution._consult(
        lambda found: [_working(solution, term, found) for term in islice(found.terms(), count)]
    )


def _working(solution: Solution, part: Part, analysis: Analysis) -> Working:
    _, game, position, valuation, value = part
    if type(position) in RUNS:
        reason = f"it is the nim-sum of the values of its {brief(position.size)} components"
        if type(position) is Copies:
            reason = "equal components cancel in pairs"
            reason += f", and each has value {brief(value)}" if isinstance(value, int) else ""
        return Working(
            game, position, _whole_value(position, value), valuation.knows_values,
            valuation.evidence.source, reason, 0, None, "", valuation.argument(),
        )  # fmt: skip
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


def _whole_value(term: State, value: Value) -> Value:
    return sum_of([value] * few_copies(term.size)) if type(term) is Copies else value


def all_values(solution: Solution) -> list[Value]:
    """The value of each term of the sum."""
    groups = solution._analysis.groups
    return [value for group in groups for value in map(_whole_value, group.positions, group.values)]


def has_large_value(solution: Solution) -> bool:
    """Whether some component of a tame sum has a value above 1."""
    return solution._consult(
        lambda found: any(v not in (0, 1) for group in found.groups for v in group.summands(True))
    )


def is_whole_search(solution: Solution) -> bool:
    """Whether the sum was searched as one game, so that its components have no values."""
    return solution._analysis.verdict.whole


def has_cycles(solution: Solution) -> bool:
    return solution._consult(lambda analysis: analysis.has_cycles)
