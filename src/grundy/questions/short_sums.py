"""Short sums of one game, one after another, once every position of it has a proved value."""

from collections.abc import Sequence
from itertools import islice

from grundy.core.evidence import method_of
from grundy.core.options import State, Step
from grundy.core.valuation import Valuation

# A component's number, its position, and a move in it.
Win = tuple[int, State, Step]


class ShortSums:
    """It makes no plan and no `Solution`, and gives the same moves in the same order."""

    def __init__(self, valuation: Valuation) -> None:
        self.valuation, self.method = valuation, method_of([valuation.evidence])
        self.value = valuation.value if valuation.period is None else valuation.period.at

    def solve(
        self, positions: Sequence[State], limit: int | None
    ) -> tuple[int, int | None, list[Win]] | None:
        """The value, the number of winning moves and up to `limit` of them; None if it can't."""
        total, values = 0, []
        for value in map(self.value, positions):
            if type(value) is not int or value < 0:
                return None
            total ^= value
            values.append(value)
        count, wins = 0, list[Win]()
        if not total or limit == 0:
            return total, None if total else 0, wins
        valuation = self.valuation
        for place, position in enumerate(positions):
            target, room = values[place] ^ total, None if limit is None else limit - len(wins)
            for step in islice(valuation.moves_to(position, target), room):
                wins.append((place, position, step))
            if len(wins) != limit:
                count = len(wins)
            elif (own := valuation.count_moves_to(position, target)) is not None:
                count += own
            else:
                return None
        return total, count, wins
