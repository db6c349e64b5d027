"""Choose the method that values a position: theorem, table, period, search or law."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

from grundy.core.budget import Budget
from grundy.core.cells import Shape
from grundy.core.errors import BadInput, Infeasible, OutOfReach
from grundy.core.game import Game
from grundy.core.method import Method
from grundy.core.policy import SECOND
from grundy.core.values import Quantity
from grundy.engines.tables.table_methods import PeriodMethod, TableMethod
from grundy.planning.law_method import LawMethod
from grundy.questions.explorer import FULL, QUICK, Explorer
from grundy.questions.sizes import Box, show_shape

if TYPE_CHECKING:
    from grundy.engines.searches.search import Search
    from grundy.laws.law import Law

# What a value may cost where a theorem has already told who wins.
_OPTIONAL = 3 * SECOND
_LONGEST_PLAIN_SEARCH = 2 * SECOND
_NEVER_STALLS = 10**7
_PROBED = 200
_HOPELESS_DEPTH = 10_000


class Request(NamedTuple):
    budget: Budget
    of: Quantity = "values"
    proved: bool = False
    upto: Box | None = None


class Analyst:
    """Keeps what it learns about one game, for all the positions of a sum or a batch."""

    def __init__(self, game: Game, request: Request) -> None:
        self.game, self.request, self.budget = game, request, request.budget
        self.own = game.methods(request.budget)
        # A method that covers every position, once there is one.
        self.total = next((method for method in self.own if method.total), None)
        self.explorers: dict[Quantity, Explorer] = {}
        self.prunings: dict[Quantity, Method] = {}
        self.verdicts: dict[Law, dict[Any, bool]] = {}
        self.table_is_sound = game.coordinates is not None
        self.notes: list[str] = []

    def explorer(self, of: Quantity) -> Explorer:
        if of not in self.explorers:
            self.explorers[of] = Explorer(self.game, self.budget, of, self.request.upto)
        return self.explorers[of]

    @cached_property
    def search(self) -> Search:
        from grundy.engines.searches.search import Search

        return Search(self.game, self.budget)

    def method_for(self, position: Any, alone: bool) -> Method:
        """A method that has been run on the position. For one `alone`, its outcome may do."""
        if self.total is not None:
            return self.total
        of: Quantity = self.request.of if alone else "values"
        self.notes, outcome = [], None
        try:
            for method in self.own:
                if (outcome is None or method.knows_values) and method.covers(position):
                    value = method.value(position)
                    if method.knows_values or of == "outcomes" or (alone and value == 0):
                        return method
                    outcome = method
            searchable = self.game.sparse and self.game.is_small(position)
            if outcome is None or searchable or self.game.tabulator(self.budget):
                for attempt in self.attempts(position, of, alone, optional=outcome is not None):
                    if (found := attempt()) is not None:
                        return found
        except OutOfReach:
            if outcome is None:
                raise
        if outcome is None:
            raise self.out_of_reach(position)
        return outcome

    def attempts(
        self, position: Any, of: Quantity, alone: bool, optional: bool
    ) -> Iterator[Callable[[], Method | None]]:
        """Ways to an answer, the cheaper and the more certain first."""
        goal, upto = self.goal(position), self.request.upto
        beyond = (
            goal is not None
            and upto is not None
            and any(extent > side.stop for extent, side in zip(goal, upto, strict=False))
        )
        searches = (self.game.sparse or goal is None) and not beyond
        longest = _OPTIONAL if optional else FULL
        if goal is not None and of in self.explorers:
            yield lambda: self.by_table(goal, of, 0)
        quickly = searches and (goal is None or not self.stalls(position))
        if quickly:
            whole = None if goal is None and not optional else _OPTIONAL if goal is None else QUICK
            yield lambda: self.by_search(position, of, whole)
        if goal is None:
            return
        if not optional or self.explorer(of).table.forecast(goal) < float("inf"):
            yield lambda: self.by_table(goal, of, QUICK)
            if self.game.provable or upto or self.explorer(of).can_reach(goal, longest):
                yield lambda: self.by_table(goal, of, longest)
        if optional:
            return
        # The table may now spare a search its last steps, but not a descent that long.
        if quickly and self.search.depth < _HOPELESS_DEPTH:
            yield lambda: self.by_search(position, of, 2 * QUICK)
        yield lambda: self.by_law(position, of, alone)
        yield lambda: self.by_table(goal, of, FULL)
        yield lambda: self.by_law(position, of, alone)
        if searches:
            yield lambda: self.by_search(position, of, FULL if self.has_large_table(of) else None)

    def goal(self, position: Any) -> Shape | None:
        """The least table that holds a position."""
        count = self.game.coordinates
        numbers = position if count != 1 and type(position) is tuple else (position,)
        if not self.table_is_sound or len(numbers) != count or set(map(type, numbers)) != {int}:
            return None
        return tuple(number + 1 for number in numbers)

    def stalls(self, position: Any) -> bool:
        """Whether a huge position is slow to give even its first options."""
        if math.prod(self.goal(position) or ()) < _NEVER_STALLS:
            return False
        try:
            list(islice(self.game.options_within(position, _PROBED * 20), _PROBED))
        except Infeasible:
            return True
        except BadInput:
            pass  # a search that gets that far will say so
        return False

    def has_large_table(self, of: Quantity) -> bool:
        return (
            self.table_is_sound and self.budget.time_limit is None and not self.explorer(of).stuck
        )

    def by_table(self, goal: Shape, of: Quantity, allowance: float) -> Method | None:
        explorer = self.explorer(of)
        table = explorer.table
        if allowance and self.table_is_sound:
            table.cell_allowance = 4 * QUICK
            try:
                # A box that is out of reach is no guide to the shape that shows a law.
                explorer.explore(allowance, goal if table.forecast(goal) < float("inf") else None)
            except (BadInput, Infeasible) as error:
                if not self.game.sparse:
                    raise
                # The position may never lead to the cell that went wrong.
                self.table_is_sound = False
                self.notes.append(f"its table failed ({error})")
        if explorer.proof is not None:
            proof = explorer.proof
            self.total = PeriodMethod(self.game, self.budget, proof.period, proof.theorem)
            return self.total
        if not table.holds(goal):
            return None
        if table.is_closed:
            return TableMethod(self.game, table)
        self.search.table, self.search.name = table, table.method
        self.search.allow(None)
        self.search.value(tuple(extent - 1 for extent in goal) if goal[1:] else goal[0] - 1)
        return self.search

    def by_search(self, position: Any, of: Quantity, allowance: float | None) -> Method | None:
        search = self.search
        explorer = self.explorers.get(of)
        if explorer is not None and explorer.table.knows_values:
            search.table = explorer.table
        # Pruning pays where only the outcome is asked for, or where a long search has splits.
        tableless = self.goal(position) is None and allowance is None
        stages = [(of == "outcomes", allowance)]
        if of == "values" and tableless:
            stages = [(False, _LONGEST_PLAIN_SEARCH), (True, None)]
        for pruned, work in stages:
            method: Method = search
            if pruned and (of == "outcomes" or search.splits_seen):
                method = self.pruning(of)
            search.allow(work)
            try:
                method.value(position)
            except Infeasible as error:
                failure = str(error)
            else:
                search.allow(
                    FULL // 4 if of == "outcomes" and self.budget.time_limit is None else None
                )
                return method
        self.notes = [note for note in self.notes if "search" not in note] + [failure]
        return None

    def pruning(self, of: Quantity) -> Method:
        from grundy.engines.searches.pruning import Pruning

        return self.prunings.setdefault(of, Pruning(self.search, of == "values"))

    def by_law(self, position: Any, of: Quantity, alone: bool) -> Method | None:
        if self.request.proved or not self.table_is_sound:
            return None
        from grundy.planning.law_trial import law_survives

        explorer = self.explorer(of)
        quantities: list[Quantity] = ["values", "outcomes"] if alone else ["values"]
        for quantity in sorted(quantities, key=of.__ne__):
            for law in explorer.laws(quantity):
                shape = law.checked_shape or explorer.table.shape
                method = LawMethod(self.game, self.budget, law, quantity, show_shape(shape))
                verdicts = self.verdicts.setdefault(law, {})
                if method.covers(position) and law_survives(method, position, shape, verdicts):
                    return method
                note = f"a law of its {quantity} fits the table but can't be confirmed further out"
                if note not in self.notes:
                    self.notes.append(note)
        return None

    def out_of_reach(self, position: Any) -> OutOfReach:
        game, tried = self.game, list(self.notes)
        tables = [e.table for e in self.explorers.values() if e.table.size and self.table_is_sound]
        for table in tables:
            found = "proved period" if self.request.proved else "law that applies"
            tried.insert(0, f"its table up to {show_shape(table.shape)} has no {found}")
        further = ["--upto"] if tables else []
        if game.sparse or not tables:
            further.append("--time-limit")
        advice = f"A larger {' or '.join(further)} goes further"
        if self.request.proved and tables:
            advice += ", and without --proved a conjecture may answer"
        shown = game.show(position)
        return Infeasible(
            f"{game.name} at {shown if len(shown) < 60 else shown[:40] + '...'} is out of reach: "
            f"{'; '.join(tried)}. {advice}"
        )
