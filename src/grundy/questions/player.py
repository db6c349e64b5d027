"""The perfect player: it wins if it can, draws if it can, and otherwise makes the game last."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice
from typing import cast

from grundy.core.compounds import Compound
from grundy.core.errors import Infeasible
from grundy.core.integers import length
from grundy.core.options import WIN, State, Step, parts_of, unlabel, unordered
from grundy.core.position import Move, Position
from grundy.core.ruleset import Ruleset
from grundy.questions.solution import Solution

_MOST_MOVES_TIMED = 6000
_CANDIDATES = 60
_OPTIONS_COUNTED = 300


def best_move(solution: Solution) -> Move | None:
    """None if there is no move. Raises OutOfReach if a winning move exists but can't be found."""
    if solution.outcome != "P":
        good = solution.winning_moves() if solution.outcome == "N" else solution.drawing_moves()
        return next(good, None)
    position = solution.position
    if (compound := solution._compound) is not None:
        return _compound_defence(solution, compound)
    return _longest_defence(position, solution.misere) or max(
        _candidates(position), key=_room_left, default=None
    )


def _compound_defence(solution: Solution, compound: Compound) -> Move | None:
    """Where every component is played, the step in each that is best there. Otherwise any move."""
    from grundy.core.joint_moves import legal_moves
    from grundy.questions.compounds.analysis import CompoundAnalysis

    best = solution._consult(lambda found: cast(CompoundAnalysis, found).best_defence())
    return best or next(legal_moves(solution.position, compound), None)


def _longest_defence(start: Position, misere: bool) -> Move | None:
    """In a small game, the move after which the quickest win is slowest."""
    keys: dict[Hashable, int] = {unordered(start): 0}
    positions, edges = [start], 0
    leads_from: dict[int, list[int]] = defaultdict(list)
    undecided: list[int] = []
    first_moves: dict[int, Move] = {}
    # Each decided position, with whether its player wins, in order of how soon the game ends.
    decided: list[tuple[int, bool]] = []
    won_at_once = []
    try:
        for number, position in enumerate(positions):
            moves = list(islice(position.moves(), _MOST_MOVES_TIMED - edges))
            edges += len(moves) * (1 + len(position) // 8)
            if edges >= _MOST_MOVES_TIMED:
                return None
            undecided.append(len(moves))
            if any(move.wins for move in moves):
                won_at_once.append((number, True))
                continue
            decided += [] if moves else [(number, misere)]
            for move in moves:
                after = keys.setdefault(unordered(move.after), len(keys))
                if after == len(positions):
                    positions.append(move.after)
                leads_from[after].append(number)
                if not number:
                    first_moves.setdefault(after, move)
    except Infeasible:
        return None
    decided += won_at_once
    done, last = {number for number, _ in decided}, None
    for number, wins in decided:
        last = first_moves.get(number, last)
        for earlier in leads_from[number]:
            undecided[earlier] -= 1
            if earlier not in done and (not wins or not undecided[earlier]):
                done.add(earlier)
                decided.append((earlier, not wins))
    return last


def _candidates(position: Position) -> Iterator[Move]:
    for component, (game, part) in islice(enumerate(position), _CANDIDATES):
        for labelled in islice(game.options(part), _CANDIDATES):
            label, option = unlabel(labelled)
            ends = {option[0], option[-1]} if type(option) is range and option else ()
            steps = [(heap,) for heap in ends] if type(option) is range else [parts_of(option)]
            yield from (Move(position, component, Step(parts, label)) for parts in steps)
    yield from islice(position.moves(), 1)


def _room_left(move: Move) -> tuple[int, int]:
    """Prefers the move that uses up the fewest options, in the component that has the most."""
    before = _option_count(move.game, move.source)
    return sum(_option_count(move.game, part) for part in move.to) - before, before


def _option_count(game: Ruleset, position: State) -> int:
    options = [unlabel(option)[1] for option in islice(game.options(position), _OPTIONS_COUNTED)]
    if any(option is WIN for option in options):
        return -_OPTIONS_COUNTED
    return sum(length(option) if type(option) is range else 1 for option in options)
