"""The one planner: it tries the strategies in turn, and doubles their allowances each round."""

import math
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, cast

from grundy.core.advice import advice
from grundy.core.allowance import Allowance
from grundy.core.convention import NORMAL, Convention
from grundy.core.errors import Infeasible, LimitMet
from grundy.core.notes import note
from grundy.core.offers import UserCode
from grundy.core.policy import SECOND
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity
from grundy.planning import costs
from grundy.planning.kept import service
from grundy.planning.queries import (
    Answer,
    BoxQuery,
    Cells,
    Folder,
    GaveUp,
    LawQuery,
    Laws,
    PositionQuery,
    Query,
    Request,
    Turn,
    Valued,
)
from grundy.planning.strategies import STRATEGIES
from grundy.planning.workspace import Workspace

# The strategies that serve the numbers of a compound as they do Grundy values.
_WITHOUT_THE_MEX = {
    "by_theorem.own_method", "by_table.table_so_far", "by_table.towards_position",
    "by_table.towards_period", "by_search.search", "by_search.down_to_the_table",
    "by_search.last_resort", "by_law.at_position", "by_law.of_table", "by_box.apart",
    "by_box.from_the_corner",
}  # fmt: skip


class Attempt(NamedTuple):
    """One line of the trace."""

    strategy: str
    allowed: float
    spent: float
    result: Answer | GaveUp

    def __str__(self) -> str:
        if isinstance(self.result, GaveUp):
            seconds = self.spent / SECOND
            work = f" after {seconds:.2g} s of work" if seconds >= 0.001 else ""
            return f"{self.strategy} gave up{work}: {self.result.reason}"
        if isinstance(self.result, Valued) and self.result.partial:
            return f"{self.strategy} told who wins, but not the value"
        return f"{self.strategy} answered"


class Planner:
    """Answers queries about one game. `trace` tells how it went about the last one."""

    def __init__(self, game: Ruleset, request: Request, convention: Convention = NORMAL) -> None:
        self.workspace = Workspace(game, convention, request)
        self.trace: list[Attempt] = []
        self._said: set[str] = set()
        self._code, self._verified = game.offer(UserCode), False

    def value(self, query: PositionQuery) -> Valued:
        """A valuation of a position, or Infeasible with what was tried."""
        space = self.workspace
        if self._verified and space.total is not None and space.total.covers(query.position):
            return Valued(space.total, space.total.evidence)
        found = self._plan(query, space.budget.policy.question_work)
        if found is None:
            shown = space.game.presentation.show(query.position)
            raise self._out_of_reach(f"at {shown if len(shown) < 60 else shown[:40] + '...'}")
        return cast(Valued, found)

    def laws(self, query: LawQuery, work: float | None = None) -> Laws | None:
        policy = self.workspace.budget.policy
        return cast(Laws | None, self._plan(query, policy.question_work if work is None else work))

    def cells(self, query: BoxQuery) -> Cells:
        return cast(Cells, self._plan(query, math.inf))

    def saving(self, of: Quantity, folder: Folder) -> AbstractContextManager[None]:
        """Keep the table of a quantity in a checkpoint, if a folder is given."""
        return nullcontext() if folder is None else self.workspace.table(of).saving(folder)

    def _plan(self, query: Query, work: float) -> Answer | None:
        self._verify(query)
        try:
            answer = self._take_turns(query, work)
        except LimitMet:
            results = (attempt.result for attempt in self.trace)
            if (answer := next((r for r in results if isinstance(r, Valued)), None)) is None:
                raise
            # Who wins is known. The work on the value may have been left half done.
            space = self.workspace
            self.workspace = Workspace(space.game, space.convention, space.request)
        if self._code is not None:
            self._code.review()
        return answer

    def _take_turns(self, query: Query, work: float) -> Answer | None:
        space, policy = self.workspace, self.workspace.budget.policy
        self.trace = []
        waiting = [strategy for strategy in STRATEGIES if strategy.serves is type(query)]
        if space.convention.form is not None:
            waiting = [strategy for strategy in waiting if strategy.function in _WITHOUT_THE_MEX]
        # What the user asks for outright, and what nothing else can replace, is not cut short.
        unbounded = Allowance(space.budget, math.inf)
        whole = unbounded.part(work, costs.question_seconds(work))
        turn = Turn(whole, whole, unbounded)
        share, partial, ended = policy.first_work, None, space.budget.processor_seconds()
        while waiting:
            last = share >= whole.left
            for strategy in list(waiting):
                space.budget.check()
                allowance = whole.part(share, costs.attempt_seconds(share))
                others = frozenset(other.name for other in waiting if other is not strategy)
                turn = turn._replace(allowance=allowance, whole=whole, last=last, others=others)
                before = unbounded.spent
                result = strategy.attempt(space, query, turn)
                spent = unbounded.spent - before
                self._record(Attempt(strategy.name, share, spent, result))
                if spent or not isinstance(result, GaveUp):
                    began, ended = ended, space.budget.processor_seconds()
                    done = service(space, strategy.name)
                    done.answers += isinstance(result, Valued)
                    done.work += costs.at_least(spent, ended - began)
                if isinstance(result, Valued) and result.partial:
                    optional = policy.optional_work
                    partial, whole = result, whole.part(optional, costs.question_seconds(optional))
                    turn = turn._replace(optional=True)
                elif not isinstance(result, GaveUp):
                    return result
                if last or not isinstance(result, GaveUp) or result.final:
                    waiting.remove(strategy)
            share, turn = 2 * share, turn._replace(first=False)
        return partial

    def _verify(self, query: Query) -> None:
        if self._code is not None and not self._verified:
            game, upto = self.workspace.game, self.workspace.request.upto
            small = [min(5, side[-1]) for side in upto] if upto else [5] * (game.coordinates or 1)
            place = small[0] if game.coordinates == 1 == len(small) else tuple(small)
            self._code.verify(query.position if isinstance(query, PositionQuery) else place)
        self._verified = True

    def _record(self, attempt: Attempt) -> None:
        if not isinstance(attempt.result, GaveUp) or attempt.result.reason:
            self.trace.append(attempt)
            if (sentence := str(attempt)) not in self._said:
                self._said.add(sentence)
                note(f"{self.workspace.game.name:.60}: {sentence}")

    def _out_of_reach(self, where: str) -> Infeasible:
        results = [(a.strategy, a.result) for a in self.trace if isinstance(a.result, GaveUp)]
        # The searches tell one story, so the last of them stands for all.
        failures = {r.setting if r.setting == "time_limit" else name: r for name, r in results}
        tried = "; ".join(dict.fromkeys(failure.reason for failure in failures.values()))
        settings = sorted({r.setting for r in failures.values() if r.setting}, reverse=True)
        further = advice(". A larger {} goes further", *settings)
        if self.workspace.request.proved and "upto" in settings:
            further += advice(", and without {} a conjecture may answer", "proved")
        return Infeasible(f"{self.workspace.game.name} {where} is out of reach: {tried}{further}")
