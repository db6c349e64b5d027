"""Solve equations at one position by Z3, barring each solution to get the next."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.errors import Infeasible
from grundy.planning.costs import question_seconds
from grundy.planning.moves.kinds import TARGET, Equation, Numbers
from grundy.proofs.claim import Claim
from grundy.proofs.smt.solver import Query, Solver, Undecided
from grundy.proofs.smt.terms import Unsupported
from grundy.proofs.smt.translation import Translation

_MOST_COUNTED = 100


class BySmt:
    def __init__(self, claim: Claim, budget: Budget) -> None:
        self.claim, self.budget = claim, budget

    def solutions(self, equation: Equation, place: Numbers, target: int) -> Iterator[Numbers]:
        work = self.budget.policy.optional_work
        with ThreadPoolExecutor(1) as thread:
            solver = Solver(Allowance(self.budget, work, question_seconds(work)), thread)
            t = solver.terms
            unknowns = list(map(t.variable, equation.unknowns))
            names = (*self.claim.moves.coordinates, TARGET.name, *equation.unknowns)
            scope = dict(zip(names, [*map(t.number, (*place, target)), *unknowns], strict=True))
            try:
                holds = Translation(t, self.claim).test(equation.condition, scope, [])
                query = Query(solver, holds, *(t.at_most(t.zero, x) for x in unknowns))
                while (model := query.model()) is not None:
                    if query.script.powers:
                        # Z3 knows only some facts about powers, so it may have made this one up.
                        raise Unsupported("a power")
                    yield tuple(model[x].numbers[0] for x in unknowns)
                    solver.allowance = Allowance(self.budget, work, question_seconds(work))
                    query.formulas.append(t.negation(t.all(t.equal(x, model[x]) for x in unknowns)))
            except Unsupported as error:
                raise Infeasible(f"SMT can't express {error}") from None
            except (Undecided, RecursionError):
                raise Infeasible("Z3 gave up") from None

    def count(self, equation: Equation, place: Numbers, target: int) -> int:
        found = sum(1 for _ in islice(self.solutions(equation, place, target), _MOST_COUNTED + 1))
        if found > _MOST_COUNTED:
            raise Infeasible("Z3 finds them only one at a time")
        return found
