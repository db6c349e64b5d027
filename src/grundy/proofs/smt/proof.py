"""Go through the obligations of a claim, and give the verdict."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from grundy.core.allowance import Allowance
from grundy.ir.phrases import point
from grundy.proofs.claim import Claim, Proved, Refuted, Unproved, Verdict
from grundy.proofs.ending import find_ending
from grundy.proofs.obligations import Obligation, obligations
from grundy.proofs.smt.goal import Goal
from grundy.proofs.smt.report import argument, certificate
from grundy.proofs.smt.solver import Model, Solver, Undecided
from grundy.proofs.smt.terms import Unsupported
from grundy.proofs.smt.translation import Translation


def decide(claim: Claim, allowance: Allowance) -> Verdict:
    with ThreadPoolExecutor(1) as thread:
        proof = _Proof(claim, Solver(allowance, thread))
        try:
            return proof.verdict()
        except Unsupported as error:
            return proof.unproved(f"SMT can't express {error}")
        except RecursionError:
            return proof.unproved("the law or the rule is nested too deeply for SMT")
        except Undecided as error:
            cause = "the work allowed ran out" if error.spent else "Z3 gave up"
            doing = f" before showing that {proof.current.words}" if proof.current else ""
            return proof.unproved(cause + doing, final=not error.spent)


class _Proof:
    def __init__(self, claim: Claim, solver: Solver) -> None:
        self.claim, self.solver = claim, solver
        self.current: Obligation | None = None

    def unproved(self, reason: str, *, final: bool = True) -> Unproved:
        return Unproved(reason, self.current and self.current.source, final)

    def verdict(self) -> Verdict:
        reader = Translation(self.solver.terms, self.claim)

        def goal_of(obligation: Obligation) -> Goal:
            self.current = obligation
            return Goal(self.solver, reader, obligation)

        # All are translated first, so that no work is spent on a claim that can't be expressed.
        goals = [goal_of(obligation) for obligation in obligations(self.claim)]
        for goal in goals:
            self.current = goal.obligation
            if (model := goal.counterexample()) is not None:
                return self.failure(goal, goal.smallest(model))
        tried: list[Goal] = []

        def check(obligation: Obligation) -> Mapping[str, int] | None:
            tried.append(goal := goal_of(obligation))
            if (model := goal.counterexample()) is None:
                return None
            return {name: model[x].numbers[0] for name, x in goal.scope.items()}

        ending = find_ending(self.claim, check)
        if isinstance(ending, Unproved):
            return ending
        goals += tried[len(tried) - len(ending.obligations) :]
        shown = self.claim, ending, goals
        method = "machine proof by SMT (Z3)" + " and a finite window" * self.solver.used_window
        return Proved(method, partial(certificate, *shown), partial(argument, *shown))

    def failure(self, goal: Goal, model: Model) -> Verdict:
        obligation = goal.obligation
        position = tuple(model[x].numbers[0] for x in goal.reader.scope.values())
        inputs = tuple((name, model[x].numbers[0]) for name, x in goal.reader.inputs.items())
        if obligation.refutes:
            where = f" ({obligation.source})" if obligation.source else ""
            return Refuted(position, f"by the law, {obligation.trouble}{where}", inputs)
        settings = "".join(f", with {name} = {value}" for name, value in inputs)
        return self.unproved(f"at {point(position)}{settings}, {obligation.trouble}")
