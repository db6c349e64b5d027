"""Put a user's formula to the table, to the provers and to any proved law."""

import math
import random
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, cast

import numpy as np

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import N_CELL, P_CELL, UNKNOWN
from grundy.core.compounds import Compound
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.core.options import State, expand
from grundy.core.stalling import patient_options
from grundy.core.values import Quantity, mex, nim_sum
from grundy.ir.law_terms import Definition
from grundy.ir.lift import Lifted
from grundy.ir.logic import Hazard
from grundy.planning import costs
from grundy.planning.proving import prove_formula
from grundy.planning.queries import Request
from grundy.planning.viewpoint import Viewpoint, viewpoint
from grundy.proofs.claim import Proved, Refuted, Unproved, Verdict
from grundy.questions.comparison import Check, Counterexample, Guess, ask, compare
from grundy.questions.pattern import pattern

Formula = Callable[..., object]
_FIRST_CELLS = 400
_MOST_CELLS = 200_000
_FAR_POSITIONS = 2000
# Neither is 0, so that `test and "P" or "N"` keeps its meaning.
_LETTERS = {"P": 2, "N": 3}


class Stated(NamedTuple):
    formula: Definition
    hazards: list[Hazard]
    lifted: Lifted


class Trial:
    compound: Compound | None = None

    def __init__(self, game: Game, guess: Formula, misere: bool, budget: Budget) -> None:
        self.game, self.guess, self.misere, self.budget = game, guess, misere, budget
        self.count = game.coordinates or 1
        # The types of the guess's answers so far.
        self.kinds: set[type] = set()

    def run(self) -> Check:
        if not (result := self.up_to(side := self.first_side)).agrees:
            return result
        verdict = self.prove(self.proof_allowance())
        if isinstance(verdict, Proved) and verdict.below is None:
            return replace(
                result, certainty="proved", _method=verdict.method, _certificate=verdict.certificate
            )
        if isinstance(verdict, Refuted):
            return self.refuted(result, verdict.position, verdict.reason)
        reach = self.table_reach()
        if reach > side and not (result := self.up_to(side := reach)).agrees:
            return result
        if (wrong := self.far_counterexample()) is not None:
            return Check(False, result.checked, wrong)
        why = f"it is proved only below {verdict.below}" if isinstance(verdict, Proved) else verdict
        raise Infeasible(
            f"the guess agrees at all {result.checked:,} positions up to "
            f"{','.join([str(side)] * self.count)}, but is not proved beyond: {why}"
        )

    def proof_allowance(self) -> Allowance:
        work = self.budget.policy.question_work if self.budget.time_limit is None else math.inf
        return Allowance(self.budget, work, costs.question_seconds(work))

    @property
    def first_side(self) -> int:
        return self.side(_FIRST_CELLS // (10 if self.misere else 1))

    def side(self, cells: int) -> int:
        return max(3, int(cells ** (1 / self.count)))

    def answers(self, positions: Iterator[State]) -> Generator[Guess, None, None]:
        with closing(ask(self.guess, self.game, self.budget, positions)) as answers:
            for answer in answers:
                self.kinds.add(bool if isinstance(answer, np.bool_) else type(answer))
                yield answer

    def up_to(self, side: int) -> Check:
        return compare(
            self.game, self.answers, (side,) * self.count, self.misere, self.budget, self.compound
        )

    @property
    def of(self) -> Quantity:
        return "outcomes" if self.kinds & {bool, str} else "values"

    def prove(self, allowance: Allowance) -> Verdict:
        stated = self.stated()
        return stated if isinstance(stated, Unproved) else self.prove_formula(*stated, allowance)

    def stated(self, symbolic: Collection[str] = ()) -> Stated | Unproved:
        """The guess as a law, in which the parameters that are `symbolic` stay open."""
        from grundy.ir.families import term_of
        from grundy.ir.law_terms import cases, compare
        from grundy.ir.lift import Opaque, lift_formula
        from grundy.ir.nodes import Variable

        if len(self.kinds) > 1:
            return Unproved("the guess gives answers of more than one kind")
        try:
            lifted = lift_formula(self.guess, self.count, _LETTERS if str in self.kinds else {})
            term, hazards = term_of(lifted, symbolic)
        except Opaque as error:
            return Unproved(f"the guess can't be read as a formula, because {error}")
        if self.of == "outcomes":
            losing, winning = _LETTERS.values() if str in self.kinds else (0, 1)
            pairs = (compare(term, "==", losing), P_CELL), (compare(term, "==", winning), N_CELL)
            term = cases(pairs, UNKNOWN)
        formula = Definition(tuple(map(Variable, lifted.program.parameters)), term)
        return Stated(formula, list(hazards), lifted)

    def prove_formula(
        self, formula: Definition, hazards: list[Hazard], lifted: Lifted, allowance: Allowance
    ) -> Verdict:
        return prove_formula(
            self.game, formula, hazards, lifted, self.of, int(self.misere), allowance
        )

    def refuted(self, result: Check, place: tuple[int, ...], reason: str) -> Check:
        """A small counterexample comes from the table, and a far one from the guess itself."""
        position = place if self.count > 1 else place[0]
        if max(place) <= self.table_reach() and not (small := self.up_to(max(place))).agrees:
            return small
        (got,) = self.answers(iter([position]))
        expected = self.mex_of_guesses(position)
        if expected is None and self.of == "outcomes":
            expected = "NP"[got == "N"] if isinstance(got, str) else not got
        if expected == got:
            raise Infeasible(f"a prover doubts the guess at {place}, where {reason}")
        return Check(False, result.checked, Counterexample(position, expected, got), _reason=reason)

    def mex_of_guesses(self, position: State) -> Guess:
        """What the guess's answers for the options make of a position, if they can be listed."""
        try:
            options = patient_options(self.game, position, _MOST_CELLS)
            steps = list(islice(expand(options), _MOST_CELLS // 10))
        except Infeasible:
            return None
        if len(steps) == _MOST_CELLS // 10 or any(step.wins for step in steps):
            return None
        answers = self.answers(part for step in steps for part in step.parts)
        sums = [[next(answers) for _ in step.parts] for step in steps]
        if self.of == "values":
            return mex(nim_sum(cast(list[int], parts)) for parts in sums if None not in parts)
        if any(len(parts) != 1 for parts in sums):
            return None
        wins = any(answer in ("P", False) for (answer,) in sums) if sums else self.misere
        return "PN"[wins] if str in self.kinds else wins

    def view(self) -> Viewpoint:
        return viewpoint(self.game, "values", self.misere)

    def table_reach(self) -> int:
        """How far a table gets in a moment."""
        view = self.view()
        growing = view.planner(Request(self.budget)).workspace.table(view.tabulated)
        allowance = Allowance(self.budget, 4 * self.budget.policy.first_work)
        growing.grow(None, allowance, allowance.work, _MOST_CELLS)
        return min(self.side(_MOST_CELLS), max(growing.table.shape) - 1)

    def far_counterexample(self) -> Counterexample | None:
        """Where the game has a proved law, the least of some far positions that contradict it."""
        found = pattern(self.game, of=self.of, misere=self.misere, budget=self.budget)
        if found.certainty != "proved":
            return None

        def predicted(position: State) -> Guess:
            expected = found.predict(position)
            return expected == "N" if bool in self.kinds else expected

        return self.first_contradiction(predicted)

    def first_contradiction(self, predicted: Callable[[State], Guess]) -> Counterexample | None:
        chance = random.Random(0)
        sizes = sorted(chance.randrange(4, 64) for _ in range(_FAR_POSITIONS))
        places = [tuple(chance.getrandbits(bits) for _ in range(self.count)) for bits in sizes]
        positions = [p if self.count > 1 else p[0] for p in places]
        positions = [position for position in positions if self.game.space.exists(position)]
        with suppress(Infeasible, BadInput):  # a guess need not work that far out
            for position, got in zip(positions, self.answers(iter(positions)), strict=True):
                expected = predicted(position)
                if got != expected and _notation(got) is _notation(expected):
                    return Counterexample(position, expected, got)
        return None


def _notation(answer: Guess) -> type:
    """A guess may mix bools, letters and values, and only like can contradict like."""
    return bool if isinstance(answer, bool | np.bool_) else str if isinstance(answer, str) else int
