"""The components of a misère sum that a theorem makes equal to Nim heaps, at any size."""

from grundy.core.errors import Infeasible
from grundy.core.evidence import Evidence, certainty_of, method_of
from grundy.core.offers import Tame
from grundy.core.options import State
from grundy.core.position import Component
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.engines.misere.forms_walk import Walk
from grundy.engines.misere.genus import kind_of_heap
from grundy.games.nim import Nim
from grundy.planning.planners import Planners
from grundy.planning.queries import PositionQuery, Request, Valued

_LARGEST_LISTED_HEAP = 5000


class NimHeaps:
    def __init__(self, request: Request) -> None:
        self.planners, self.nim = Planners(request, "values"), Nim()
        self.known: dict[Component, Valued] = {}

    def valued(self, game: Ruleset, position: State) -> Valued:
        if (found := self.known.get((game, position))) is None:
            found = self.planners.of(game).value(PositionQuery(position, "values", alone=False))
            self.known[game, position] = found
        return found

    def valuation(self, game: Ruleset, position: State) -> Valuation:
        return self.valued(game, position).valuation

    def size(self, game: Ruleset, position: State) -> int:
        size = self.valuation(game, position).value(position)
        assert isinstance(size, int)
        return size

    def kind(self, kinds: Walk, game: Ruleset, position: State) -> int:
        """Raises WildMet for a component that is not tame."""
        if game.offer(Tame):
            return kind_of_heap(self.size(game, position))
        return kinds.total(game, (position,))

    def walked(self, walk: Walk, game: Ruleset, position: State) -> int:
        """The value of a component under a convention that tells only unequal games apart."""
        if game.offer(Tame):
            game, position = self.nim, self.size(game, position)
            if position > _LARGEST_LISTED_HEAP:
                raise Infeasible("a Nim heap is too large for its canonical form to be listed")
        return walk.total(game, (position,))

    def evidence(self, own: Evidence, components: list[Component]) -> Evidence:
        """With what the sizes of some components rest on."""
        sources = {own}
        for game, position in dict.fromkeys(components):
            if (tame := game.offer(Tame)) is not None:
                sources |= {Evidence("theorem", tame.theorem), self.valued(game, position).evidence}
        basis = own.basis if certainty_of(sources) == "proved" else "fitted law"
        return Evidence(basis, "; ".join(filter(None, [own.source, method_of(sources - {own})])))
