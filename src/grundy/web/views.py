"""What the page asks for, as JSON. Numbers that may be huge go as text."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, UNKNOWN
from grundy.core.errors import BadInput, OutOfReach
from grundy.core.game import Game
from grundy.core.integers import digits
from grundy.core.offers import Tame
from grundy.core.position import Move, Position
from grundy.notation.catalogue import CATALOGUE, FAMILIES
from grundy.notation.games import read_game
from grundy.notation.moves import read_move
from grundy.notation.numbers import read_size
from grundy.notation.positions import PositionReader, words_of
from grundy.questions.player import best_move
from grundy.questions.solution import Solution
from grundy.questions.solve import Solver
from grundy.render import answers
from grundy.render.explain import explain

Query = Mapping[str, str]

_MOST_STONES = 60
_MOST_COMPONENTS = 60
_LISTED_MOVES = 200
_LISTED_BOARD_MOVES = 4000
_FARTHEST_STEP = 100_000
_MOST_CELLS = 2500


class Views:
    """`own` are the games named on the command line. A request can name no other file."""

    def __init__(self, own: dict[str, Game], budget: Budget) -> None:
        self.own, self.budget = own, budget
        self.reader = PositionReader(self.find_game, files=False)

    def find_game(self, text: str) -> Game:
        return self.own.get(text.strip()) or read_game(text, files=False)

    def games(self, query: Query) -> Any:
        examples = [
            (f"{name} {game.presentation.example}", "Your own game.")
            for name, game in self.own.items()
        ]
        examples += [(entry.example, entry.rule) for entry in CATALOGUE.values()]
        examples += [(example, rule) for _, example, rule in FAMILIES]
        listed = []
        for example, rule in examples:
            name, _, position = example.partition(" ")
            with suppress(BadInput):
                if self.find_game(name).presentation.form != "graph":
                    listed.append({"game": name, "position": position, "rule": rule})
        return {"games": listed}

    def current(self, query: Query) -> Position:
        position = self.reader.read(query.get("game", ""), words_of(query.get("position", "")))
        if len(position) > _MOST_COMPONENTS:
            raise BadInput(f"the page shows up to {_MOST_COMPONENTS} components; use grundy solve")
        position = position.for_misere() if query.get("misere") else position
        for step in filter(None, query.get("steps", "").split(",")):
            position = _numbered_move(position, step).after
        return position

    def solve(self, position: Position, query: Query, of: Any = "values") -> Solution:
        return Solver(misere=bool(query.get("misere")), of=of, budget=self.budget).solve(position)

    def position(self, query: Query) -> Any:
        """The position, after the move that the query names if it names one."""
        position, move = self.current(query), None
        address = {key: query.get(key, "") for key in ("position", "steps")}
        if "move" in query:
            move = _numbered_move(position, query["move"])
        elif "typed" in query:
            move = read_move(query["typed"], position)
        elif "computer" in query:
            move = best_move(self.solve(position, query, "outcomes"))
        if move is not None:
            address = self.address_after(position, move, query)
            position = move.after
        return address | {
            "components": [_component(position, number) for number in range(len(position))],
            "played": move and answers.move_text(move),
            "wonAtOnce": bool(move and move.wins),
        }

    def address_after(self, position: Position, move: Move, query: Query) -> dict[str, str]:
        """The position as text where that reads back the same, and else as numbered moves."""
        words: list[str] = []
        for number, (game, parts) in enumerate(move.after.groups):
            if number:
                words += ["+", game.name]
            words += map(game.presentation.show, parts)
        text = " ".join(f'"{word}"' if not word or " " in word else word for word in words)
        with suppress(BadInput):
            if self.current({**query, "position": text, "steps": ""}) == move.after:
                return {"position": text, "steps": ""}
        for place, other in enumerate(islice(position.moves_in(move.component), _FARTHEST_STEP)):
            if other.step == move.step:
                steps = filter(None, [query.get("steps"), f"{move.component}.{place}"])
                return {"position": query.get("position", ""), "steps": ",".join(steps)}
        raise OutOfReach("the position after that move is too large for the page")

    def analysis(self, query: Query) -> Any:
        solution = self.solve(self.current(query), query)
        listed = [
            f"[{m.component}] {answers.move_text(m)}" for m in answers.good_moves(solution, 10)
        ]
        return {
            "verdict": next(answers.solution_lines(solution, 0)),
            "value": None if solution.value is None else digits(solution.value),
            "certainty": solution.certainty,
            "drawn": solution.outcome == "D",
            "moves": listed,
            "explanation": explain(solution),
        }

    def table(self, query: Query) -> Any:
        from grundy.questions.table import Tabulation, short_period, tabulate
        from grundy.render.table_files import words

        game, misere = self.reader.game(query.get("game", "")), bool(query.get("misere"))
        size = None
        if game.space.listed is None:
            if game.coordinates not in (1, 2):
                return {"none": f"{game.name} has no table in one coordinate or two."}
            size = read_size(query.get("size") or ("99" if game.coordinates == 1 else "15,15"))
            if (
                len(size) > 2
                or (size[0].stop - size[0].start)
                * (size[-1].stop - size[-1].start) ** (len(size) - 1)
                > _MOST_CELLS
            ):
                raise BadInput(f"the page shows up to {_MOST_CELLS:,} cells; use grundy table")
        if misere and size is not None and not game.offer(Tame):
            from grundy.questions.reachable_table import reachable_outcomes

            cells = reachable_outcomes(game, size, self.budget)
            table = Tabulation(game, "outcomes", misere, cells, size)
        else:
            table = tabulate(game, size, "values", misere, None, self.budget)
        shown = table.cells.ravel()[:_MOST_CELLS]
        unknown = (shown == UNKNOWN).tolist()
        texts = words(shown.clip(min=NO_POSITION) if any(unknown) else shown, table.of, "–")
        period = None if misere else table.period or short_period(game, self.budget)
        names = [list(map(game.presentation.show, (table.positions or ())[:_MOST_CELLS]))]
        return {
            "of": table.of,
            "named": size is None,
            "axes": names if size is None else [list(map(digits, side)) for side in size],
            "cells": ["?" if left else text for text, left in zip(texts, unknown, strict=True)],
            "preperiod": period and period.preperiod,
            "period": period and period.length,
        }

    def law(self, query: Query) -> Any:
        from grundy.questions.pattern import pattern

        game = self.reader.game(query.get("game", ""))
        if game.coordinates is None:
            return {"lines": [f"{game.name} has no table to find a law in."]}
        misere = bool(query.get("misere"))
        reach = (2000, 80, 15)[min(game.coordinates, 3) - 1]
        if misere and not game.offer(Tame):
            from grundy.questions.reachable_table import reachable_pattern

            found = reachable_pattern(game, min(reach, 99), self.budget)
        else:
            upto = (reach,) * game.coordinates
            found = pattern(game, misere=misere, upto=upto, budget=self.budget)
        lines = list(answers.pattern_lines(found))
        if found.certainty != "proved":
            lines.append("The command grundy pattern looks further.")
        return {"lines": lines}


ROUTES: dict[str, Callable[[Views, Query], Any]] = {
    view.__name__: view
    for view in (Views.games, Views.position, Views.analysis, Views.table, Views.law)
}


def _numbered_move(position: Position, step: str) -> Move:
    component, _, place = step.partition(".")
    if (
        component.isdecimal()
        and place.isdecimal()
        and len(step) < 12
        and int(component) < len(position)
        and int(place) < _FARTHEST_STEP
    ):
        for move in islice(position.moves_in(int(component)), int(place), None):
            return move
    raise BadInput("the address names a move that this position does not have")


def _component(position: Position, number: int) -> dict[str, Any]:
    game, part = position[number]
    cells, stones = game.presentation.cells(part), game.presentation.stones(part)
    stones = stones if stones is not None and stones <= _MOST_STONES else None
    most = _LISTED_BOARD_MOVES if cells else _LISTED_MOVES
    moves = list(islice(position.moves_in(number), most + 1))
    splits = stones is not None and any(len(move.to) > 1 for move in moves)

    def picks(move: Move) -> list[list[tuple[int, int]]]:
        """The sets of places that a player may click to make a move."""
        if cells:
            return [game.presentation.cells_picked(part, move.step)]
        if stones is None or move.wins:
            return []
        # The first stone to go is the one after the part that stays on the left. Where a heap is
        # a row that can split, a move that leaves one part may take from either end.
        lefts = [*move.to, 0] if not move.to or (splits and len(move.to) == 1) else move.to
        return [[(0, left)] for left in dict.fromkeys(lefts) if left < stones]

    return {
        "game": game.name,
        "text": game.presentation.show(part),
        "cells": cells,
        "stones": stones,
        "moves": [
            {
                "id": f"{number}.{place}",
                "text": answers.move_text(move),
                "label": answers.label_text(move),
                "picks": picks(move),
            }
            for place, move in enumerate(moves[:most])
        ],
        "more": len(moves) > most,
    }
