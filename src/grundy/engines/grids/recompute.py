"""Check a stored cell against the rule."""

from collections.abc import Callable

from grundy.core.allowance import Allowance
from grundy.core.budget import Budget
from grundy.core.cells import NO_POSITION, WINS_AT_ONCE, cell_for
from grundy.core.convention import Convention
from grundy.core.errors import Infeasible
from grundy.core.options import State
from grundy.core.ruleset import Ruleset
from grundy.engines.searches.search import Search
from grundy.engines.tables.table import Table

Stored = Callable[[object], int | None]


class _OverStored(Search):
    """Takes every stored cell but one as known."""

    def __init__(
        self, game: Ruleset, convention: Convention, budget: Budget, stored: Stored, doubted: State
    ) -> None:
        super().__init__(game, budget, convention)
        self.read, self.doubted = stored, self.key(doubted)
        self.table = Table(budget)  # with any table, a search recalls before it descends

    def recall(self, key: State) -> int | None:
        if key not in self.memo and key != self.doubted:
            cell = self.read(key)
            if cell is not None and (cell >= 0 or cell == WINS_AT_ONCE):
                self.memo[key] = cell
        return self.memo.get(key)


def recompute(
    game: Ruleset, convention: Convention, budget: Budget, position: State, stored: Stored
) -> int | None:
    """The cell of a position, from its options' stored cells. None if that takes too long."""
    if not game.space.exists(position):
        return NO_POSITION
    search = _OverStored(game, convention, budget, stored, position)
    search.allow(Allowance(budget, budget.policy.first_work))
    try:
        return cell_for(search.value(position))
    except Infeasible:
        return None
