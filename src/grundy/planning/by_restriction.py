"""Value a position of a game that has no table, in a part of the game that has one."""

from collections.abc import Iterator

from grundy.core.allowance import Allowance
from grundy.core.errors import Infeasible
from grundy.core.options import State, Step
from grundy.core.ruleset import Ruleset
from grundy.core.valuation import Valuation
from grundy.core.values import Value
from grundy.engines.offers import Restriction
from grundy.planning import by_law, by_table, costs
from grundy.planning.kept import kept
from grundy.planning.queries import NOT_FOR_THIS, TABLE, GaveUp, PositionQuery, Turn, Valued
from grundy.planning.workspace import Workspace


class _Restricted(Valuation):
    def __init__(self, game: Ruleset, restriction: Restriction, inner: Valuation) -> None:
        super().__init__(game, inner.budget, inner.evidence)
        self.restriction, self.inner, self.knows_values = restriction, inner, inner.knows_values

    def allow(self, allowance: Allowance) -> None:
        self.inner.allow(allowance)

    def value(self, position: State) -> Value:
        return self.inner.value(self.restriction.inward(position))

    def moves_to(self, position: State, target: int) -> Iterator[Step]:
        for step in self.inner.moves_to(self.restriction.inward(position), target):
            yield Step(tuple(map(self.restriction.outward, step.parts)))

    def count_moves_to(self, position: State, target: int) -> int | None:
        return self.inner.count_moves_to(self.restriction.inward(position), target)

    def argument(self) -> list[str]:
        return self.inner.argument()

    def reason(self, position: State) -> str:
        return self.inner.reason(self.restriction.inward(position))


def at_position(workspace: Workspace, query: PositionQuery, turn: Turn) -> Valued | GaveUp:
    """One long turn, since the only other way is a search that could not end."""
    restriction = workspace.game.offer(Restriction)
    if restriction is None or turn.optional or not restriction.applies(query.position):
        return NOT_FOR_THIS
    request = workspace.request._replace(upto=None)
    inner = kept(
        workspace, Restriction, lambda: Workspace(restriction.game(), workspace.convention, request)
    )
    asked, share = query._replace(position=restriction.inward(query.position)), turn.allowance.work
    while True:
        turn = turn._replace(allowance=turn.whole.part(share, costs.attempt_seconds(share)))
        found = by_table.towards_position(inner, asked, turn)
        if isinstance(found, GaveUp):
            last = found.final or share >= turn.whole.left
            others = frozenset([] if last else [TABLE])
            found = by_law.at_position(inner, asked, turn._replace(others=others))
        if isinstance(found, Valued):
            return found._replace(
                valuation=_Restricted(workspace.game, restriction, found.valuation)
            )
        if last:
            shown = workspace.game.presentation.show(query.position)
            raise Infeasible(
                f"{workspace.game.name} at {shown:.60} is out of reach: {found.reason}"
            )
        share, turn = 2 * share, turn._replace(first=False)
