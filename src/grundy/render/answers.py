"""Answers as lines of text and as JSON objects."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from grundy.core.errors import Infeasible
from grundy.core.integers import counted, digits
from grundy.core.options import State, Step
from grundy.core.position import Move, label_of
from grundy.core.unlisted import MOST_PARTS, Unlisted, show_terms, size_of
from grundy.core.values import POSITIVE

if TYPE_CHECKING:
    from grundy.core.ruleset import Ruleset
    from grundy.questions.comparison import Check
    from grundy.questions.pattern import Pattern
    from grundy.questions.short_sums import Short
    from grundy.questions.solution import Solution

# A JSON object.
Record = dict[str, object]

MEANINGS = {
    "N": "the player to move wins",
    "P": "the player to move loses",
    "D": "a draw: neither player can force a win",
}


class Listing:
    """Up to `limit` moves, lazily. `shortfall` says why there may be others that were not found."""

    def __init__(self, moves: Iterator[Move], limit: int | None) -> None:
        self.moves, self.limit = islice(moves, limit), limit
        self.shortfall: str | None = None

    def __iter__(self) -> Iterator[Move]:
        try:
            yield from self.moves
        except Infeasible as error:
            self.shortfall = str(error)

    def count(self, listed: int, solution: Solution) -> int | None:
        """The number of winning moves. They are not counted again if all were listed."""
        return solution.winning_move_count if self.shortfall or listed == self.limit else listed


def good_moves(solution: Solution, limit: int | None) -> Listing:
    """The moves that keep a draw, or else those that win."""
    if solution.outcome == "D":
        return Listing(solution.drawing_moves(), limit)
    return Listing(solution.winning_moves(), limit)


def label_text(move: Move) -> str:
    return move.game.presentation.show(move.label) if type(move.label) is int else str(move.label)


def placed_text(move: Move, in_a_sum: bool) -> str:
    """Each step of a move, with its component where there are several."""
    return " & ".join(
        f"[{step.component}] {step.game.name:.40} " * in_a_sum + move_text(step)
        for step in move.steps
    )


def move_text(move: Move) -> str:
    return step_text(move.game, move.source, move.step)


def step_text(game: Ruleset, source: State, step: Step) -> str:
    (parts, label, wins), presentation = step, game.presentation
    show, describe = presentation.show, presentation.describe
    if label is None and describe and type(parts) is tuple and not wins:
        label = describe(source, parts)
    elif label is None and (wins or describe):
        label = label_of(game, source, step)
    if wins:
        after = "the game is won"
    elif type(parts) is tuple and len(parts) == 1:
        after = show(parts[0])
    elif size_of(parts.terms if isinstance(parts, Unlisted) else parts) > 50:
        after = "many parts"
    else:
        after = " + ".join(show_terms(parts, show)) or "nothing"
    change, name = f"{show(source)} -> {after}", show(label) if type(label) is int else str(label)
    return change if label is None or name.startswith("move to ") else f"{change} ({name})"


def move_json(move: Move) -> Record:
    steps = [step_json(s.game, s.component, s.source, s.step) for s in move.steps]
    if type(move) is Move:
        return steps[0]
    return ({"label": move.label} if steps[1:] else steps[0]) | {"steps": steps}


def step_json(game: Ruleset, component: int, source: State, step: Step) -> Record:
    to_json = game.presentation.to_json
    return {
        "component": component,
        "from": to_json(source),
        "to": None if size_of(step.parts) > MOST_PARTS else list(map(to_json, step.parts)),
        "label": to_json(label_of(game, source, step)),
    } | ({"wins": True} if step.wins else {})


def solution_json(solution: Solution, limit: int | None) -> Record:
    winning = Listing(solution.winning_moves(), limit)
    moves = list(map(move_json, winning))
    searched = limit != 0 or solution.outcome != "N"
    answer: Record = {
        "outcome": solution.outcome,
        "value": solution.value,
        "certainty": solution.certainty,
        "method": solution.method,
        "winning_move_count": winning.count(len(moves), solution) if searched else None,
        "winning_moves": moves,
    }
    if solution.outcome == "D":
        answer["drawing_moves"] = list(map(move_json, Listing(solution.drawing_moves(), limit)))
    return answer | ({"note": winning.shortfall} if winning.shortfall else {})


def solution_lines(
    solution: Solution, limit: int | None, value_wanted: bool = False
) -> Iterator[str]:
    """The verdict comes first, before any move is sought."""
    play = " under misère play" if solution.misere else ""
    play = f" in the {solution.compound} compound{play}" if solution._compound else play
    yield f"{solution.outcome}: {MEANINGS[solution.outcome]}{play}"
    if solution.value is not None:
        yield f"value: {digits(solution.value)}"
    elif value_wanted and not solution.misere:
        from grundy.questions.workings import all_values

        if any(value is POSITIVE for value in all_values(solution)):
            yield "value: not 0, but out of reach; --upto or --time-limit may go further"
    caution = ", not proved" if solution.certainty == "conjectured" else ""
    yield f"{solution.certainty}{caution}: {solution.method}"
    if limit == 0 or solution.outcome == "P":
        return
    drawn = solution.outcome == "D"
    listing = good_moves(solution, limit)
    yield "moves that keep the draw:" if drawn else "winning moves:"
    listed = 0
    for move in listing:
        listed += 1
        yield f"  {placed_text(move, solution.position.size > 1)}"
    if listing.shortfall:
        yield f"  there may be {'others' if listed else 'many'}, but {listing.shortfall}"
    elif not drawn:
        count = solution.winning_move_count if listed == limit else listed
        if count is None:
            yield "  ... and perhaps more, too many to count"
        elif count > listed:
            yield f"{digits(count)} winning moves in all; --moves lists more"
        elif count:
            yield f"{counted(count, 'winning move')} in all"
        else:
            yield "  none: with no move left, the game is won"


def batch_line(solution: Solution, limit: int | None) -> str:
    """Tab-separated: outcome, value, certainty, the number of winning moves, and those listed."""
    winning = Listing(solution.winning_moves(), limit)
    moves = [
        " & ".join(f"{step.component}: {move_text(step)}" for step in move.steps)
        for move in winning
    ]
    numbers = solution.value, None if limit == 0 else winning.count(len(moves), solution)
    value, count = ("-" if number is None else digits(number) for number in numbers)
    fields = solution.outcome, value, solution.certainty, count, " ".join("; ".join(moves).split())
    return "\t".join(fields).rstrip()


def short_line(game: Ruleset, short: Short, counts: bool) -> str:
    """The `batch_line` of a proved answer."""
    outcome, value, _, count, wins = short
    shown = "-" if value is None else digits(value)
    number = digits(count) if counts and count is not None else "-"
    if not wins:
        return f"{outcome}\t{shown}\tproved\t{number}"
    moves = "; ".join([f"{place}: {step_text(game, source, step)}" for place, source, step in wins])
    return f"{outcome}\t{shown}\tproved\t{number}\t{' '.join(moves.split())}"


def short_json(game: Ruleset, short: Short) -> Record:
    """The `solution_json` of a proved answer."""
    outcome, value, method, count, wins = short
    return {
        "outcome": outcome,
        "value": value,
        "certainty": "proved",
        "method": method,
        "winning_move_count": count,
        "winning_moves": [step_json(game, *win) for win in wins],
    }


def pattern_json(pattern: Pattern) -> Record:
    always = (
        "kind",
        "certainty",
        "method",
        "checked_to",
        "formula",
        "of",
        "preperiod",
        "period",
        "saltus",
    )
    facts = ("largest_value", "p_positions", "p_position_count")
    answer = {key: getattr(pattern, key) for key in always + facts * (pattern.kind == "none")}
    answer |= {"proved_below": pattern.proved_below} if pattern.proved_below else {}
    answer |= {"alternatives": pattern.alternatives} if pattern.alternatives else {}
    return answer | ({"outcomes": pattern_json(pattern.outcomes)} if pattern.outcomes else {})


def _place(position: object) -> str:
    return f"({', '.join(map(str, position))})" if isinstance(position, tuple) else str(position)


def pattern_lines(pattern: Pattern) -> Iterator[str]:
    yield f"{pattern.of}: {pattern.formula}"
    if pattern.kind == "none":
        yield f"searched up to {_place(pattern.checked_to)}"
        if pattern.method != "every finder":
            yield pattern.method
        if pattern.largest_value is not None:
            yield f"largest value: {pattern.largest_value}"
        shown = pattern.p_positions or ()
        more = ", ..." if (pattern.p_position_count or 0) > len(shown) else ""
        places = ", ".join(map(_place, shown))
        yield f"P-positions so far ({pattern.p_position_count:,}): {places}{more}"
        if pattern.outcomes is not None:
            yield from ("", *pattern_lines(pattern.outcomes))
        return
    if pattern.period is not None:
        rise = f", saltus {pattern.saltus}" if pattern.saltus else ""
        yield f"preperiod {pattern.preperiod}, period {pattern.period}{rise}"
    checked = f"; checked up to {_place(pattern.checked_to)}" if pattern.checked_to else ""
    caution = ", not proved" if pattern.certainty == "conjectured" else ""
    yield f"{pattern.certainty}{caution}: {pattern.method}{checked}"
    if pattern.proved_below:
        yield f"proved for every position below {pattern.proved_below}"
    yield from (f"also fits: {text}" for text in pattern.alternatives if len(text) <= 200)


def check_json(result: Check, game: Ruleset) -> Record:
    wrong = result.counterexample
    found = wrong and {**wrong._asdict(), "position": game.presentation.to_json(wrong.position)}
    if found and result.parameters:
        found["parameters"] = result.parameters
    verdict = {"agrees": result.agrees, "checked": result.checked, "counterexample": found}
    return verdict | {"certainty": result.certainty}


def check_line(result: Check, game: Ruleset) -> str:
    if result._method:
        return f"proved: the guess is right at every position ({result._method})"
    if result.counterexample is None:
        return f"the guess agrees at all {result.checked:,} positions"
    position, expected, got = result.counterexample
    settings = ", ".join(f"{name} = {value}" for name, value in (result.parameters or {}).items())
    shown = game.presentation.show(position) + (settings and f" with {settings}")
    if result._reason:
        return f"the guess fails at {shown}: it gives {got}, but {result._reason}"
    meaning = "; True means that the player to move wins" * isinstance(got, bool)
    return (
        f"the guess differs at {shown}: expected {expected}, got {got} "
        f"(it agrees at the {result.checked:,} positions before){meaning}"
    )
