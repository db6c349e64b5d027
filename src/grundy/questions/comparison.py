"""Find the least position where a guess differs from literal play."""

import queue
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from operator import index
from typing import NamedTuple, TypeVar, cast

import numpy as np

from grundy.core.advice import advice
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, OUTCOME_LETTERS
from grundy.core.compounds import Compound
from grundy.core.convention import Flags
from grundy.core.errors import BadInput, Infeasible, user_error
from grundy.core.game import Game
from grundy.core.options import State
from grundy.core.summary import Summary
from grundy.core.values import Certainty
from grundy.engines.arrays import Array, as_outcomes
from grundy.planning.sizes import Size, places_in
from grundy.planning.viewpoint import compound_viewpoint
from grundy.proofs.claim import certificate_text
from grundy.questions.table import Tabulation, table_from, tabulate

Item = TypeVar("Item")
# A value, None for no value, a bool for "the player to move wins", or an outcome's letter.
Guess = object
# Gives an answer for each position that it is handed, in order.
Guesser = Callable[[Iterator[State]], Generator[object, None, None]]


class Counterexample(NamedTuple):
    position: State
    expected: Guess
    got: Guess


@dataclass(frozen=True, repr=False)
class Check(Summary):
    """`checked` is how many positions agreed."""

    agrees: bool
    checked: int
    counterexample: Counterexample | None = None
    # Of the guess, for every position: None once it is refuted.
    certainty: Certainty | None = None
    _method: str = ""
    _reason: str = ""
    _certificate: Callable[[], str] | None = field(default=None, compare=False)
    # The values of the varied parameters at the counterexample.
    parameters: dict[str, int] | None = field(default=None, hash=False)

    def __bool__(self) -> bool:
        return self.agrees

    def __getstate__(self) -> dict[str, object]:
        """A certificate is made from the prover's own state, which stays in its process."""
        return vars(self) | {"_certificate": None}

    def certificate(self) -> str:
        """The machine proof, as SMT-LIB or JSON. Raises OutOfReach where there is none."""
        return certificate_text(self._certificate)

    def _rows(self) -> list[tuple[str, str]]:
        wrong = self.counterexample._asdict().items() if self.counterexample else ()
        certainty = [("certainty", self.certainty)] * self.agrees
        return [
            (name, str(item))
            for name, item in [
                ("agrees", self.agrees),
                ("checked", self.checked),
                *wrong,
                *(self.parameters or {}).items(),
                *certainty,
            ]
        ]


def _truth(
    game: Game, upto: Size | None, misere: bool, compound: Compound | None, budget: Budget
) -> "tuple[Tabulation, Array, Array | None]":
    """A table, with each cell's outcome and, where a guess may give one, its value."""
    if compound is None:
        table = tabulate(game, upto, "values", misere, None, budget)
        cells = table.cells.ravel()
        return (table, cells, None) if misere else (table, as_outcomes(cells), cells)
    view = compound_viewpoint(game, compound.convention(misere))
    table, form = table_from(view, game, upto, misere, None, budget), view.convention.form
    assert form is not None
    numbers, places = np.unique(table.cells.ravel(), return_inverse=True)
    outcomes = np.array([not form.loses(number) for number in numbers.tolist()], np.int8)
    values = np.array([-1 if (v := form.shown(n)) is None else v for n in numbers.tolist()])
    return table, outcomes[places], None if isinstance(form, Flags) else values[places]


def compare(
    game: Game,
    guesser: Guesser,
    upto: Size | None,
    misere: bool,
    budget: Budget,
    compound: Compound | None = None,
) -> Check:
    table, outcomes, values = _truth(game, upto, misere, compound, budget)
    checked = 0
    with closing(guesser(position for position, _ in _cells(table))) as answers:
        for (position, place), got in zip(_cells(table), answers, strict=False):
            letter = OUTCOME_LETTERS[outcomes[place]]
            expected: Guess
            if isinstance(got, bool | np.bool_):
                got, expected = bool(got), letter == "N"
            elif isinstance(got, str) and got in ("P", "N", "D"):
                expected = letter
            elif (got is None or hasattr(got, "__index__")) and values is not None:
                value = int(values[place])
                got, expected = (
                    None if got is None else index(cast(int, got)),
                    value if value >= 0 else None,
                )
                got = None if got == NO_POSITION and expected is None else got
            else:
                allowed = "a value, " * (values is not None) + "True or False, N or P"
                shown = game.presentation.show(position)
                raise BadInput(f"at {shown} the guess gave {got!r:.60}, not {allowed}")
            if got != expected:
                return Check(False, checked, Counterexample(position, expected, got))
            checked += 1
    return Check(True, checked, None, "proved" if table.box is None else "conjectured")


def _cells(table: Tabulation) -> Iterator[tuple[State, int]]:
    exists = (table.cells != NO_POSITION).ravel()
    positions = table.positions if table.box is None else places_in(table.box, table.game)
    return ((position, place) for place, position in enumerate(positions or ()) if exists[place])


def next_answer(answers: queue.SimpleQueue[Item], budget: Budget, done: int) -> Item:
    """Wait for a guess that runs on another thread, and notice if it hangs."""
    began, silence = None, budget.policy.silent_seconds
    while True:
        try:
            return answers.get(timeout=0.05)
        except queue.Empty:
            began = began or time.monotonic()
            budget.report("waiting for the guess", done)
            if budget.time_limit is None and time.monotonic() - began > silence:
                raise Infeasible(
                    f"the guess hangs: after {done:,} answers it gave none for {silence:g} s"
                    + advice("; a {} waits longer", "time_limit")
                ) from None


def ask(
    guess: Callable[..., object], game: Game, budget: Budget, positions: Iterator[State]
) -> Generator[object, None, None]:
    answers: queue.SimpleQueue[tuple[object, BadInput | None] | None] = queue.SimpleQueue()
    finished = threading.Event()
    spreads = (
        game.coordinates != 1
        and game.presentation.form != "whole row"
        and game.space.listed is None
    )

    def work() -> None:
        function = guess.func if isinstance(guess, partial) else guess
        for position in positions:
            if finished.is_set():
                return
            try:
                answers.put((guess(*position) if spreads else guess(position), None))
            except BaseException as error:
                answers.put(
                    (
                        None,
                        user_error(
                            error, function, f"the guess at {game.presentation.show(position)}"
                        ),
                    )
                )
                return
        answers.put(None)

    threading.Thread(target=work, daemon=True).start()
    try:
        done = 0
        while (answer := next_answer(answers, budget, done)) is not None:
            if answer[1] is not None:
                raise answer[1]
            done += 1
            if not done % 256:
                budget.report("checking", done)
            yield answer[0]
    finally:
        finished.set()
