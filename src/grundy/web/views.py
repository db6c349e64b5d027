"""What the page asks about play, as JSON. Numbers that may be huge go as text."""

from collections.abc import Callable
from contextlib import suppress

from grundy.core.budget import Budget
from grundy.core.compounds import DISJUNCTIVE
from grundy.core.errors import BadInput, OutOfReach
from grundy.core.integers import digits
from grundy.core.notes import note
from grundy.core.position import Move, Position
from grundy.core.values import Quantity
from grundy.questions.player import best_move
from grundy.questions.solution import Solution
from grundy.questions.solve import Solver
from grundy.render import answers
from grundy.render.answers import Record
from grundy.render.explain import explain
from grundy.web import tables
from grundy.web.library import Library, quoted
from grundy.web.match import COMPUTER, YOU, YOU_FOR_THE_COMPUTER, Match, Query
from grundy.web.pieces import component, move_words, with_boards_in_words

_LISTED_HINTS = 10
_SPARE_SECONDS, _SECONDS_AFTER_A_THEOREM = 1.0, 1.5


def games(library: Library, query: Query, budget: Budget) -> Record:
    return {"games": [*library.entries()]}


def position(library: Library, query: Query, budget: Budget) -> Record:
    """The position, after the move that the query names if it names one."""
    match, move = Match(library, query), None
    by = YOU_FOR_THE_COMPUTER if match.computer_to_move else YOU
    if query.get("revision", library.revision) != library.revision and "move" in query:
        note("a file of rules has been edited, so choose your move again", warning=True)
    elif "move" in query:
        move = match.read(query["move"])
    elif "typed" in query:
        move = match.read_typed(query["typed"])
    elif "computer" in query:
        move, by = _computers_move(match, budget), COMPUTER
    played = move and " & ".join(map(answers.move_text, move.steps))
    if move is not None:
        match.steps.append(text := match.write(move))
        # As it will be read again, so that a reload shows the parts in the same order.
        match.play(match.read(text), by)
    address = {"position": query.get("position", ""), "steps": ",".join(match.steps)}
    if move is not None and "by" not in query:
        address = _as_a_start(library, query, match) or address
    last = match.turns[-1].move if match.turns else None
    rules = [library.rule(game.name) for game in match.games]
    return {
        **address,
        "by": match.by if "by" in query else "",
        "components": [component(match, number) for number in range(len(match.position))],
        "played": played,
        "wonAtOnce": bool(last and last.wins),
        "over": match.is_over and not match.is_empty,
        "history": [
            {"by": by, "text": move_words(move, in_a_sum)} for by, move, in_a_sum in match.turns
        ],
        "movesIn": match.compound.moves_in if match.compound else "one",
        "rule": " ".join(filter(None, [*rules, match.compound and match.compound.rules])),
        "hasTable": library.has_table(query.get("game", "")) or bool(match.games[0].space.listed),
        "revision": library.revision,
    }


def _as_a_start(library: Library, query: Query, match: Match) -> dict[str, str] | None:
    """For a caller that keeps no history: the position as text, if that reads back the same."""
    words: list[str] = []
    for number, (game, parts) in enumerate(match.position.groups):
        words += ["+", game.name] if number else []
        words += map(game.presentation.show, parts)
    address = {"position": " ".join(map(quoted, words)), "steps": ""}
    with suppress(BadInput):
        if Match(library, {**query, **address}).position == match.position:
            return address
    return None


def _solver(match: Match, of: Quantity, budget: Budget) -> Solver:
    compound = match.compound.name if match.compound else DISJUNCTIVE
    return Solver(misere=match.misere, compound=compound, of=of, budget=budget)


def _has_a_board(match: Match) -> bool:
    """Who wins a board may be plain where its value, or a second winning move, is out of reach."""
    return any(game.presentation.form == "board" for game in match.games)


def _computers_move(match: Match, budget: Budget) -> Move | None:
    solver, position = _solver(match, "outcomes", budget), match.position
    if _has_a_board(match) and len(position) > 1 and not (match.misere or match.compound):
        # P-positions add nothing to a sum, so if just one component is no such, it alone counts.
        alone = [solver.solve(Position(((game, (part,)),))) for game, part in position]
        unsettled = [number for number, each in enumerate(alone) if each.outcome != "P"]
        if len(unsettled) == 1 and (move := best_move(alone[unsettled[0]])):
            return Move(position, unsettled[0], move.step)
    return best_move(solver.solve(position))


def analysis(library: Library, query: Query, budget: Budget) -> Record:
    match = Match(library, query)
    if not _has_a_board(match):
        return _account(match, _solver(match, "values", budget).solve(match.position))
    solution = _solver(match, "outcomes", budget).solve(match.position)
    plain, seconds = _account(match, solution, only_one=True), -budget.overtime() - _SPARE_SECONDS
    if all(evidence.basis == "theorem" for evidence in solution._evidence):
        seconds = min(seconds, _SECONDS_AFTER_A_THEOREM)
    if seconds > 0:
        rest = Budget(time_limit=seconds, memory_limit=budget.memory_limit, threads=budget.threads)
        rest.restart()
        with suppress(OutOfReach):
            return _account(match, _solver(match, "values", rest).solve(match.position))
    return plain


def _account(match: Match, solution: Solution, only_one: bool = False) -> Record:
    listing = answers.good_moves(solution, 1 if only_one else _LISTED_HINTS + 1)
    found = [*listing]
    moves, in_a_sum = found[:_LISTED_HINTS], len(match.position) > 1
    is_long = len(found) > len(moves)
    count = solution.winning_move_count if is_long and solution.outcome == "N" else None
    return {
        "verdict": next(answers.solution_lines(solution, 0)),
        "value": None if solution.value is None else digits(solution.value),
        "certainty": solution.certainty,
        "method": solution.method,
        "outcome": solution.outcome,
        "drawn": solution.outcome == "D",
        "moves": [
            " & ".join(f"[{step.component}] {answers.move_text(step)}" for step in move.steps)
            for move in moves
        ],
        "hints": [move_words(move, in_a_sum) for move in moves],
        "more": is_long or only_one or listing.shortfall is not None,
        "count": None if count is None else digits(count),
        "explanation": with_boards_in_words(explain(solution), match, moves[:1]),
    }


ROUTES: dict[str, Callable[[Library, Query, Budget], Record]] = {
    view.__name__: view
    for view in (games, position, analysis, tables.table, tables.law, tables.quotient)
}
