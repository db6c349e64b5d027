"""The planners of a solver, kept from one question to the next only while they are sound."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from grundy.core.allowance import Allowance
from grundy.core.convention import NORMAL, Convention
from grundy.core.errors import Infeasible
from grundy.core.offers import Changeable
from grundy.core.ruleset import Ruleset
from grundy.core.values import Quantity
from grundy.planning.planner import Planner
from grundy.planning.queries import Request

Result = TypeVar("Result")


class Planners:
    def __init__(self, request: Request, of: Quantity) -> None:
        self.request, self.wanted = request, of
        # Counts the times that everything was forgotten.
        self.generation = 0
        # Cleared where nothing but the rules themselves runs between questions.
        self.watches_rules = True
        self._lock = threading.RLock()
        self._half_done = False
        self._planners: dict[Ruleset, Planner] = {}
        self._revisions: dict[Ruleset, tuple[Changeable, Hashable]] = {}

    def of(self, game: Ruleset, convention: Convention = NORMAL) -> Planner:
        if game not in self._planners:
            # One number serves every coordinate, so that it can suit all the games of a sum.
            upto = self.request.upto
            if upto is not None and len(upto) == 1:
                upto *= game.coordinates or 1
            self._planners[game] = Planner(game, self.request._replace(upto=upto), convention)
        return self._planners[game]

    def allowance_for_moves(self) -> Allowance:
        budget = self.request.budget
        if budget.time_limit is not None:
            return Allowance(budget, float("inf"))
        policy = budget.policy
        return Allowance(
            budget, policy.search_work if self.wanted == "values" else policy.optional_work
        )

    def run(self, games: Iterable[Ruleset], work: Callable[[], Result]) -> Result:
        """Do work that uses the planners of some games, one thread at a time.

        An exception may leave a table half updated, so after any but a method's orderly giving up,
        all is forgotten. So it is once a rule has changed.
        """
        rules = [
            (game, offer)
            for game in games
            if self.watches_rules and (offer := game.offer(Changeable))
        ]
        with self._lock:
            self.request.budget.resume()
            if self._half_done or any(self._has_changed(*rule) for rule in rules):
                self._planners, self._revisions = {}, {}
                self.generation += 1
            self._half_done = True
            try:
                result = work()
            except Infeasible:
                self._settle(rules)
                raise
            except BaseException:
                self._half_done = True  # a rule may itself have asked a question meanwhile
                raise
            self._settle(rules)
            return result

    def _has_changed(self, game: Ruleset, offer: Changeable) -> bool:
        if game not in self._revisions:
            return False
        first, revision = self._revisions[game]
        return any(each.revision() != revision for each in {first, offer})

    def _settle(self, rules: list[tuple[Ruleset, Changeable]]) -> None:
        """What a rule itself wrote as it ran, such as a memo, is no change to it."""
        for game, offer in rules:
            first = self._revisions[game][0] if game in self._revisions else offer
            self._revisions[game] = first, first.revision()
        self._half_done = False
