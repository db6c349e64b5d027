"""The planners of a solver, kept from one question to the next only while they are sound."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from grundy.core.allowance import Allowance
from grundy.core.convention import NORMAL, Convention
from grundy.core.errors import Infeasible
from grundy.core.offers import UserCode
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
        self._revisions: dict[Ruleset, tuple[UserCode, Hashable]] = {}
        # Whether each rule has been seen to write to its own globals, as to a memo.
        self._writes: dict[Ruleset, bool] = {}

    def __reduce__(self) -> tuple[type["Planners"], tuple[Request, Quantity], dict[str, int]]:
        """A copy starts with nothing known."""
        return Planners, (self.request, self.wanted), {"generation": self.generation + 1}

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
        with self._lock:
            self.request.budget.resume()
            rules = self._forget_if_stale(games) if games or self._half_done else ()
            self._half_done = True
            try:
                result = work()
            except Infeasible:
                self._finish(rules)
                raise
            except BaseException:
                self._half_done = True  # a rule may itself have asked a question meanwhile
                raise
            self._finish(rules)
            return result

    def _forget_if_stale(self, games: Iterable[Ruleset]) -> Iterable[Ruleset]:
        """Returns the games whose rules are watched."""
        offers = ((game, game.offer(UserCode)) for game in games if self.watches_rules)
        revisions = {game: (offer, offer.revision()) for game, offer in offers if offer is not None}
        if self._half_done or any(self._has_changed(g, *now) for g, now in revisions.items()):
            self._planners, self._revisions = {}, {}
            self._writes = {game: True for game, writes in self._writes.items() if writes}
            self.generation += 1
        for game, now in revisions.items():
            self._revisions.setdefault(game, now)
        return revisions

    def _has_changed(self, game: Ruleset, offer: UserCode, now: Hashable) -> bool:
        """An equal rule may hold other objects as its parameters, so both are looked at."""
        first, revision = self._revisions.get(game, (offer, now))
        return now != revision or (first is not offer and first.revision() != revision)

    def _finish(self, games: Iterable[Ruleset]) -> None:
        """Mark the work as whole. What a rule wrote as it ran is noted as no change to it."""
        for game in games:
            if self._writes.get(game, True) and game in self._revisions:
                first, before = self._revisions[game]
                self._revisions[game] = first, (after := first.revision())
                self._writes[game] = self._writes.get(game, False) or after != before
        self._half_done = False
