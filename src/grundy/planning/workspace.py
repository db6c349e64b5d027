"""What has been worked out about one game. Strategies share it, and take up where they left off."""

from __future__ import annotations

import math
from functools import cached_property
from typing import TYPE_CHECKING

from grundy.core.cells import Shape
from grundy.core.convention import Convention
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import Quantity
from grundy.engines.offers import Direct
from grundy.planning.queries import Request

if TYPE_CHECKING:
    from grundy.engines.searches.pruning import Pruning
    from grundy.engines.searches.search import Search
    from grundy.laws.law import Law
    from grundy.laws.valuation import LawValuation
    from grundy.planning.compiled_search import Compilation
    from grundy.planning.growth import GrowingTable
    from grundy.planning.law_trial import LawTrial
    from grundy.planning.proving import LawProofs


class Workspace:
    def __init__(self, game: Ruleset, convention: Convention, request: Request) -> None:
        self.game, self.convention, self.request = game, convention, request
        self.budget = request.budget
        offer = game.offer(Direct)
        self.direct = list(offer.valuations(self.budget)) if offer else []
        # A valuation that covers every position, once there is one.
        self.total: Valuation | None = next((v for v in self.direct if v.total), None)
        self.tables: dict[Quantity, GrowingTable] = {}
        # Whether the table met a cell that has no value, which a position may never lead to.
        self.table_failed = False
        self.prunings: dict[Quantity, Pruning] = {}
        # What strategies keep for themselves, each under keys of its own.
        self.kept: dict[object, object] = {}
        self.proofs: dict[Law, LawProofs] = {}
        self.trials: dict[Law, tuple[LawValuation, LawTrial]] = {}
        # The fitted law that last answered, and the shape of the table at that time.
        self.law_in_use: tuple[Law, Shape] | None = None

    @property
    def long_search(self) -> float:
        """The work of a search that nothing else can replace."""
        return self.budget.policy.search_work if self.budget.time_limit is None else math.inf

    def goal(self, position: State) -> Shape | None:
        """The least table that holds a position, or None if no table can."""
        return None if self.table_failed else self.game.space.shape_holding(position)

    def table(self, of: Quantity) -> GrowingTable:
        from grundy.planning.growth import GrowingTable

        if of not in self.tables:
            self.tables[of] = GrowingTable(
                self.game, self.convention, self.request, of, self.direct
            )
            if (grid := self.tables[of].grid) is not None:
                self.compilation.serve_a_table(grid.search)
        return self.tables[of]

    @cached_property
    def compilation(self) -> Compilation:
        from grundy.planning.compiled_search import Compilation

        return Compilation(self.game, self.convention, self.budget)

    @cached_property
    def search(self) -> Search:
        from grundy.engines.searches.search import Search

        return Search(self.game, self.budget, self.convention)

    def pruning(self, of: Quantity) -> Pruning:
        from grundy.engines.searches.pruning import Pruning

        if of not in self.prunings:
            self.prunings[of] = Pruning(self.game, self.budget, self.convention, of == "values")
        return self.prunings[of]
