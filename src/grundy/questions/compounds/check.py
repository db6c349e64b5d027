"""Prove a user's formula for a game that is played as a compound, or find where it is wrong."""

from functools import cached_property

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import N_CELL, P_CELL
from grundy.core.compounds import Compound
from grundy.core.convention import Flags, Foreclosure, Race
from grundy.core.errors import Infeasible
from grundy.core.evidence import certainty_of
from grundy.core.game import Game
from grundy.core.options import State
from grundy.ir.law_terms import Definition, all_of, any_of, binary, compare, plus
from grundy.ir.lift import Lifted
from grundy.ir.logic import Hazard
from grundy.ir.nodes import Condition, Not, Number
from grundy.ir.terms import substitute
from grundy.laws.law import Law
from grundy.planning.proving import prove_formula
from grundy.planning.queries import LawQuery, Request
from grundy.planning.viewpoint import Viewpoint, compound_viewpoint
from grundy.proofs.claim import Unproved, Verdict
from grundy.proofs.obligations import Cell
from grundy.questions.comparison import Check, Counterexample, Guess
from grundy.questions.trial import Formula, Trial


class CompoundTrial(Trial):
    """A guess at outcomes says too little for an induction, so it is held against a proved law."""

    def __init__(
        self, game: Game, guess: Formula, misere: bool, budget: Budget, compound: Compound
    ) -> None:
        super().__init__(game, guess, misere, budget)
        self.compound, convention = compound, compound.convention(misere)
        assert convention.form is not None
        self.form, self.numbers = convention.form, compound_viewpoint(game, convention)

    def view(self) -> Viewpoint:
        return self.numbers

    @cached_property
    def law(self) -> Law | None:
        """The proved law of the compound's numbers, if there is one."""
        found = self.numbers.planner(Request(self.budget)).laws(LawQuery("values"))
        return found.laws[0] if found and certainty_of([found.evidence]) == "proved" else None

    def prove_formula(
        self, formula: Definition, hazards: list[Hazard], lifted: Lifted, allowance: Allowance
    ) -> Verdict:
        game = self.numbers.game
        if self.of == "values" and isinstance(self.form, Race):
            return prove_formula(game, formula, hazards, lifted, "values", 0, allowance)
        if self.law is None:
            return Unproved(f"no law of the {self.form.name} is proved")
        law, allowance = self.law.statement, Allowance(self.budget, allowance.work)
        guess = substitute(formula.body, dict(zip(formula.parameters, law.parameters, strict=True)))
        return prove_formula(
            game,
            law,
            hazards,
            lifted,
            "values",
            0,
            allowance,
            self.agrees(guess, Cell(law.parameters)),
        )

    def agrees(self, guess: Number, number: Number) -> Condition:
        form = self.form
        if self.of == "values":
            assert isinstance(form, Foreclosure)
            return compare(guess, "==", binary(plus(number, -form.first), "max", -1))
        if isinstance(form, Race):
            loses: Condition = compare(binary(number, "%", 2), "==", int(form.misere))
        else:
            few = range(form.largest + 1 if isinstance(form, Flags) else form.first + 1)
            loses = any_of(compare(number, "==", n) for n in few if form.loses(n))
        sides = (loses, P_CELL), (Not(loses), N_CELL)
        return any_of(all_of([side, compare(guess, "==", cell)]) for side, cell in sides)

    def refuted(self, result: Check, place: tuple[int, ...], reason: str) -> Check:
        position = place if self.count > 1 else place[0]
        if max(place) <= self.table_reach() and not (small := self.up_to(max(place))).agrees:
            return small
        (got,) = self.answers(iter([position]))
        if (expected := self.by_law(position)) == got and self.law is not None:
            raise Infeasible(f"a prover doubts the guess at {place}, where {reason}")
        wrong = Counterexample(position, expected, got)
        return Check(False, result.checked, wrong, _reason="" if self.law else reason)

    def by_law(self, position: State) -> Guess:
        if self.law is None or (number := self.law.at(position)) is None:
            return None
        if self.of == "values":
            return self.form.shown(number)
        wins = not self.form.loses(number)
        return "PN"[wins] if str in self.kinds else wins

    def far_counterexample(self) -> Counterexample | None:
        return None if self.law is None else self.first_contradiction(self.by_law)
