"""The answer for one position, with its moves found lazily."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import filterfalse
from operator import methodcaller
from typing import TypeVar

from grundy.core.allowance import Allowance
from grundy.core.compounds import DISJUNCTIVE, Compound
from grundy.core.errors import BadInput, Infeasible
from grundy.core.evidence import certainty_of, method_of
from grundy.core.integers import digits
from grundy.core.position import Move, Position
from grundy.core.summary import Summary
from grundy.core.values import Certainty
from grundy.planning.planners import Planners
from grundy.questions.analysis import Analysis

Result = TypeVar("Result")
_MOST_REMEMBERED = 100_000


class Solution(Summary):
    """Who wins a position, its value, how certain that is, and the moves that win."""

    def __init__(
        self,
        position: Position,
        misere: bool,
        planners: Planners,
        analyse: Callable[[Position], Analysis],
        compound: Compound | None = None,
    ) -> None:
        self.position, self.misere = position, misere
        self.compound, self._compound = compound.name if compound else DISJUNCTIVE, compound
        self._planners, self._analyse = planners, analyse
        self._games = list(dict.fromkeys(game for game, _ in position.groups))
        self._generation, self._analysis = planners.run(
            self._games, lambda: (planners.generation, analyse(position))
        )
        self._evidence = self._analysis.evidence
        self.outcome, self.value = self._analysis.verdict[:2]

    @property
    def certainty(self) -> Certainty:
        return certainty_of(self._evidence)

    @property
    def method(self) -> str:
        return method_of(self._evidence) or "no move is left"

    def winning_moves(self) -> Iterator[Move]:
        """Every winning move, lazily. Always playing the first one ends the game.

        Raises OutOfReach after the last move found, if there may be others.
        """
        return self._lazily(methodcaller("winning_moves")) if self.outcome == "N" else iter(())

    def drawing_moves(self) -> Iterator[Move]:
        """The moves that keep a drawn position drawn, lazily."""
        return self._lazily(Analysis.drawing_moves) if self.outcome == "D" else iter(())

    @cached_property
    def winning_move_count(self) -> int | None:
        """The exact number of winning moves, or None where they can't be counted."""
        try:
            return (
                self._consult(lambda found: found.winning_move_count())
                if self.outcome == "N"
                else 0
            )
        except Infeasible:
            return None

    def _consult(
        self,
        work: Callable[[Analysis], Result],
        allowance: Allowance | None = None,
        watch: bool = True,
    ) -> Result:
        """Work on the analysis, made afresh if an exception or a change of rule voided it."""
        planners = self._planners

        def checked() -> Result:
            if self._generation != planners.generation:
                analysis = self._analyse(self.position)
                outcome, value = analysis.verdict[:2]
                if outcome != self.outcome or len({value, self.value} - {None}) > 1:
                    raise BadInput("the rule has changed since this was solved; solve it again")
                self._generation, self._analysis = planners.generation, analysis
            self._analysis.allow(allowance or planners.allowance_for_moves())
            return work(self._analysis)

        return planners.run(self._games if watch else (), checked)

    def _lazily(self, moves_of: Callable[[Analysis], Iterator[Move]]) -> Iterator[Move]:
        given: list[Move] = []
        listings: dict[Analysis, Iterator[Move]] = {}

        def next_move(analysis: Analysis) -> Move | None:
            if analysis not in listings:
                if len(given) == _MOST_REMEMBERED:
                    raise Infeasible(
                        "the solver was interrupted during this list; ask for it again"
                    )
                listings.clear()
                listings[analysis] = (
                    filterfalse(set(given).__contains__, moves_of(analysis))
                    if given
                    else moves_of(analysis)
                )
            return next(listings[analysis], None)

        allowance = self._planners.allowance_for_moves()
        while (move := self._consult(next_move, allowance, watch=not given)) is not None:
            given += [move] * (len(given) < _MOST_REMEMBERED)
            yield move

    def _rows(self) -> list[tuple[str, str]]:
        value = "none" if self.value is None else digits(self.value)
        return [
            ("outcome", self.outcome + (" (misère)" if self.misere else "")),
            ("compound", self.compound) if self._compound else ("value", value),
            ("certainty", self.certainty),
            ("method", self.method),
        ]
