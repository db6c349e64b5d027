"""Prove a user's formula for every value of some parameters of a rule, or find where it fails."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product

from grundy.core.budget import Budget
from grundy.core.convention import MISERE, NORMAL
from grundy.core.errors import BadInput, Infeasible
from grundy.core.game import Game
from grundy.ir.law_terms import Definition, all_of, compare
from grundy.laws.constants import Point
from grundy.planning.instances import Instances
from grundy.planning.proving import prove_safely
from grundy.planning.varying import open_claim, with_parameters
from grundy.proofs.claim import Proved, Refuted, Unproved, Verdict
from grundy.questions.comparison import Check
from grundy.questions.trial import Formula, Trial

# The largest value that is tabulated, by the number of parameters.
_LARGEST = {1: 16, 2: 6, 3: 4}


class VariedTrial:
    def __init__(
        self, game: Game, guess: Formula, names: Sequence[str], misere: bool, budget: Budget
    ) -> None:
        self.rule, self.guess, self.names = with_parameters(game, names), guess, names
        self.misere, self.budget = misere, budget
        self.kinds: set[type] = set()
        taken: set[str] = set()
        with suppress(TypeError, ValueError):
            taken.update(list(inspect.signature(guess).parameters)[self.rule.coordinates :])
        if missing := [name for name in names if name not in taken]:
            position = ", ".join(self.rule.space.names or ())
            raise BadInput(
                f"{missing[0]} is varied, so the guess must take it, as in "
                f"def guess({position}, *, {', '.join(names)})"
            )

    def run(self) -> Check:
        largest, checked = _LARGEST[len(self.names)], 0
        for point in sorted(product(range(1, largest + 1), repeat=len(self.names)), key=max):
            result = self.asked(point, lambda trial: trial.up_to(trial.first_side))
            if not result.agrees:
                return result
            checked += result.checked
        result, verdict = Check(True, checked), self.prove()
        if isinstance(verdict, Proved) and verdict.below is None:
            method = f"{verdict.method}, for {', '.join(self.names)} ≥ 1"
            return replace(
                result, certainty="proved", _method=method, _certificate=verdict.certificate
            )
        if isinstance(verdict, Refuted):
            place, reason, inputs = verdict
            point = tuple(dict(inputs)[name] for name in self.names)
            return self.asked(point, lambda trial: trial.refuted(result, place, reason))
        why = f"it is proved only below {verdict.below}" if isinstance(verdict, Proved) else verdict
        raise Infeasible(
            f"the guess agrees at {checked:,} small positions, with {' and '.join(self.names)} "
            f"from 1 to {largest}, but is not proved beyond: {why}"
        )

    def trial(self, point: Point) -> Trial:
        settings = dict(zip(self.names, point, strict=True))
        game, guess = self.rule.using(**settings), partial(self.guess, **settings)
        trial = Trial(game, guess, self.misere, self.budget)
        trial.kinds = self.kinds
        return trial

    def asked(self, point: Point, question: Callable[[Trial], Check]) -> Check:
        """What the trial at some values finds. It names those values, and so does a mistake."""
        settings = dict(zip(self.names, point, strict=True))
        try:
            return replace(question(self.trial(point)), parameters=settings)
        except BadInput as error:
            given = ", ".join(f"{name} = {value}" for name, value in settings.items())
            raise BadInput(f"with {given}: {error}") from error

    def prove(self) -> Verdict:
        trial, other = (self.trial((value,) * len(self.names)) for value in (2, 3))
        stated = trial.stated(self.names)
        if isinstance(stated, Unproved):
            return stated
        if stated[:2] != other.stated(self.names)[:2]:
            return Unproved("the guess can't be read as one formula for all the values")
        allowance = trial.proof_allowance()
        instances = Instances(self.rule, self.names, MISERE if self.misere else NORMAL, allowance)
        claim = open_claim(instances, stated.formula, trial.of)
        if isinstance(claim, Unproved):
            return claim
        law = Definition((*instances.inputs, *stated.formula.parameters), stated.formula.body)
        positive = all_of(compare(x, ">=", 1) for x in instances.inputs)
        claim = claim._replace(law=law, assuming=positive)
        return prove_safely(claim, stated.hazards, stated.lifted, allowance)
