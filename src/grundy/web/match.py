"""A game in progress, as an address holds it: a start, the `steps` since, and `by` whom.

A step is `COMPONENT.NUMBER` for a move by its place in the list, or `COMPONENT:PARTS` for what it
leaves. Commas part the moves, and `&` the steps of one move in a compound. `by` has a letter for
each of the last moves; any before those only lead to the start.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote, unquote

from grundy.core.compounds import DISJUNCTIVE, compound_named
from grundy.core.errors import BadInput, Infeasible, OutOfReach
from grundy.core.joint_moves import compound_options, joined, literal_form
from grundy.core.options import Step, distinct, expand, unordered
from grundy.core.position import Move
from grundy.core.presentation import Square
from grundy.core.unlisted import size_of
from grundy.notation.moves import read_move, read_parts, watched_options
from grundy.web.library import Library

Query = Mapping[str, str]

YOU, COMPUTER, YOU_FOR_THE_COMPUTER = "y", "c", "f"
_MOST_AT_THE_START, _MOST_IN_PLAY = 60, 300
# A move that comes later than `_NEAR` is named by what it leaves, if that can be typed.
_NEAR, FARTHEST_STEP = 4000, 100_000
_QUICKLY_READ = 300
_NO_SUCH_MOVE = "the address names a move that this position does not have"


class Turn(NamedTuple):
    by: str
    move: Move
    in_a_sum: bool


class Trail(NamedTuple):
    """What play has done to a component. A board keeps the size that it began with."""

    frame: tuple[int, int] = (0, 0)
    # The squares that each turn took, by its number from 1.
    taken: tuple[tuple[int, list[Square]], ...] = ()
    last_turn: int = 0


def free_squares(rows: list[str] | None) -> set[Square]:
    return {(r, c) for r, row in enumerate(rows or ()) for c, mark in enumerate(row) if mark != "#"}


def squares_taken(step: Move) -> list[Square]:
    cells = step.game.presentation.cells
    if not (before := free_squares(cells(step.source))):
        return []
    return sorted(before.difference(*(free_squares(cells(part)) for part in step.to)))


class Match:
    def __init__(self, library: Library, query: Query) -> None:
        self.misere = bool(query.get("misere"))
        self.compound = compound_named(query.get("compound") or DISJUNCTIVE)
        start = library.position(query.get("game", ""), query.get("position", ""))
        if start.size > _MOST_AT_THE_START:
            raise BadInput(f"the page shows up to {_MOST_AT_THE_START} components")
        start = literal_form(start) if self.compound else start
        self.position = start.for_misere() if self.misere else start
        self.is_empty, self.games = not start, [*dict(start.groups)]
        self.turns: list[Turn] = []
        boards = (game.presentation.cells(part) for game, part in self.position)
        self.trails = [Trail((len(rows), len(rows[0]))) if rows else Trail() for rows in boards]
        self.steps, by = [*filter(None, query.get("steps", "").split(","))], query.get("by", "")
        if len(by) > len(self.steps) or by.strip(YOU + COMPUTER + YOU_FOR_THE_COMPUTER):
            raise BadInput("the address does not say who made its moves")
        for text, player in zip(self.steps, by.rjust(len(self.steps)), strict=True):
            self.play(self.read(text), player.strip())

    @property
    def by(self) -> str:
        return "".join(turn.by for turn in self.turns)

    @property
    def computer_to_move(self) -> bool:
        return self.by.endswith(YOU)

    def moves_in(self, component: int, most: int) -> Iterator[Move]:
        """The first few. Raises Infeasible where a rule takes too long over them."""
        game, source = self.position[component]
        options = watched_options(game, source, most)
        if self.compound is not None:
            options = compound_options(game, options, self.compound.normal.is_short)
        steps = islice(distinct(expand(options)), most)
        return (Move(self.position, component, step) for step in steps)

    def has_move(self, component: int) -> bool:
        with suppress(Infeasible):
            game, source = self.position[component]
            return next(expand(watched_options(game, source, _NEAR)), None) is not None
        return True

    @property
    def is_over(self) -> bool:
        live = map(self.has_move, range(len(self.position)))
        ends_with_one = self.compound is not None and self.compound.normal.is_short
        return not (self.position and (all(live) if ends_with_one else any(live)))

    def play(self, move: Move, by: str) -> None:
        """A move by nobody is part of setting up."""
        if sum(size_of(step.step.parts) for step in move.steps) > _MOST_IN_PLAY - len(self.trails):
            raise OutOfReach(f"that move leaves more than the page's {_MOST_IN_PLAY} components")
        self.turns += [Turn(by, move, len(self.position) > 1)] if by else []
        for step in reversed(move.steps):
            frame, taken, _ = self.trails[step.component]
            taken += ((len(self.turns), squares_taken(step)),) if by and any(frame) else ()
            trails = [Trail(frame, taken, len(self.turns))] * len(step.to)
            self.trails[step.component : step.component + 1] = trails
        self.position = move.after

    def read(self, text: str) -> Move:
        return self.together([*map(self.read_step, text.split("&"))])

    def read_typed(self, text: str) -> Move:
        texts = text.split("&") if self.compound else [text]
        return self.together([read_move(step, self.position) for step in texts])

    def together(self, steps: list[Move]) -> Move:
        if self.compound is None and steps[1:]:
            raise BadInput("a move is made in one component only")
        if self.compound is not None and self.is_over:
            raise BadInput("play has ended")
        return joined(self.position, steps, self.compound) if self.compound else steps[0]

    def read_step(self, text: str) -> Move:
        found = re.fullmatch(r"([0-9]{1,4})(?:\.([0-9]{1,6})|:(.*))", text, re.DOTALL)
        if found is None or (component := int(found[1])) >= len(self.position):
            raise BadInput(_NO_SUCH_MOVE)
        if found[2] is not None:
            place = min(int(found[2]), FARTHEST_STEP)
            for move in islice(
                self.moves_in(component, min(place + 1, FARTHEST_STEP)), place, None
            ):
                return move
            raise BadInput(_NO_SUCH_MOVE)
        left = "-> " + (" + ".join(map(unquote, found[3].split("_"))) or "nothing")
        try:
            return read_move(f"[{component}] {left}", self.position, hurried=True)
        except BadInput:
            raise BadInput(_NO_SUCH_MOVE) from None
        except Infeasible:
            # It was legal when it was written down, and the list is too long to look through again.
            if (parts := read_parts(left, *self.position[component])) is None:
                raise BadInput(_NO_SUCH_MOVE) from None
            return Move(self.position, component, Step(parts))

    def write(self, move: Move) -> str:
        return "&".join(map(self.write_step, move.steps))

    def write_step(self, step: Move) -> str:
        """What it leaves, where that is short and sure: a number changes when a rule is edited."""
        place = self.place_of(step, _NEAR)
        is_board = step.game.presentation.form == "board"
        parts = step.step.parts
        if size_of(parts) <= _MOST_IN_PLAY and (
            place is None or (place < _QUICKLY_READ and not is_board)
        ):
            shown = (quote(step.game.presentation.show(part), safe="") for part in parts)
            text = f"{step.component}:{'_'.join(part.replace('_', '%5F') for part in shown)}"
            with suppress(BadInput):
                again = self.read_step(text).step
                if again == step.step or (place is None and {*again.parts} == {*parts}):
                    return text
        if place is None and (place := self.place_of(step, FARTHEST_STEP)) is None:
            raise OutOfReach("the position after that move is too large for the page")
        return f"{step.component}.{place}"

    def place_of(self, step: Move, most: int) -> int | None:
        with suppress(Infeasible):
            for place, other in enumerate(self.moves_in(step.component, most)):
                if _is_same(other.step, step.step):
                    return place
        return None


def _is_same(one: Step, other: Step) -> bool:
    """A theorem may give the parts in another order than the rule does, or with no label."""
    if one.wins != other.wins or other.label not in (None, one.label):
        return False
    return size_of(one.parts) == size_of(other.parts) and unordered(one.parts) == unordered(
        other.parts
    )
